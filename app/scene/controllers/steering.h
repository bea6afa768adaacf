#pragma once

#include <glm/vec2.hpp>

#include "sinew/description.h"

// What the controllers share.
namespace sinew {

struct Input;

/// The stick with its dead zone taken out, no longer than 1.
[[nodiscard]] glm::vec2 live_stick(glm::vec2 stick) noexcept;

/// WASD, the arrow keys or the left stick, as (right, forward), no longer than 1.
[[nodiscard]] glm::vec2 wished_move(const Input& input);

/// The walk's speed, rising to the run's with Shift or the right trigger.
[[nodiscard]] float wished_speed(const Input& input, const GaitSpeeds& speeds);

}  // namespace sinew
