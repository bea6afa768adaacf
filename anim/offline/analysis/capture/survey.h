#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/body/rig.h"
#include "sinew/graph_spec.h"

namespace sinew {

// The tags that set-up gives, which are also the parameters that ask for them.
constexpr const char* crouch_tag = "crouch";
constexpr const char* jump_tag = "jump";
constexpr const char* stumble_tag = "stumble";

/// A stride that could be cut out as a loop.
struct SurveyedStride {
    enum class Pace { walk, run, crouch };

    glm::vec2 range;  ///< Seconds of the source.
    float cost;
    float speed;
    Pace pace;
};

/// What a take of unstructured locomotion holds.
struct Survey {
    std::vector<TakeSpec> stretches;  ///< Without calibration poses and other actions.
    std::vector<SurveyedStride> strides;
    float travelling_seconds = 0.0f;  ///< In those with no tag.
};

/// Empty if the clip, which is in the file's space, is not of a person getting about.
[[nodiscard]] std::optional<Survey> survey_take(const AnalysedRig& rig, const RawClip& clip, const std::string& name);

}  // namespace sinew
