#pragma once

#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "analysis/body/geometry.h"

// What the set-up tests look for in an analysis.
namespace sinew::test {

inline auto notice(const std::string& text) {
    return testing::Contains(testing::Field(&Problem::message, testing::HasSubstr(text)));
}

inline float degrees_between(const glm::quat& a, const glm::quat& b) {
    return glm::degrees(glm::length(to_rotation_vector(b * glm::conjugate(a))));
}

/// The fastest that a planted ankle moves over the ground.
inline float worst_slide(const Analysis& analysis, const PreparedClip& prepared) {
    const RawClip& raw = prepared.raw;
    float worst = 0.0f;
    for (const Leg& leg : analysis.body.legs) {
        const auto ankle = [&](int frame) {
            return transform_point(to_affine(prepared.clip.root_at(raw.time_of(frame))),
                                   position_in(analysis.skeleton, raw, frame, leg.ankle));
        };
        for (int frame = 1; frame < raw.frame_count; ++frame) {
            if (raw.channels(frame - 1)[leg.contact_channel] + raw.channels(frame)[leg.contact_channel] < 2.0f)
                continue;
            worst = std::max(worst, glm::distance(ankle(frame - 1), ankle(frame)) / raw.time_of(1));
        }
    }
    return worst;
}

}  // namespace sinew::test
