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
};

/// In no particular order of sides.
using LimbPair = std::array<FoundLimb, 2>;

/// The pair that the figure stands on; two pairs, hind first, if it stands on four; or none.
[[nodiscard]] std::vector<LimbPair> find_legs(const BoneTree& tree);
[[nodiscard]] std::optional<LimbPair> find_arms(const BoneTree& tree, const LimbPair& legs);

[[nodiscard]] glm::vec3 centre_of(const BoneTree& tree, const LimbPair& pair) noexcept;

/// The joints beyond an ankle, leaving out bare end markers when there are real toes.
[[nodiscard]] std::vector<int> find_toes(const BoneTree& tree, int ankle);

/// Thumb first, and then in order across the hand; at most three joints each.
[[nodiscard]] std::vector<std::vector<int>> find_fingers(const BoneTree& tree, int wrist);

}  // namespace sinew
