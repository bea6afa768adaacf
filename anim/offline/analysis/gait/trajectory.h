#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/body/rig.h"

namespace sinew {

struct FootSample {
    glm::vec3 ankle{0.0f};            ///< The heel, if the leg is rigid.
    glm::vec3 toe{0.0f};              ///< The first toe's joint, or the tip of the sole.
    std::array<glm::vec3, 3> sole{};  ///< Heel, ball and tip.
    glm::vec3 hip{0.0f};

    /// Toes often dip through the floor, so the tip does not count.
    [[nodiscard]] float height() const noexcept;
    [[nodiscard]] glm::vec3 middle() const noexcept { return 0.5f * (sole[0] + sole[1]); }
};

/// The few places that say what a body is doing, in the staged space.
struct BodySample {
    glm::vec3 pelvis{0.0f};
    glm::vec3 head{0.0f};
    std::array<glm::vec3, 2> hands{};  ///< Each from its shoulder.
    float heading = 0.0f;              ///< Of the hips and shoulders. It is not wrapped.
    float gaze = 0.0f;                 ///< The head's heading, within half a turn of `heading`.
    float footing = 0.0f;              ///< The way that the feet point, likewise.
    float lean = 0.0f;                 ///< Radians between the trunk and the way it stands.
};

/// A clip followed at evenly spaced times, finely enough to catch a sprinter's footfall.
struct Trajectory {
    float step = 0.0f;  ///< Seconds between samples.
    int per_frame = 1;  ///< Samples to each of the clip's frames.
    std::vector<BodySample> samples;
    std::vector<std::vector<FootSample>> feet;  ///< By leg, then by sample.

    [[nodiscard]] int size() const noexcept { return static_cast<int>(samples.size()); }
    [[nodiscard]] float duration() const noexcept { return step * static_cast<float>(size() - 1); }
    [[nodiscard]] glm::vec3 travel() const noexcept;

    /// The height of the lowest sole at each sample.
    [[nodiscard]] std::vector<float> clearances() const;
};

/// `clip` is in the file's space, and `rig` has a body.
[[nodiscard]] Trajectory sample_trajectory(const AnalysedRig& rig, const RawClip& clip);

/// How far to raise a clip so that it stands on y = 0. `planted_height` is a gait's.
[[nodiscard]] float grounding_lift(const AnalysedRig& rig, const Trajectory& trajectory,
                                   std::optional<float> planted_height = {});

}  // namespace sinew
