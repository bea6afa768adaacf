#include "renderer/camera.h"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "sinew/maths.h"

namespace sinew {
namespace {

// The clipping planes, as multiples of the distance to the target.
constexpr float nearest = 0.03f;
constexpr float farthest = 400.0f;

}  // namespace

void Bounds::add(const glm::vec3& point) noexcept {
    low = glm::min(low, point);
    high = glm::max(high, point);
}

void Bounds::add(const Bounds& other) noexcept {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
}

Bounds transform_bounds(const Affine& matrix, const Bounds& bounds) noexcept {
    if (bounds.empty()) return bounds;
    const glm::vec3 centre = transform_point(matrix, bounds.centre());
    glm::vec3 half;
    for (int axis = 0; axis < 3; ++axis)
        half[axis] = glm::dot(glm::abs(glm::vec3(matrix.rows[axis])), bounds.half_size());
    return {centre - half, centre + half};
}

Bounds with_shadow(const Bounds& bounds, float floor) noexcept {
    if (bounds.empty()) return bounds;
    Bounds result = bounds;
    const glm::vec3 fall = towards_sun * (std::max(bounds.high.y - floor, 0.0f) / towards_sun.y);
    result.add(glm::vec3(bounds.low.x, bounds.high.y, bounds.low.z) - fall);
    result.add(bounds.high - fall);
    return result;
}

glm::mat4 clip_from_world(const Camera& camera, float aspect) noexcept {
    const float distance = std::max(glm::distance(camera.eye, camera.target), 1e-6f);
    const bool looks_straight_down = std::abs(camera.eye.y - camera.target.y) > 0.99999f * distance;
    const glm::mat4 view = glm::lookAt(camera.eye, camera.target, looks_straight_down ? forward_axis : up_axis);
    if (camera.flat_height > 0.0f) {
        const float half = 0.5f * camera.flat_height;
        return glm::ortho(-half * aspect, half * aspect, -half, half, 0.0f, 4.0f * distance) * view;
    }
    return glm::perspective(camera.field_of_view, aspect, nearest * distance, farthest * distance) * view;
}

std::optional<glm::vec2> project(const Camera& camera, glm::vec2 size, const glm::vec3& point) noexcept {
    const glm::vec4 clip = clip_from_world(camera, size.x / size.y) * glm::vec4(point, 1.0f);
    if (!(clip.w > 0.0f)) return std::nullopt;
    return (glm::vec2(clip.x, -clip.y) / clip.w + 1.0f) * 0.5f * size;
}

Ray ray_through(const Camera& camera, glm::vec2 size, glm::vec2 pixel) noexcept {
    // Unprojecting about the eye keeps its precision far from the origin.
    Camera at_origin = camera;
    at_origin.eye = glm::vec3(0.0f);
    at_origin.target -= camera.eye;
    const glm::vec2 device = 2.0f * pixel / size - 1.0f;
    const glm::vec4 unprojected =
        glm::inverse(clip_from_world(at_origin, size.x / size.y)) * glm::vec4(device.x, -device.y, -1.0f, 1.0f);
    const glm::vec3 offset = glm::vec3(unprojected) / unprojected.w;
    if (camera.flat_height > 0.0f) return {camera.eye + offset, glm::normalize(at_origin.target)};
    return {camera.eye, glm::normalize(offset)};
}

Frustum::Frustum(const glm::mat4& clip_from_world) noexcept {
    const glm::mat4 rows = glm::transpose(clip_from_world);
    for (int side = 0; side < 6; ++side) {
        const glm::vec4 plane = rows[3] + (side % 2 == 0 ? 1.0f : -1.0f) * rows[side / 2];
        planes_[side] = plane / glm::length(glm::vec3(plane));
    }
}

bool Frustum::touches(const Bounds& bounds) const noexcept {
    if (bounds.empty()) return false;
    const glm::vec4 centre(bounds.centre(), 1.0f);
    const glm::vec3 half = bounds.half_size();
    return std::ranges::none_of(planes_, [&](const glm::vec4& plane) {
        return glm::dot(plane, centre) < -glm::dot(glm::abs(glm::vec3(plane)), half);
    });
}

}  // namespace sinew
