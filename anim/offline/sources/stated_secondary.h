#pragma once

#include "sinew/post_spec.h"
#include "sources/layout.h"

// A VRM file's springs and constraints, by joint name, along the axes of the layout's skeleton at rest.
namespace sinew {

[[nodiscard]] SpringsSpec stated_springs(const SourceRig& rig, const JointLayout& layout);
[[nodiscard]] std::vector<ConstraintSpec> stated_constraints(const SourceRig& rig, const JointLayout& layout);

}  // namespace sinew
