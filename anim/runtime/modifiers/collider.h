#pragma once

#include "sinew/post_spec.h"
#include "sinew/transform.h"

namespace sinew {

/// Swinging does little to free a bone's top, so no point nearer to its head than this share is kept out.
constexpr float nearest_to_head = 0.4f;

/// A capsule or a plane, placed in some space.
struct Collider {
    glm::vec3 start{0.0f};
    glm::vec3 axis{0.0f};  ///< To a capsule's other end, or a plane's normal.
    float radius = 0.0f;
    bool is_plane = false;
    bool keeps_inside = false;

    [[nodiscard]] Collider moved(const Affine& matrix) const noexcept;

    /// How far `point` is on the allowed side; negative on the other.
    [[nodiscard]] float clearance(const glm::vec3& point) const noexcept;
    /// The share of the way from `head` to `tip` at which a bone comes nearest to a capsule that keeps it out; else 1.
    [[nodiscard]] float nearest_along(const glm::vec3& head, const glm::vec3& tip) const noexcept;

private:
    [[nodiscard]] glm::vec3 core_near(const glm::vec3& point) const noexcept;
};

}  // namespace sinew
