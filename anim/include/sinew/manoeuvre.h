#pragma once

#include "sinew/clip.h"

namespace sinew {

/// What a clip that plays once does to a character's movement, by its root track.
struct Manoeuvre {
    enum class Kind { none, start, stop, pivot, turn };

    Kind kind = Kind::none;
    float speed_before = 0.0f;
    float speed_after = 0.0f;
    float turn = 0.0f;      ///< Radians to the left.
    float distance = 0.0f;  ///< Along its path.

    // Seconds into the clip.
    float last_entry = 0.0f;  ///< After this, too much of it has gone by to begin.
    float middle = 0.0f;      ///< Half of the change is made.
    float exit = 0.0f;        ///< A loop may take over.
};

[[nodiscard]] Manoeuvre measure_manoeuvre(const Clip& clip, float hip_height);

}  // namespace sinew
