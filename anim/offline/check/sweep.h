#pragma once

#include <string>
#include <vector>

#include "check/check.h"
#include "check/motion_probe.h"

namespace sinew {

/// The worst that one state does over all its blend values, or one transition over all its phases.
struct SweepResult {
    std::string name;  ///< "walk", or "walk to run".

    /// What a pop is a multiple of: the largest acceleration in the clips of this state, or for a transition of
    /// any state, each played alone. It is at least gravity's.
    float steady = 0.0f;
    MotionFaults faults;
};

struct Sweeps {
    std::vector<SweepResult> states;
    std::vector<SweepResult> transitions;
};

/// Plays the base layer's states and transitions, with the other layers and foot locking as they are set.
[[nodiscard]] Sweeps sweep_motion(const Character& character, const CheckOptions& options = {});

}  // namespace sinew
