#pragma once

#include "analysis/body/rig.h"

namespace sinew {

/// Stands a figure, already turned, on the origin at a sensible size, and measures it and its soles.
void place_body(const RigSource& source, const BodySpec& spec, AnalysedRig& rig);

/// What has no body stays where it is, and only its size is noted, unless its file has no unit to give it one.
void place_object(const RigSource& source, const BodySpec& spec, AnalysedRig& rig);

}  // namespace sinew
