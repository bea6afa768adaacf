#pragma once

#include <optional>

#include "sinew/maths.h"
#include "sinew/modifier.h"

namespace sinew {

/// What happened to the whole character since it was last evaluated.
struct BodyStep {
    float seconds = 0.0f;
    glm::vec2 travel{0.0f};  ///< In the present model space.
    float climb = 0.0f;
    float turn = 0.0f;
    float steering = 0.0f;  ///< The part of `turn` that no clip animates.
    FloorTurn old_from_new{0.0f};
};

/// Follows a placement from one evaluation to the next, and notices teleports.
struct BodyTracker {
    Placement last_placement;
    float last_speed = 0.0f;  ///< Leg lengths a second.
    bool has_history = false;

    /// Empty when the last evaluation says nothing about this one.
    [[nodiscard]] std::optional<BodyStep> follow(const ModifierFrame& frame, float leg_length) noexcept;
};

[[nodiscard]] inline glm::vec2 on_floor(const glm::vec3& point) noexcept {
    return {point.x, point.z};
}
[[nodiscard]] inline glm::vec3 at_height(const glm::vec2& point, float height) noexcept {
    return {point.x, height, point.y};
}

}  // namespace sinew
