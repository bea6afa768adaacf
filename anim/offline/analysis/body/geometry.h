#pragma once

#include <span>
#include <vector>

#include "sinew/maths.h"
#include "sinew/skeleton.h"

// Small sums that the parts of set-up share.
namespace sinew {

[[nodiscard]] inline glm::vec3 on_ground(const glm::vec3& vector) noexcept {
    return {vector.x, 0.0f, vector.z};
}

/// Zero stays zero.
[[nodiscard]] glm::vec3 unit(const glm::vec3& vector) noexcept;

[[nodiscard]] float angle_between(const glm::vec3& a, const glm::vec3& b) noexcept;

/// The multiple of `step` nearest to `angle` if it is within `tolerance`, and else `angle`.
[[nodiscard]] float snapped(float angle, float step, float tolerance) noexcept;

/// Turns +X onto `x`, and +Y as near to `y` as that allows.
[[nodiscard]] glm::quat rotation_from_axes(const glm::vec3& x, const glm::vec3& y) noexcept;

/// The value that `share` of them lie below; 0 if there are none.
[[nodiscard]] float quantile(std::vector<float> values, float share);

/// The identity for a root.
[[nodiscard]] Affine parent_matrix(const Skeleton& skeleton, std::span<const Affine> model_pose, int joint) noexcept;

/// The local transform that puts a joint at `model`, with the scale of `like`: a mirrored joint keeps its signs.
[[nodiscard]] Transform local_like(const Transform& like, const Affine& parent, const Affine& model) noexcept;

/// `matrix` rotated about its own origin, by a rotation in the outer space.
[[nodiscard]] Affine rotated(const Affine& matrix, const glm::quat& rotation) noexcept;
[[nodiscard]] Affine moved_to(Affine matrix, const glm::vec3& position) noexcept;

/// For a transform whose scale is uniform.
[[nodiscard]] Transform inverse_uniform(const Transform& transform) noexcept;

/// Puts a whole pose into another space, through its root joints. The scale of `outer` is uniform.
void transform_roots(const Skeleton& skeleton, const Transform& outer, std::span<Transform> local_pose) noexcept;

/// `no_joint` if they share no root.
[[nodiscard]] int common_ancestor(const Skeleton& skeleton, int a, int b) noexcept;

}  // namespace sinew
