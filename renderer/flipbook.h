#pragma once

#include <vector>

#include "renderer/draw_list.h"

namespace sinew {

/// Poses to be shown as flat pictures. Its sheet has a column for each frame and a row for each direction:
/// the first faces the viewer, and each further one has turned left.
struct Flipbook {
    /// `frames` stand at the origin. Cells are `cell_height` pixels high, and as wide as the poses need.
    Flipbook(std::vector<Figure> frames, int cell_height, int directions = 8);

    [[nodiscard]] int width() const noexcept { return cell.x * static_cast<int>(frames.size()); }
    [[nodiscard]] int height() const noexcept { return cell.y * directions; }

    /// One frame from every direction, to be drawn one cell wide and `height()` high.
    [[nodiscard]] DrawList column(int frame) const;

    std::vector<Figure> frames;
    int directions;
    Bounds bounds{glm::vec3(-1e-4f), glm::vec3(1e-4f)};  ///< Around every frame, in model space.
    glm::ivec2 cell{0};
    glm::vec4 extent{0.0f};  ///< A cell's left, bottom, right and top, in metres from the character's place.
};

}  // namespace sinew
