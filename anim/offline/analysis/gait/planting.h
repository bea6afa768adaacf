#pragma once

#include "analysis/gait/steps.h"

namespace sinew {

/// Makes a gait one that foot locking can hold. A hand-keyed foot speeds up and slows down through its stance, and may
/// drag behind at the end, so the speed becomes the stances' mean, and each stance ends when its spot is out of reach.
void fit_to_planting(const AnalysedRig& rig, const Trajectory& trajectory, Gait& gait);

}  // namespace sinew
