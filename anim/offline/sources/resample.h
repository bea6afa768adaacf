#pragma once

#include "sinew/clip.h"
#include "sources/frame_grid.h"
#include "sources/layout.h"

namespace sinew {

/// A rig that clips are sampled onto.
struct SampleTarget {
    const SourceRig& rig;
    const JointLayout& layout;
    float size = 1.0f;  ///< Across the whole rig; errors are judged against it.
};

/// Samples a span of one of `file`'s clips evenly, as finely as its measured error asks. Tracks that barely move become
/// constants. Throws Error, which names neither the file nor the clip, if the clip is past a limit.
[[nodiscard]] RawClip resample(const SourceClip& clip, const TimeSpan& span, const BoundFile& file,
                               const SampleTarget& target);

}  // namespace sinew
