#pragma once

#include <vector>

#include "analysis/gait/trajectory.h"

namespace sinew {

/// One stride of a longer take.
struct StrideCut {
    float start = 0.0f;  ///< Seconds.
    float end = 0.0f;
    float cost = 0.0f;  ///< Grows with the seam, with turning and with being unlike the take's other strides.
};

/// The take's strides that could be looped, the cleanest first.
[[nodiscard]] std::vector<StrideCut> find_cycles(const AnalysedRig& rig, const Trajectory& trajectory);

}  // namespace sinew
