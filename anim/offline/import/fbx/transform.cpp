#include "import/fbx/transform.h"

#include <cmath>

namespace sinew::fbx {

glm::quat from_euler(const glm::vec3& degrees, const RotationOrder& order) noexcept {
    glm::quat rotation = no_rotation;
    for (const int axis : order) {
        if (degrees[axis] != 0.0f)
            rotation = glm::angleAxis(glm::radians(degrees[axis]), glm::mat3(1.0f)[axis]) * rotation;
    }
    return rotation;
}

glm::vec3 to_euler(const glm::quat& rotation, const RotationOrder& order) noexcept {
    const auto [first, second, third] = order;
    const glm::dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(rotation)));
    const double sign = (first + 1) % 3 == second ? 1.0 : -1.0;
    const double cosine = std::hypot(axes[first][first], axes[first][second]);
    glm::dvec3 angles(0.0);
    angles[second] = std::atan2(-sign * axes[first][third], cosine);
    if (cosine > 1e-5) {
        angles[first] = std::atan2(sign * axes[second][third], axes[third][third]);
        angles[third] = std::atan2(sign * axes[first][second], axes[first][first]);
    } else {
        angles[first] = std::atan2(-sign * axes[third][second], axes[second][second]);  // Gimbal lock.
    }
    return glm::degrees(angles);
}

LocalTransform::LocalTransform(const Objects& objects, const Record& model)
    : has_rotation_space(objects.number(model, "RotationActive", 1.0) != 0.0 &&
                         objects.number(model, "RotationSpaceForLimitOnly") == 0.0) {
    for (std::size_t index = 0; index < names.size(); ++index) {
        values[index] = objects.vector(model, names[index], names[index] == "Lcl Scaling" ? 1.0f : 0.0f);
    }
    constexpr std::array<RotationOrder, 6> orders{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    const double stated = objects.number(model, "RotationOrder");
    if (has_rotation_space && stated > 0.0 && stated < 6.0) order = orders[static_cast<std::size_t>(stated)];
}

Transform LocalTransform::composed() const noexcept {
    const auto& [translation, angles, scale, pre, post, rotation_offset, rotation_pivot, scale_offset, scale_pivot] =
        values;
    glm::quat rotation = from_euler(angles, order);
    if (has_rotation_space) rotation = from_euler(pre) * rotation * glm::conjugate(from_euler(post));
    const glm::vec3 scaled_origin = scale_offset + scale_pivot - scale * scale_pivot;
    return {translation + rotation_offset + rotation_pivot + rotation * (scaled_origin - rotation_pivot), rotation,
            scale};
}

Affine geometric_transform(const Objects& objects, const Record& model) {
    return to_affine(Transform{objects.vector(model, "GeometricTranslation"),
                               from_euler(objects.vector(model, "GeometricRotation")),
                               objects.vector(model, "GeometricScaling", 1.0f)});
}

}  // namespace sinew::fbx
