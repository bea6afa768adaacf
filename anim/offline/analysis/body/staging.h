#pragma once

#include "analysis/body/rig.h"

namespace sinew {

/// Stands a figure, already turned, on the origin at a sensible size, and measures it and its soles.
void place_body(const RigSource& source, const BodySpec& spec, AnalysedRig& rig);

/// What has no body stays where it is, and only its size is noted. It is stood on the floor if it would idle or get
/// about partly under it, or if its file has no unit, in which case it is given a sensible size too.
void place_object(const RigSource& source, const BodySpec& spec, AnalysedRig& rig);

}  // namespace sinew
