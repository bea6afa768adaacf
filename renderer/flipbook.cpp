#include "renderer/flipbook.h"

#include <algorithm>
#include <cmath>

#include "data/maths.h"
#include "renderer/bones.h"

namespace sinew {
namespace {

constexpr float pitch = 0.22f;  // Crowds are mostly seen from a little above.
constexpr float yaw = 0.45f;    // The sun is then over the viewer's shoulder.
constexpr float border = 0.04f;

}  // namespace

Flipbook::Flipbook(std::vector<Figure> poses, int cell_height, int direction_count)
    : frames(std::move(poses)), directions(direction_count) {
    Bounds bounds{glm::vec3(-1e-4f), glm::vec3(1e-4f)};
    for (const Figure& frame : frames) bounds.add(measure(frame));
    const glm::vec3 reach = glm::max(-bounds.low, bounds.high);
    const float radius = 1.08f * std::max(reach.x, reach.z);
    const float bottom = bounds.low.y * std::cos(pitch) - radius * std::sin(pitch);
    const float top = bounds.high.y * std::cos(pitch) + 0.5f * radius * std::sin(pitch);

    const float margin = border * (top - bottom);
    const float pixel = (top - bottom + 2.0f * margin) / cell_height;
    cell = {std::min(4 * static_cast<int>(std::ceil((radius + margin) / (2.0f * pixel))), 4 * cell_height),
            cell_height};
    extent = {-0.5f * cell.x * pixel, bottom - margin, 0.5f * cell.x * pixel, top + margin};
}

DrawList Flipbook::sheet() const {
    const glm::quat view = glm::angleAxis(yaw, up_axis) * glm::angleAxis(-pitch, left_axis);
    const glm::vec2 step(extent.z - extent.x, extent.w - extent.y);
    const glm::vec2 size = step * glm::vec2(frames.size(), directions);

    DrawList list{.backdrop = false, .shadows = false};
    list.camera = {
        .eye = view * glm::vec3(0.0f, 0.0f, size.x + size.y), .target = glm::vec3(0.0f), .flat_height = size.y};
    for (int row = 0; row < directions; ++row) {
        for (std::size_t column = 0; column < frames.size(); ++column) {
            const glm::vec3 place(column * step.x - extent.x - 0.5f * size.x, 0.5f * size.y - row * step.y - extent.w,
                                  0.0f);
            Figure& figure = list.figures.emplace_back(frames[column]);
            figure.world_from_model =
                to_affine(Placement{view * place, yaw + 2.0f * pi * row / directions}) * figure.world_from_model;
        }
    }
    return list;
}

}  // namespace sinew
