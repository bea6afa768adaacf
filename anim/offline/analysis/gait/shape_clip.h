#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/gait/clip_facts.h"
#include "analysis/gait/posture.h"

namespace sinew {

/// What a clip's role asks of it. The user's settings come first.
struct RoleHints {
    std::optional<bool> loop;
    bool wants_cycle = false;  ///< If it is a gait that does not loop, keep one stride.

    /// The ground velocity to give it if none can be measured, as for a body with no legs.
    glm::vec3 assumed_velocity{0.0f};

    bool is_airborne = false;  ///< It falls, flies or swims, so it has no steps and no foot is down.

    bool expects_gait = false;  ///< By its name or its role.
    bool follows_path = false;  ///< Its root goes where its body does, however short the way.
    bool is_capture = false;    ///< A take to match: its root, facing, floor and contacts are found all along it.

    bool operator==(const RoleHints&) const = default;
};

/// What part of a clip plays, and how its body and feet move. It holds no samples.
struct Measurement;

struct ClipAnalysis {
    ClipFacts facts;
    Posture posture;
    std::shared_ptr<const Measurement> measurement;
};

struct ShapedClip {
    ClipFacts facts;
    RawClip raw;
    std::vector<Placement> root_track;
};

// In both, `clip` is on the rig's skeleton, in the file's space. They measure it only if `earlier`, which is
// null or of the same clip, was taken on terms that give another result. They throw SpecError for a mistake in `spec`.

[[nodiscard]] ClipAnalysis analyse_clip(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints,
                                        const MotionSpec& spec, std::shared_ptr<const Measurement> earlier = {});

/// The clip as it plays on `staged`, which is the rig's skeleton, staged and with the contact channels.
[[nodiscard]] ShapedClip shape_clip(const AnalysedRig& rig, const Skeleton& staged, const RawClip& clip,
                                    const RoleHints& hints, const MotionSpec& spec,
                                    std::shared_ptr<const Measurement> earlier = {});

}  // namespace sinew
