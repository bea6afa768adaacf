#pragma once

#include "build/library/layout.h"
#include "build/library/library.h"

namespace sinew {

/// Reports unweighted vertices, and the weights dropped past four with the error that they cause in the clips.
void report_weights(const SourceRig& rig, const JointLayout& layout, Library& library);

}  // namespace sinew
