#include "app/viewer/picking.h"

#include <limits>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"
#include "renderer/skinning.h"
#include "sinew/skeleton.h"

namespace sinew::viewer {

using namespace ui;

std::optional<Point> on_screen(const Camera& camera, const Rect& view, const glm::vec3& point) {
    const std::optional<glm::vec2> pixel = project(camera, view.size(), point);
    return pixel ? std::optional(view.min + Point(*pixel)) : std::nullopt;
}

float from_mouse(Point point) {
    return glm::distance(glm::vec2(point), glm::vec2(Point(ImGui::GetMousePos())));
}

Ray mouse_ray(const Camera& camera, const Rect& view) {
    return ray_through(camera, view.size(), Point(ImGui::GetMousePos()) - view.min);
}

glm::vec3 joint_position(const Figure& figure, int joint) {
    return transform_point(figure.world_from_model, figure.model_pose[joint].translation());
}

int joint_under_mouse(const Figure& figure, int hips, const Rect& view, const Camera& camera) {
    const Skeleton& skeleton = *figure.skeleton;
    int picked = -1;
    float nearest = px(26);
    const auto offer = [&](int joint, float distance) {
        if (distance >= nearest || skeleton.hidden[joint]) return;
        nearest = distance;
        picked = joint;
    };
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const std::optional<Point> point = on_screen(camera, view, joint_position(figure, joint));
        if (!point) continue;
        offer(joint, from_mouse(*point));
        const int parent = skeleton.parents[joint];
        if (parent == no_joint || (hips != no_joint && !skeleton.is_under(parent, hips))) continue;
        if (const std::optional<Point> top = on_screen(camera, view, joint_position(figure, parent))) {
            offer(parent, distance_to_segment(ImGui::GetMousePos(), *top, *point) + px(8));
        }
    }
    return picked;
}

std::optional<MeshVertex> vertex_along(const Figure& figure, const Ray& ray) {
    const std::vector<SkinnedVertex> skinned = skin_vertices(figure);
    std::optional<MeshVertex> picked;
    double nearest = std::numeric_limits<double>::max();
    std::size_t first = 0;
    for (int mesh = 0; mesh < std::ssize(figure.model->meshes); ++mesh) {
        const std::vector<std::uint32_t>& indices = figure.model->meshes[mesh].indices;
        for (auto corners = indices.begin(); corners != indices.end(); corners += 3) {
            // In floats, a small triangle is taken to lie along the ray.
            const auto corner = [&](int i) { return glm::dvec3(skinned[first + corners[i]].position); };
            glm::dvec2 shares(0.0);
            double distance = 0.0;
            if (!glm::intersectRayTriangle(glm::dvec3(ray.origin), glm::dvec3(ray.direction), corner(0), corner(1),
                                           corner(2), shares, distance) ||
                distance <= 0.0 || distance >= nearest)
                continue;
            const std::array by_corner{1.0 - shares.x - shares.y, shares.x, shares.y};
            picked = {mesh, corners[std::ranges::max_element(by_corner) - by_corner.begin()]};
            nearest = distance;
        }
        first += figure.model->meshes[mesh].vertices.size();
    }
    return picked;
}

void mark_point(const glm::vec3& point, std::string_view name, const Rect& view, const Camera& camera, ImU32 ink) {
    const std::optional<Point> dot = on_screen(camera, view, point);
    if (!dot) return;
    canvas().AddCircleFilled(*dot, px(6), colour::faded(colour::bar, 0.7f));
    canvas().AddCircleFilled(*dot, px(4), ink);
    const Rect tag{*dot + Point(px(12, -10)), *dot + Point(px(24) + text_width(name, small_font()), px(10))};
    canvas().AddRectFilled(tag.min, tag.max, colour::faded(colour::bar, 0.8f), px(4));
    draw_text(tag, name, {ink, Align::centre, small_font()});
}

void mark_joint(const Figure& figure, int joint, const Rect& view, const Camera& camera, ImU32 ink) {
    if (joint >= 0) mark_point(joint_position(figure, joint), figure.skeleton->names[joint], view, camera, ink);
}

}  // namespace sinew::viewer
