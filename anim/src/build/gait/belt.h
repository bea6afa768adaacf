#pragma once

#include "build/gait/trace.h"

namespace sinew {

/// How the floor moves in a gait's space: not at all if the clip travels, and backwards if it is in place.
struct Belt {
    glm::vec3 velocity{0.0f};
    float disagreement = 0.0f;  ///< The median error of a planted foot, in metres a second.
};

/// From the feet that are at their lowest and falling behind the body. The trace is of whole strides.
[[nodiscard]] Belt find_belt(const Trace& trace, bool is_in_place);

}  // namespace sinew
