#pragma once

#include "sinew/description.h"

namespace sinew {

/// The velocity to ask for, `time` seconds into a round of starts, turns, reversals and stops that repeats.
[[nodiscard]] glm::vec3 touring_velocity(const GaitSpeeds& speeds, double time);

}  // namespace sinew
