#pragma once

#include "import/source_rig.h"
#include "sinew/setup_spec.h"
#include "sources/layout.h"

namespace sinew {

/// The body that a VRM file's own map gives. Empty if it has none, or one without hips and legs.
[[nodiscard]] BodySpec mapped_humanoid(const SourceRig& rig, const JointLayout& layout);

}  // namespace sinew
