#pragma once

#include "analysis/body/bone_tree.h"
#include "sinew/setup_spec.h"
#include "sinew/skeleton.h"

namespace sinew {

/// The joints of the body, from its shape with names as hints. A figure with no pair of legs has no body, and gets an
/// empty map. Sizes, soles and channels are left unset.
[[nodiscard]] BodyMap find_body(const BoneTree& tree);

/// The heading of a body whose sides are known.
[[nodiscard]] float facing_of(const BoneTree& tree, const BodyMap& body) noexcept;

/// Replaces whatever `spec` names. Throws SpecError for a joint that is not there, or an odd number of legs.
void override_body(BodyMap& body, const BodySpec& spec, const BoneTree& tree);

[[nodiscard]] BodySpec name_body(const BodyMap& body, const Skeleton& skeleton);

/// Throws SpecError, offering the nearest name. An empty name gives `no_joint`.
[[nodiscard]] int named_joint(const Skeleton& skeleton, const std::string& name, const Origin& origin);

}  // namespace sinew
