#pragma once

#include <array>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

namespace sinew {

struct Triangulation {
    std::vector<std::array<int, 3>> triangles;  ///< Counter-clockwise. None if the points are collinear.
    std::vector<std::array<int, 2>> outline;    ///< The convex hull's edges; one point gives an edge to itself.
};

/// Of equal points, only the first is used. There must be at least one.
[[nodiscard]] Triangulation triangulate(std::span<const glm::vec2> points);

}  // namespace sinew
