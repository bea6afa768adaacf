#pragma once

#include <optional>
#include <vector>

#include "import/source_rig.h"

namespace sinew {

/// Seconds on a clip's tracks' clock.
struct TimeSpan {
    double start = 0.0;
    double duration = 0.0;
};

/// The span that holds both the clip and all its motion, if some of that lies outside the clip.
[[nodiscard]] std::optional<TimeSpan> span_of_all_keys(const SourceClip& clip);

/// Evenly spaced times at which to sample a clip.
struct FrameGrid {
    double duration = 0.0;
    std::size_t intervals = 0;
    bool is_baked = false;            ///< The source is a key on every frame, so finer sampling would add nothing.
    std::vector<double> missed_keys;  ///< Times of keys that fall between frames.
};

/// The coarsest grid that lands on the clip's keys and is fine enough to analyse, if there is one.
[[nodiscard]] FrameGrid choose_grid(const SourceClip& clip, const TimeSpan& span);

/// How far from a frame a key may be, in frames, and still be on it. Files round their times.
constexpr double frame_slack = 0.03;

}  // namespace sinew
