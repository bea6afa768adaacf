#pragma once

#include <memory>
#include <vector>

#include "analysis/body/footwork.h"

namespace sinew {

/// One way to read a rig: in this pose, with this axis up, it stands on these legs.
struct Hypothesis {
    std::shared_ptr<const std::vector<Transform>> pose;
    std::shared_ptr<const BoneTree> tree;  ///< Of the pose, turned so that `pose_up` is +Y.
    std::size_t pose_up = 0;               ///< Into `up_choices`, as is `up`.
    std::size_t up = 0;                    ///< In the clips.
    std::vector<LowLimbs> legs;            ///< Left first.
    BodyMap body;
    float score = 0.0f;  ///< Against its having no legs.
    float facing_lead = 0.0f;

    /// The legs with the most doubtful pair added or taken away, and by how much that is less likely.
    std::vector<LowLimbs> other_legs;
    float legs_lead = 0.0f;
};

/// Every reading that has legs, the best first.
[[nodiscard]] std::vector<Hypothesis> weigh_hypotheses(const RigSource& source, const SkinInfluence& influence,
                                                       const Footwork& footwork);

[[nodiscard]] glm::quat turn_upright(std::size_t up) noexcept;

/// Swaps the sides of each pair.
[[nodiscard]] std::vector<LowLimbs> facing_about(std::vector<LowLimbs> legs);

/// Whether the limbs are far from mirroring each other.
[[nodiscard]] bool is_mid_action(const BoneTree& tree, const BodyMap& body);

}  // namespace sinew
