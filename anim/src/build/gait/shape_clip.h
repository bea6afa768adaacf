#pragma once

#include <optional>
#include <vector>

#include "build/gait/clip_facts.h"
#include "build/gait/posture.h"

namespace sinew {

/// What a clip's role asks of it. The user's settings come first.
struct Casting {
    std::optional<bool> loop;
    bool wants_cycle = false;  ///< If it is a gait that does not loop, keep one stride.

    /// The ground velocity to give it if none can be measured, as for a body with no legs.
    glm::vec3 assumed_velocity{0.0f};

    bool is_airborne = false;  ///< The host supplies the height, so a foot that rests on the clip's floor is not down.

    bool operator==(const Casting&) const = default;
};

struct ClipAnalysis {
    ClipFacts facts;
    Posture posture;
};

struct ShapedClip {
    ClipFacts facts;
    RawClip raw;
    std::vector<Placement> root_track;
};

// In both, `clip` is on the rig's skeleton, in the file's space. They throw SpecError for a mistake in `spec`.

[[nodiscard]] ClipAnalysis analyse_clip(const StudiedRig& rig, const RawClip& clip, const Casting& casting);

/// The clip as it plays on `staged`, which is the rig's skeleton, staged and with the contact channels.
[[nodiscard]] ShapedClip shape_clip(const StudiedRig& rig, const Skeleton& staged, const RawClip& clip,
                                    const Casting& casting, const MotionSpec& spec);

}  // namespace sinew
