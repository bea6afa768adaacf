#pragma once

#include "sinew/controller.h"

namespace sinew {

/// What the parameters ask for. Angles are radians to the left.
struct Asked {
    float speed = 0.0f;
    float turn = 0.0f;
    float turn_rate = 0.0f;
    float distance = 0.0f;
};

/// What `Controller::follow` last gave, in the frame that the character had then.
struct GivenCourse {
    Course course;
    double until;  ///< The age at which it is stale.
};

/// A point that moves as the parameters ask, on a leash from the body, which follows it as well as its takes can.
/// All is in the body's frame, as (left, forward).
struct Wish {
    glm::vec2 place;
    glm::vec2 velocity;
    glm::vec2 acceleration;
    float heading;

    /// Moves on by `seconds`, in which the body made the step `travel` and turned by `turn`.
    void advance(const Asked& asked, float seconds, const glm::vec2& travel, float turn, float leash) noexcept;

    /// Where it will be, with the facing easing round from the body's.
    [[nodiscard]] Course predict(const Asked& asked) const noexcept;
};

}  // namespace sinew
