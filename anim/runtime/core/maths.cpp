#include "sinew/maths.h"

#include <cmath>

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace sinew {
namespace {

constexpr float tiny = 1e-20f;

glm::mat3 linear_part(const Affine& matrix) {
    return glm::transpose(glm::mat3(glm::vec3(matrix.rows[0]), glm::vec3(matrix.rows[1]), glm::vec3(matrix.rows[2])));
}

Affine from_parts(const glm::mat3& linear, const glm::vec3& translation) {
    Affine result;
    for (int row = 0; row < 3; ++row) {
        result.rows[row] = {linear[0][row], linear[1][row], linear[2][row], translation[row]};
    }
    return result;
}

glm::vec3 any_perpendicular(const glm::vec3& unit) {
    return glm::normalize(glm::cross(unit, std::abs(unit.x) < 0.7f ? left_axis : up_axis));
}

glm::vec3 direction_or(const glm::vec3& vector, const glm::vec3& fallback) {
    const float length = glm::length(vector);
    return length > tiny ? vector / length : fallback;
}

glm::vec3 turned(const glm::vec3& vector, float heading) {
    if (heading == 0.0f) return vector;
    const float sine = std::sin(heading);
    const float cosine = std::cos(heading);
    return {cosine * vector.x + sine * vector.z, vector.y, cosine * vector.z - sine * vector.x};
}

}  // namespace

Affine to_affine(const Transform& transform) noexcept {
    glm::mat3 linear = glm::mat3_cast(transform.rotation);
    for (int axis = 0; axis < 3; ++axis) linear[axis] *= transform.scale[axis];
    return from_parts(linear, transform.translation);
}

Affine to_affine(const Placement& placement) noexcept {
    return to_affine(Transform{placement.position, glm::angleAxis(placement.heading, up_axis)});
}

Affine to_affine(const glm::mat4& matrix) noexcept {
    return from_parts(glm::mat3(matrix), glm::vec3(matrix[3]));
}

glm::mat4 to_mat4(const Affine& matrix) noexcept {
    return glm::transpose(glm::mat4(matrix.rows[0], matrix.rows[1], matrix.rows[2], glm::vec4(0, 0, 0, 1)));
}

Affine operator*(const Affine& outer, const Affine& inner) noexcept {
    const auto product = [&inner](const glm::vec4& row) {
        return row.x * inner.rows[0] + row.y * inner.rows[1] + row.z * inner.rows[2] + glm::vec4(0, 0, 0, row.w);
    };
    return {{product(outer.rows[0]), product(outer.rows[1]), product(outer.rows[2])}};
}

Placement operator*(const Placement& start, const Placement& step) noexcept {
    return {start.position + turned(step.position, start.heading), start.heading + step.heading};
}

glm::vec3 transform_point(const Affine& matrix, const glm::vec3& point) noexcept {
    return transform_vector(matrix, point) + matrix.translation();
}

float determinant(const Affine& matrix) noexcept {
    return glm::determinant(linear_part(matrix));
}

Affine inverse(const Affine& matrix) noexcept {
    const glm::mat3 linear = glm::inverse(linear_part(matrix));
    return from_parts(linear, -(linear * matrix.translation()));
}

Placement inverse(const Placement& placement) noexcept {
    return {-turned(placement.position, -placement.heading), -placement.heading};
}

Transform decompose(const Affine& matrix) noexcept {
    glm::mat3 axes = linear_part(matrix);
    glm::vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0.0f) {
        scale.x = -scale.x;
        axes[0] = -axes[0];
    }
    const glm::vec3 x = direction_or(axes[0], direction_or(glm::cross(axes[1], axes[2]), left_axis));
    const glm::vec3 y =
        direction_or(axes[1] - x * glm::dot(x, axes[1]), direction_or(glm::cross(axes[2], x), any_perpendicular(x)));
    return {matrix.translation(), glm::normalize(glm::quat_cast(glm::mat3(x, y, glm::cross(x, y)))), scale};
}

float blend_scale(float from, float to, float amount) noexcept {
    if (from == to) return from;
    return from * to > 0.0f ? from * std::pow(to / from, amount) : from + (to - from) * amount;
}

Transform blend(const Transform& from, const Transform& to, float amount) noexcept {
    Transform result{glm::mix(from.translation, to.translation, amount),
                     glm::normalize(glm::slerp(from.rotation, to.rotation, amount))};
    for (int axis = 0; axis < 3; ++axis) result.scale[axis] = blend_scale(from.scale[axis], to.scale[axis], amount);
    return result;
}

glm::quat rotation_between(const glm::vec3& from, const glm::vec3& to) noexcept {
    const float lengths = std::sqrt(glm::dot(from, from) * glm::dot(to, to));
    if (!(lengths > tiny)) return no_rotation;
    const float real = lengths + glm::dot(from, to);
    if (real < 1e-6f * lengths) return {0.0f, any_perpendicular(glm::normalize(from))};
    return glm::normalize(glm::quat(real, glm::cross(from, to)));
}

glm::vec3 to_rotation_vector(const glm::quat& rotation) noexcept {
    const glm::quat near = rotation.w < 0.0f ? -rotation : rotation;
    const glm::vec3 axis(near.x, near.y, near.z);
    const float sine = glm::length(axis);
    return sine > 1e-6f ? axis * (2.0f * std::atan2(sine, near.w) / sine) : 2.0f * axis;
}

glm::quat from_rotation_vector(const glm::vec3& vector) noexcept {
    const float angle = glm::length(vector);
    return angle > 1e-6f ? glm::angleAxis(angle, vector / angle) : glm::quat(1.0f, 0.5f * vector);
}

float heading_of(const glm::vec3& direction) noexcept {
    return std::atan2(direction.x, direction.z);
}

glm::quat turn_by(float heading) noexcept {
    return glm::angleAxis(heading, up_axis);
}

glm::vec3 transform_normal(const Affine& matrix, const glm::vec3& normal) noexcept {
    const glm::vec3 a(matrix.rows[0]);
    const glm::vec3 b(matrix.rows[1]);
    const glm::vec3 c(matrix.rows[2]);
    const glm::vec3 turned(glm::dot(glm::cross(b, c), normal), glm::dot(glm::cross(c, a), normal),
                           glm::dot(glm::cross(a, b), normal));
    const float length = glm::length(turned);
    if (!(length > 0.0f)) return up_axis;
    return turned / (determinant(matrix) < 0.0f ? -length : length);
}

}  // namespace sinew
