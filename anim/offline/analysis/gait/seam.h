#pragma once

#include "analysis/body/rig.h"

namespace sinew {

/// How a clip's end meets its start, leaving travel aside.
struct Seam {
    bool is_closed = false;
    bool is_near = false;           ///< Open, but little enough to be closed unnoticed in a gait.
    bool lacks_last_frame = false;  ///< One more frame would bring it back to the start.
    float gap = 0.0f;               ///< Metres, at `joint`.
    int joint = no_joint;
};

[[nodiscard]] Seam measure_seam(const AnalysedRig& rig, const RawClip& clip);

/// The first and last frames that belong to the motion. A calibration pose before it does not, nor does a second
/// copy of a loop's end frame.
[[nodiscard]] std::pair<int, int> live_frames(const AnalysedRig& rig, const RawClip& clip);

/// An exporter gives every take the scene's length, so a short one ends by standing still. The last frame if it does
/// not.
[[nodiscard]] int start_of_final_hold(const RawClip& clip) noexcept;

[[nodiscard]] bool is_still(const RawClip& clip) noexcept;

/// Adds a frame that carries on from the last with the first's pose, so that N frames have N + 1 samples.
void append_closing_frame(const AnalysedRig& rig, RawClip& clip);

/// Makes the last frame the first, spreading the difference over the last `seconds`.
void close_seam(RawClip& clip, float seconds) noexcept;

}  // namespace sinew
