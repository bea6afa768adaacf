#pragma once

#include <optional>
#include <string_view>

#include "app/viewer/ui/geometry.h"
#include "renderer/draw_list.h"

// Between the mouse and the picture.
namespace sinew::viewer {

/// Nothing for a point behind the camera.
[[nodiscard]] std::optional<ui::Point> on_screen(const Camera& camera, const ui::Rect& view, const glm::vec3& point);
[[nodiscard]] float from_mouse(ui::Point point);
[[nodiscard]] Ray mouse_ray(const Camera& camera, const ui::Rect& view);

/// In world space.
[[nodiscard]] glm::vec3 joint_position(const Figure& figure, int joint);

/// The joint nearest the mouse, or else the one under `hips` whose bone is; -1 if all are far.
[[nodiscard]] int joint_under_mouse(const Figure& figure, int hips, const ui::Rect& view, const Camera& camera);

struct MeshVertex {
    int mesh = 0;
    std::uint32_t index = 0;
};

/// The nearest corner of the first triangle that `ray` meets.
[[nodiscard]] std::optional<MeshVertex> vertex_along(const Figure& figure, const Ray& ray);

/// A dot with a name beside it.
void mark_point(const glm::vec3& point, std::string_view name, const ui::Rect& view, const Camera& camera, ImU32 ink);
/// Does nothing for -1.
void mark_joint(const Figure& figure, int joint, const ui::Rect& view, const Camera& camera, ImU32 ink);

}  // namespace sinew::viewer
