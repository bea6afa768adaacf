#pragma once

#include "clips/symmetry.h"
#include "sinew/clip.h"

namespace sinew {

/// Swaps left and right in the samples, channels, foot-downs, root track, events and locators.
void mirror_clip(const Skeleton& skeleton, const BodyMap& body, const Symmetry& symmetry, Clip& clip, RawClip& raw);

}  // namespace sinew
