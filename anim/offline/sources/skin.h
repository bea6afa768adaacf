#pragma once

#include "sources/layout.h"
#include "sources/sources.h"

namespace sinew {

/// Takes the rig's meshes and puts them on the layout's joints, with vertices in model space at the bind pose and
/// no materials yet. Meshes that bind a joint alike share its slot.
/// A bind matrix with no inverse is replaced and reported.
[[nodiscard]] Model make_model(SourceRig& rig, const JointLayout& layout, std::vector<FullWeights>& out_full_weights);

}  // namespace sinew
