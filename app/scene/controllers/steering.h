#pragma once

#include <glm/vec2.hpp>

#include "sinew/description.h"

// What the controllers share.
namespace sinew {

struct Actor;
struct Input;

/// The stick with its dead zone taken out, no longer than 1.
[[nodiscard]] glm::vec2 live_stick(glm::vec2 stick) noexcept;

/// WASD, the arrow keys or the left stick, as (right, forward), no longer than 1.
[[nodiscard]] glm::vec2 wished_move(const Input& input);

/// The walk's speed, rising to the run's with Shift or the right trigger.
[[nodiscard]] float wished_speed(const Input& input, const GaitSpeeds& speeds);

/// Moves `value` towards `goal` at `rate` a second, and gives its integral over the step. Exact for any step.
float ease(float& value, float goal, float rate, float seconds) noexcept;

/// Turns an actor smoothly, along the same path at any frame rate.
class Turner {
public:
    /// Eases into `radians_per_second`, to the left.
    void spin(Actor& actor, float radians_per_second, float seconds) noexcept;

    /// Swings to `heading` without overshooting.
    void face(Actor& actor, float heading, float seconds) noexcept;

    /// Comes to a stop.
    void coast(Actor& actor, float seconds) noexcept { spin(actor, 0.0f, seconds); }

private:
    void turn(Actor& actor, float radians) noexcept;

    float rate_ = 0.0f;
    float last_turn_ = 0.0f;
};

}  // namespace sinew
