#pragma once

#include "sources/layout.h"
#include "sources/sources.h"

namespace sinew {

/// Reports unweighted vertices, and the weights dropped past four with the error that they cause in the clips.
void report_weights(const SourceRig& rig, const JointLayout& layout, Sources& sources);

}  // namespace sinew
