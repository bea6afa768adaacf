#include "analysis/body/geometry.h"

#include <algorithm>
#include <cmath>

#include "import/source_rig.h"

namespace sinew {

glm::vec3 unit(const glm::vec3& vector) noexcept {
    const float length = glm::length(vector);
    return length > 1e-12f ? vector / length : glm::vec3(0.0f);
}

float angle_between(const glm::vec3& a, const glm::vec3& b) noexcept {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

float snapped(float angle, float step, float tolerance) noexcept {
    const float nearest = step * std::round(angle / step);
    return std::abs(angle - nearest) <= tolerance ? nearest : angle;
}

glm::quat rotation_from_axes(const glm::vec3& x, const glm::vec3& y) noexcept {
    const glm::vec3 first = unit(x);
    const glm::vec3 third = unit(glm::cross(first, y));
    if (third == glm::vec3(0.0f)) return rotation_between(left_axis, x);
    return glm::normalize(glm::quat_cast(glm::mat3(first, glm::cross(third, first), third)));
}

float quantile(std::vector<float> values, float share) {
    if (values.empty()) return 0.0f;
    const auto at = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

Affine parent_matrix(const Skeleton& skeleton, std::span<const Affine> model_pose, int joint) noexcept {
    const int parent = skeleton.parents[joint];
    return parent == no_joint ? Affine{} : model_pose[parent];
}

Transform local_like(const Transform& like, const Affine& parent, const Affine& model) noexcept {
    const glm::vec3 signs = glm::step(0.0f, like.scale) * 2.0f - 1.0f;
    const Transform local = decompose(inverse(parent) * model * to_affine(Transform{.scale = signs}));
    if (!std::isfinite(glm::length(local.translation) + local.rotation.w)) return like;
    return {local.translation, local.rotation, like.scale};
}

Affine moved_to(Affine matrix, const glm::vec3& position) noexcept {
    for (int row = 0; row < 3; ++row) matrix.rows[row].w = position[row];
    return matrix;
}

Affine rotated(const Affine& matrix, const glm::quat& rotation) noexcept {
    return moved_to(to_affine(Transform{.rotation = rotation}) * matrix, matrix.translation());
}

Transform inverse_uniform(const Transform& transform) noexcept {
    const glm::quat rotation = glm::conjugate(transform.rotation);
    return {rotation * -transform.translation / transform.scale.x, rotation, 1.0f / transform.scale};
}

void transform_roots(const Skeleton& skeleton, const Transform& outer, std::span<Transform> local_pose) noexcept {
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        if (skeleton.parents[joint] != no_joint) continue;
        Transform& root = local_pose[joint];
        root = concatenate(outer, root);
    }
}

int common_ancestor(const Skeleton& skeleton, int a, int b) noexcept {
    while (a != b) {
        int& later = a > b ? a : b;
        later = skeleton.parents[later];
    }
    return a;
}

}  // namespace sinew
