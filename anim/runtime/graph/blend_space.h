#pragma once

#include <array>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

namespace sinew {

/// The few points of a blend space that have weight. The weights are positive and sum to 1.
struct PointWeights {
    struct Entry {
        int point;
        float weight;
    };

    std::array<Entry, 4> entries;
    int count = 0;

    void add(int point, float weight) noexcept {
        if (weight > 0.0f) entries[count++] = {point, weight};
    }
    [[nodiscard]] std::span<Entry> all() noexcept { return {entries.data(), static_cast<std::size_t>(count)}; }

    /// Drops weights so small that they are rounding, and would cost a whole clip's sampling.
    void drop_crumbs() noexcept;

    /// Synced clips travel at blended stride over blended period, so a slow clip counts for more than its weight. This
    /// undoes that exactly. `frequencies` are strides a second by point, and 0 for a clip that is not synced.
    void go_by_stride(std::span<const float> frequencies) noexcept;
};

/// Points along X. A query past either end takes that end. Of equal points, the first is used.
class LineSpace {
public:
    explicit LineSpace(std::span<const glm::vec2> points);

    [[nodiscard]] PointWeights weigh(glm::vec2 query) const noexcept;

    /// The factor, if any, by which a velocity overshoots the space or falls short of it.
    [[nodiscard]] float overshoot(glm::vec2 query) const noexcept;

private:
    struct Stop {
        float x;
        int point;
    };

    std::vector<Stop> stops_;
};

/// The four corners of a rectangle, in any order. Throws Error if they are not.
class RectangleSpace {
public:
    explicit RectangleSpace(std::span<const glm::vec2> points);

    [[nodiscard]] PointWeights weigh(glm::vec2 query) const noexcept;
    [[nodiscard]] float overshoot(glm::vec2) const noexcept { return 1.0f; }

private:
    glm::vec2 low_;
    glm::vec2 high_;
    std::array<int, 4> corners_{-1, -1, -1, -1};  ///< Bit 0 is high X, and bit 1 high Y.
};

/// Any points, by their Delaunay triangulation. A query outside takes the nearest point of the outline, which
/// is all there is when the points are collinear. Of equal points, the first is used.
class PlaneSpace {
public:
    explicit PlaneSpace(std::span<const glm::vec2> points);

    [[nodiscard]] PointWeights weigh(glm::vec2 query) const noexcept;
    [[nodiscard]] float overshoot(glm::vec2 query) const noexcept;
    [[nodiscard]] const std::vector<std::array<int, 3>>& triangles() const noexcept { return triangles_; }

private:
    std::vector<glm::vec2> points_;
    std::vector<std::array<int, 3>> triangles_;
    std::vector<std::array<int, 2>> outline_;
};

}  // namespace sinew
