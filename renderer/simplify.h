#pragma once

#include <span>
#include <vector>

#include "sinew/model.h"

namespace sinew {

struct DetailLevel {
    std::vector<Mesh> meshes;
    float error = 0.0f;  ///< The size of the detail that it has lost, as a share of the model's.
};

/// A model's meshes at a level before `first_proxy_level`, ordered for drawing. Level 0 keeps every triangle, and level
/// 1 keeps so close to the surface that it can cast its shadow. The vertices that remain keep their weights, morphs
/// and UVs.
[[nodiscard]] DetailLevel simplify(std::span<const Mesh> meshes, int detail);

/// Leaves as few as `triangles` in `indices`, if that is within `max_error`. Returns the error.
float collapse_edges(const Mesh& mesh, std::vector<std::uint32_t>& indices, std::size_t triangles, float max_error);

/// A triangle's normal, as long as its area.
[[nodiscard]] glm::vec3 area_vector(const Mesh& mesh, const std::uint32_t* corners);
[[nodiscard]] float area_of(const Mesh& mesh, std::span<const std::uint32_t> indices);

/// These triangles, in a good order for the GPU, with only the vertices that they use.
[[nodiscard]] Mesh with_only(const Mesh& mesh, std::vector<std::uint32_t> kept);

/// Whether it is watertight and wound outwards, so that its back faces never show.
[[nodiscard]] bool is_solid(const Mesh& mesh);

}  // namespace sinew
