#pragma once

#include <vector>

#include "analysis/body/rig.h"

namespace sinew {

/// Frames of a take, both included.
struct TakePart {
    int first = 0;
    int last = 0;
};

/// The clips that were laid end to end in a take: loops that come back to their first pose exactly, and what lies
/// between those and between jumps. Empty if it is all one motion.
[[nodiscard]] std::vector<TakePart> split_at_seams(const AnalysedRig& rig, const RawClip& take);

}  // namespace sinew
