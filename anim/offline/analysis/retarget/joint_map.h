#pragma once

#include <span>
#include <vector>

#include "analysis/body/rig.h"

namespace sinew {

/// For each of the target's joints, the source joint that drives it, or `no_joint`.
struct JointMap {
    /// Parts of the body, and the user's pairs. They turn as their source does, whatever the joints' axes.
    std::vector<int> body;

    /// Other joints that both skeletons have under one name, such as a tail. Their local motion is copied.
    std::vector<int> namesakes;

    /// The two are one skeleton, whatever its joints are called. All its joints are then under `namesakes`.
    bool is_one_skeleton = false;
};

/// Whether the two have the same kind of body, so that one's poses mean something on the other.
[[nodiscard]] bool bodies_match(const AnalysedRig& source, const AnalysedRig& target) noexcept;

/// Throws SpecError if an edit's target is not a joint of `target`.
[[nodiscard]] JointMap map_joints(const AnalysedRig& source, const AnalysedRig& target,
                                  std::span<const JointPairSpec> edits);

}  // namespace sinew
