#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/body/bone_tree.h"

namespace sinew {

/// An arm or a leg. A rigid one has no `middle`, and its `end` may be its `upper`.
struct FoundLimb {
    int start = no_joint;  ///< Where it leaves the trunk: a clavicle, or `upper` itself.
    int upper = no_joint;
    int middle = no_joint;
    int end = no_joint;
    float length = 0.0f;
    float lowest = 0.0f;  ///< The height of its lowest point.
    float highest = 0.0f;
    float span = 0.0f;        ///< From end to end, which is short for a folded leg.
    std::vector<int> joints;  ///< From `start` to the tip.
};

/// In no particular order of sides.
using LimbPair = std::array<FoundLimb, 2>;

/// Limbs that reach down to the floor, and so may be legs: a pair, or one on the midline.
struct LowLimbs {
    std::vector<FoundLimb> limbs;
    float symmetry = 0.0f;  ///< The share of the figure that is mirrored as they are.

    [[nodiscard]] LimbPair pair() const { return {limbs.front(), limbs.back()}; }
};

/// The likeliest first. All pairs lie either side of one plane, and each one's first limb is on the same side.
[[nodiscard]] std::vector<LowLimbs> find_low_limbs(const BoneTree& tree);
[[nodiscard]] std::optional<LimbPair> find_arms(const BoneTree& tree, const LimbPair& legs);

[[nodiscard]] glm::vec3 centre_of(const BoneTree& tree, const LimbPair& pair) noexcept;

/// The joints beyond an ankle, leaving out those that are named as end markers.
[[nodiscard]] std::vector<int> find_toes(const BoneTree& tree, int ankle);

/// Thumb first, and then in order across the hand; at most three joints each.
[[nodiscard]] std::vector<std::vector<int>> find_fingers(const BoneTree& tree, int wrist);

}  // namespace sinew
