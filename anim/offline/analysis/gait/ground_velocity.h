#pragma once

#include "analysis/gait/trajectory.h"

namespace sinew {

/// How the floor moves in a gait's space: not at all if the clip travels, and backwards if it is in place.
struct GroundVelocity {
    glm::vec3 velocity{0.0f};
    float disagreement = 0.0f;  ///< The median error of a planted foot, in metres a second.
};

/// From the feet that are at their lowest and falling behind the body. The trajectory is of whole strides.
[[nodiscard]] GroundVelocity find_ground_velocity(const Trajectory& trajectory, bool is_in_place);

}  // namespace sinew
