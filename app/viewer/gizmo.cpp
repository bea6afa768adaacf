#include "app/viewer/gizmo.h"

#include <fmt/core.h>

#include "app/viewer/picking.h"
#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"
#include "sinew/maths.h"

namespace sinew::viewer {

using namespace ui;

ImU32 axis_colour(int axis) {
    return std::array{IM_COL32(240, 84, 84, 255), IM_COL32(110, 208, 84, 255), IM_COL32(72, 140, 255, 255)}[axis];
}

std::optional<Transform> Gizmo::update(const Affine& world_from_thing, bool moves, const Rect& view,
                                       const Camera& camera) {
    const glm::vec3 centre = world_from_thing.translation();
    const glm::mat3 axes = glm::mat3_cast(glm::normalize(decompose(world_from_thing).rotation));
    const glm::vec3 towards_eye = glm::normalize(camera.eye - centre);
    const std::optional<Point> middle = on_screen(camera, view, centre);
    if (!middle) held_.reset();
    if (!middle) return std::nullopt;
    const auto place = [&](const glm::vec3& offset) {
        return on_screen(camera, view, centre + offset).value_or(*middle);
    };
    const float probe = 0.01f * glm::distance(camera.eye, centre);
    const float radius =
        px(56) * probe /
        std::max(glm::length(glm::vec2(place(probe * unit_across(up_axis, towards_eye)) - *middle)), 1e-3f);

    struct Stroke {
        Grip grip;
        Point from;
        Point to;
    };
    std::vector<Stroke> strokes;
    for (int axis = 0; axis < 3; ++axis) {
        constexpr int pieces = 48;
        const auto spoke = [&](int piece) {
            return radius * (glm::angleAxis(2.0f * pi * piece / pieces, axes[axis]) * axes[(axis + 1) % 3]);
        };
        float longest = 0.0f;
        for (int piece = 0; piece < pieces; ++piece) {
            // The far half is left out, unless the ring faces the eye.
            if (glm::dot(spoke(piece), towards_eye) < -0.3f * radius) continue;
            const Point from = place(spoke(piece));
            const Point to = place(spoke(piece + 1));
            const glm::vec2 along = to - from;
            strokes.push_back({{true, axis, along / (std::max(glm::length(along), 1e-3f) * px(56))}, from, to});
            const float score =
                glm::length(along) * (1.0f + glm::dot(spoke(piece + 6), towards_eye) / radius) * (piece % 12 == 6);
            if (score > longest) name_area(fmt::format("Ring {}", "XYZ"[axis]), Rect::around(from, px(2, 2)));
            longest = std::max(longest, score);
        }
        const Point from = place(0.25f * radius * axes[axis]);
        const Point to = place(1.6f * radius * axes[axis]);
        const glm::vec2 along = to - from;
        if (!moves || glm::length(along) < px(14)) continue;
        strokes.push_back({{false, axis, along * (1.35f * radius / glm::dot(along, along))}, from, to});
        name_area(fmt::format("Arrow {}", "XYZ"[axis]), Rect::around(to, px(2, 2)));
    }

    std::optional<Grip> lit = held_;
    float nearest = px(8);
    for (const Stroke& stroke : strokes) {
        const float distance = distance_to_segment(ImGui::GetMousePos(), stroke.from, stroke.to);
        if (held_ || distance >= nearest || ImGui::IsAnyItemActive()) continue;
        nearest = distance;
        lit = stroke.grip;
    }
    for (const auto& [grip, from, to] : strokes) {
        const bool is_lit = lit && lit->axis == grip.axis && lit->is_ring == grip.is_ring;
        const ImU32 ink = is_lit ? colour::warning : axis_colour(grip.axis);
        grip.is_ring ? canvas().AddLine(from, to, ink, px(2.5f)) : draw_arrow(from, to, ink, px(3));
    }
    if (!lit) return std::nullopt;

    hot_spot("gizmo", view);
    const bool was_held = held_.has_value();
    held_ = ImGui::IsItemActive() ? lit : std::nullopt;
    if (!was_held) return std::nullopt;
    const glm::vec2 moved = Point(ImGui::GetIO().MouseDelta);
    float amount = glm::dot(lit->pull, moved);
    // A ring seen from its side is pulled along; one that faces the eye is turned like a dial.
    if (const float facing = glm::dot(axes[lit->axis], towards_eye); lit->is_ring && std::abs(facing) > 0.5f) {
        const glm::vec2 now = Point(ImGui::GetMousePos()) - *middle;
        const glm::vec2 before = now - moved;
        amount = std::atan2(glm::sign(facing) * (now.x * before.y - now.y * before.x), glm::dot(now, before));
    }
    const glm::vec3 axis = glm::mat3(1.0f)[lit->axis];
    return lit->is_ring ? Transform{.rotation = glm::angleAxis(amount, axis)} : Transform{amount * axis};
}

}  // namespace sinew::viewer
