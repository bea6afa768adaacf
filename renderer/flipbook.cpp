#include "renderer/flipbook.h"

#include <algorithm>
#include <cmath>

#include "renderer/bones.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float pitch = 0.22f;  // Crowds are mostly seen from a little above.
constexpr float yaw = 0.2f;     // The sun is then over the viewer's left shoulder.
constexpr float border = 0.04f;

}  // namespace

Flipbook::Flipbook(std::vector<Figure> poses, int cell_height, int direction_count)
    : frames(std::move(poses)), directions(direction_count) {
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

DrawList Flipbook::column(int frame) const {
    const glm::quat view = glm::angleAxis(yaw, up_axis) * glm::angleAxis(-pitch, left_axis);
    const float step = extent.w - extent.y;
    const float tall = step * directions;

    DrawList list{.backdrop = false, .shadows = false};
    list.camera = {.eye = view * (4.0f * tall * forward_axis), .target = glm::vec3(0.0f), .flat_height = tall};
    for (int row = 0; row < directions; ++row) {
        const Placement place{view * ((0.5f * tall - row * step - extent.w) * up_axis),
                              yaw + 2.0f * pi * row / directions};
        list.figures.emplace_back(frames[frame]).world_from_model = to_affine(place);
    }
    return list;
}

}  // namespace sinew
