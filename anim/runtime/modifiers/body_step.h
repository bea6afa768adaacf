#pragma once

#include "core/padding.h"
#include "modifiers/lane_modifier.h"
#include "sinew/maths.h"

namespace sinew {

/// What happened to the whole character since it was last evaluated.
template <class Real>
struct BodyStep {
    Real seconds;
    Vector3<Real> moved;  ///< In the world.
    Real heading;         ///< The present one.
    Real turn;
    Real steering;  ///< The part of `turn` that no clip animates.
};

/// Follows a placement from one evaluation to the next, and notices teleports.
struct BodyTracker {
    Placement last_placement;
    float last_speed = 0.0f;  ///< Leg lengths a second.
    bool has_history = false;
    Padding<3> padding{};

    /// Returns false, with no step, when the last evaluation says nothing about this one.
    [[nodiscard]] bool follow(const ModifierFrame& frame, float leg_length, BodyStep<float>& out_step) noexcept;
};

[[nodiscard]] inline glm::vec2 on_floor(const glm::vec3& point) noexcept {
    return {point.x, point.z};
}
[[nodiscard]] inline glm::vec3 at_height(const glm::vec2& point, float height) noexcept {
    return {point.x, height, point.y};
}

}  // namespace sinew
