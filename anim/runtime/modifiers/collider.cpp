#include "modifiers/collider.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

float share_along(const glm::vec3& start, const glm::vec3& axis, const glm::vec3& point) {
    return std::clamp(glm::dot(point - start, axis) / std::max(glm::dot(axis, axis), 1e-20f), 0.0f, 1.0f);
}

}  // namespace

Collider Collider::moved(const Affine& matrix) const noexcept {
    return {transform_point(matrix, start), is_plane ? transform_normal(matrix, axis) : transform_vector(matrix, axis),
            radius, is_plane, keeps_inside};
}

glm::vec3 Collider::core_near(const glm::vec3& point) const noexcept {
    return start + axis * share_along(start, axis, point);
}

float Collider::clearance(const glm::vec3& point) const noexcept {
    if (is_plane) return glm::dot(point - start, axis);
    const float outside = glm::distance(point, core_near(point)) - radius;
    return keeps_inside ? -outside : outside;
}

float Collider::nearest_along(const glm::vec3& head, const glm::vec3& tip) const noexcept {
    if (is_plane || keeps_inside) return 1.0f;
    float share = 1.0f;
    for (int round = 0; round < 2; ++round)
        share = share_along(head, tip - head, core_near(glm::mix(head, tip, share)));
    return std::max(share, nearest_to_head);
}

}  // namespace sinew
