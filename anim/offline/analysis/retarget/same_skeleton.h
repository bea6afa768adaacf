#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/body/rig.h"

namespace sinew {

/// If the two are one skeleton under different names: for each of the target's joints, the same joint of the source,
/// or `no_joint`. They are if their bodies have the same hierarchy, and the same offsets from parent to child.
/// Rest rotations may differ, since a clip's file often rests in its first frame, and so may what is round the body.
/// Matches' parents are matches too, unless one of the two is a root. `body_pairs` is `JointMap::body`.
[[nodiscard]] std::optional<std::vector<int>> match_same_skeleton(const AnalysedRig& source, const AnalysedRig& target,
                                                                  std::span<const int> body_pairs);

}  // namespace sinew
