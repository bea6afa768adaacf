#pragma once

#include <span>

#include "analysis/body/footwork.h"

// Each score here is in log odds, by the weights in sources/evidence.h. The trees stand with +Y up.
namespace sinew {

/// That the limbs are legs. `is_further` says that the figure has another pair to stand on.
[[nodiscard]] float legs_score(const BoneTree& tree, const LowLimbs& limbs, const std::optional<LimbUse>& use,
                               bool is_further);

/// That each pair's first limb is the left one.
[[nodiscard]] float facing_score(const BoneTree& tree, std::span<const LowLimbs> legs, const GaitVotes& gaits);

/// That a figure with no legs faces along `forward`. `travel` is the way that its clips go.
[[nodiscard]] float legless_facing_score(const BoneTree& tree, const glm::vec3& travel, const glm::vec3& forward);

/// That a person's clips would suit the body.
[[nodiscard]] float humanoid_score(const BoneTree& tree, const BodyMap& body);

}  // namespace sinew
