#pragma once

#include "analysis/body/limbs.h"
#include "sinew/setup_spec.h"
#include "sinew/skeleton.h"

namespace sinew {

/// The body that stands on these legs, each pair of which has its left one first. It is empty if they share no joint.
/// Sizes, soles and channels are left unset.
[[nodiscard]] BodyMap find_body(const BoneTree& tree, std::vector<LowLimbs> legs);

/// Sets each one's side and end from its place in the list.
void label_legs(std::span<Leg> legs) noexcept;

/// The heading of a body whose sides are known.
[[nodiscard]] float facing_of(const BoneTree& tree, const BodyMap& body) noexcept;

/// Replaces whatever `spec` names. Throws SpecError for a joint that is not there, or a single leg.
void override_body(BodyMap& body, const BodySpec& spec, const BoneTree& tree);

[[nodiscard]] BodySpec name_body(const BodyMap& body, const Skeleton& skeleton);

}  // namespace sinew
