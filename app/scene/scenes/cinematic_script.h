#pragma once

#include "sinew/character.h"

namespace sinew {

struct Project;

/// The values of the parameter `shot`, in playing order. One of the two endings is played.
enum class Shot { arrival, greeting, performance, ovation, silence, curtain };

/// A short film for two copies of one rig. Every clip runs on the global clock. The performer's carry the locator
/// `camera`, and the events that bring up the subtitles and open and close the prompt.
struct CinematicScript {
    Character performer;
    Character audience;
    float start_distance = 0.0f;  ///< Between the two.

    // Global times at which shots start; the arrival starts at 0.
    float greeting = 0.0f;
    float performance = 0.0f;
    float ending = 0.0f;
    float curtain = 0.0f;
    float prompt_seconds = 0.0f;
};

/// Throws Error if the rig cannot borrow the clips.
[[nodiscard]] CinematicScript write_script(const Project& project);

}  // namespace sinew
