#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "app/viewer/picking.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/viewport.h"
#include "app/viewer/workbench.h"
#include "sinew/maths.h"

namespace sinew::viewer {
namespace {

using namespace ui;

const Handle* handle_under_mouse(const Scene& scene, const Rect& view, const Camera& camera) {
    const Handle* hovered = nullptr;
    for (const Handle& handle : scene.handles()) {
        const std::optional<Point> centre = on_screen(camera, view, handle.position);
        const std::optional<Point> rim = on_screen(camera, view, handle.position + up_axis * handle.radius);
        if (!centre || !rim) continue;
        const float reach = std::max(std::abs(rim->y - centre->y), px(10)) + px(6);
        name_area(handle.name, Rect::around(*centre, {reach, reach}));
        if (from_mouse(*centre) < reach) hovered = &handle;
    }
    return hovered;
}

/// The camera's move that keeps what it looks at under the mouse.
glm::vec3 pan_step(const Rect& view, const Camera& camera) {
    const auto in_world = [&](Point pixel) {
        const Ray ray = ray_through(camera, view.size(), pixel);
        return ray.origin + ray.direction * glm::distance(camera.eye, camera.target);
    };
    const Point middle = view.size() * 0.5f;
    const Point half_step = Point(ImGui::GetIO().MouseDelta) * 0.5f;
    return in_world(middle - half_step) - in_world(middle + half_step);
}

}  // namespace

void ViewportMouse::update(Workbench& bench, const Rect& view, const Camera& camera) {
    const bool is_released = hot_spot(
        "picture", view,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    name_last_item("Picture");
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_hovered = ImGui::IsItemHovered();
    const Handle* handle = handle_under_mouse(bench.player.scene(), view, camera);
    if (is_hovered && handle) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (is_hovered && io.MouseWheel != 0.0f) bench.look.orbit.magnify(std::pow(1.12f, io.MouseWheel));

    if (ImGui::IsItemActivated()) {
        has_dragged_ = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
        handle_ = handle && !has_dragged_ ? handle->name : "";
        const Point mouse = io.MousePos;
        if (handle) grab_offset_ = on_screen(camera, view, handle->position).value_or(mouse) - mouse;
    } else if (ImGui::IsItemActive()) {
        has_dragged_ |= ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3));
        constexpr float radians_per_pixel = 0.007f;
        const Point turn = Point(io.MouseDelta) * (radians_per_pixel / px(1));
        if (!handle_.empty()) drag_handle(bench, view, camera);
        if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
            bench.pan += pan_step(view, camera);
        } else if (handle_.empty() && has_dragged_) {
            bench.look.orbit.turn(-turn.x, turn.y);
        }
    }

    const Actor& actor = bench.actor();
    if (bench.shell.preferences.layout.is_in_front("Pose")) return;  // That picks for itself.
    const Figure figure = actor.figure();
    const bool may_pick = is_hovered && !handle && !(ImGui::IsItemActive() && has_dragged_);
    const bool shows_bones = bench.look.view == ViewMode::overlay || bench.look.view == ViewMode::skeleton;
    const int joint = may_pick && (is_released || shows_bones)
                          ? joint_under_mouse(figure, actor.description().body.hips, view, camera)
                          : -1;
    if (is_released && !has_dragged_ && handle_.empty()) {
        if (joint >= 0 || bench.look.view != ViewMode::weights) bench.look.joint = joint;
        if (joint >= 0) bench.show("Explain");
    }
    if (joint != bench.look.joint) mark_joint(figure, joint, view, camera, colour::text);
    if (bench.look.joint < actor.description().skeleton.joint_count()) {
        mark_joint(figure, bench.look.joint, view, camera, colour::warning);
    }
    if (const int hips = actor.description().body.hips; hips != no_joint) {
        const Point point = on_screen(camera, view, actor.joint_position(hips)).value_or(view.centre());
        name_area("Hips", Rect::around(point, px(4, 4)));
    }
}

void ViewportMouse::drag_handle(Workbench& bench, const Rect& view, const Camera& camera) const {
    const std::span<const Handle> handles = bench.player.scene().handles();
    const auto handle = std::ranges::find(handles, handle_, &Handle::name);
    if (handle == handles.end() || !has_dragged_) return;
    const Ray ray = ray_through(camera, view.size(), Point(ImGui::GetMousePos()) + grab_offset_ - view.min);
    const glm::vec3 normal = handle->stays_level ? up_axis : glm::normalize(camera.target - camera.eye);
    const float distance = glm::dot(handle->position - ray.origin, normal) / glm::dot(ray.direction, normal);
    // Near the horizon a pixel is a long way, and above it there is no ground at all.
    if (!(distance > 0.0f && distance < 6.0f * glm::distance(camera.target, camera.eye))) return;
    bench.input.handles[handle_] = ray.origin + ray.direction * distance;
}

void draw_labels(const DrawList& list, const Rect& view) {
    for (const Label& label : list.labels) {
        const std::optional<Point> anchor = on_screen(list.camera, view, label.position);
        if (!anchor || label.text.empty()) continue;
        const Point size = ImGui::CalcTextSize(label.text.c_str());
        Rect box{*anchor - Point(size.x * 0.5f, size.y + px(4)), *anchor + Point(size.x * 0.5f, -px(4))};
        const Rect plate = box.inset(-px(8), -px(4));
        canvas().AddRectFilled(plate.min, plate.max, colour::faded(colour::bar, 0.72f), px(5));
        const glm::vec3 ink = glm::sqrt(glm::clamp(label.colour, 0.0f, 1.0f));  // Near enough from linear to sRGB.
        for (std::string_view rest = label.text; !rest.empty();) {
            draw_text(box.cut_top(ImGui::GetFontSize()), rest,
                      {ImGui::ColorConvertFloat4ToU32({ink.x, ink.y, ink.z, 1.0f}), Align::centre});
            rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
        }
    }
}

}  // namespace sinew::viewer
