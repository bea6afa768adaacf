#pragma once

#include <span>
#include <string>
#include <vector>

#include "graph/graph.h"
#include "sinew/description.h"

namespace sinew {

/// Throws SpecError for an unknown joint.
[[nodiscard]] std::vector<float> joint_weights(const MaskSpec& spec, const Skeleton& skeleton);

/// A foot's contact channel weighs what its ankle does. Other channels weigh 1.
void set_joint_weight(Row* rows, int joint, float weight, const Description& description) noexcept;
[[nodiscard]] Mask make_mask(std::string name, std::span<const float> by_joint, const Description& description);

}  // namespace sinew
