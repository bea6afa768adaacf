#pragma once

#include <span>

#include "analysis/analysis.h"
#include "sinew/post_spec.h"

// `rest` is the staged skeleton's, in model space.
namespace sinew {

/// Hair, tails, ears and cloth, by their names and by how they hang. They have no colliders yet.
[[nodiscard]] std::vector<ChainSpec> find_chains(const Analysis& analysis, std::span<const Affine> rest);

/// Fits capsules to the skin of the body's parts, and gives each chain those that it could reach.
void fit_colliders(const Analysis& analysis, std::span<const Affine> rest, SpringsSpec& springs);

/// The twist joints of arms and legs.
[[nodiscard]] std::vector<ConstraintSpec> find_twist_joints(const Analysis& analysis, std::span<const Affine> rest);

}  // namespace sinew
