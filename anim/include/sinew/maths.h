#pragma once

#include <numbers>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "sinew/transform.h"

namespace sinew {

constexpr float pi = std::numbers::pi_v<float>;
constexpr glm::vec3 left_axis{1.0f, 0.0f, 0.0f};
constexpr glm::vec3 up_axis{0.0f, 1.0f, 0.0f};
constexpr glm::vec3 forward_axis{0.0f, 0.0f, 1.0f};
constexpr glm::quat no_rotation{1.0f, 0.0f, 0.0f, 0.0f};

[[nodiscard]] glm::vec3 transform_vector(const Affine& matrix, const glm::vec3& vector) noexcept;
[[nodiscard]] float determinant(const Affine& matrix) noexcept;

/// Not finite if `matrix` is singular.
[[nodiscard]] Affine inverse(const Affine& matrix) noexcept;
[[nodiscard]] Placement inverse(const Placement& placement) noexcept;

[[nodiscard]] glm::mat4 to_mat4(const Affine& matrix) noexcept;
[[nodiscard]] Affine to_affine(const glm::mat4& matrix) noexcept;

/// Drops any shear. A mirror becomes a negative X scale. Finite even when an axis has collapsed.
[[nodiscard]] Transform decompose(const Affine& matrix) noexcept;

/// Geometric while the signs agree, and linear when they differ or one is zero.
[[nodiscard]] float blend_scale(float from, float to, float amount) noexcept;

/// Takes the short way round.
[[nodiscard]] Transform blend(const Transform& from, const Transform& to, float amount) noexcept;

/// The shortest rotation that turns one direction into another. Neither need have unit length.
[[nodiscard]] glm::quat rotation_between(const glm::vec3& from, const glm::vec3& to) noexcept;

/// Axis times angle, the short way round.
[[nodiscard]] glm::vec3 to_rotation_vector(const glm::quat& rotation) noexcept;
[[nodiscard]] glm::quat from_rotation_vector(const glm::vec3& vector) noexcept;

/// Into [-pi, pi].
[[nodiscard]] float wrap_angle(float radians) noexcept;

}  // namespace sinew
