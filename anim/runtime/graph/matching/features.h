#pragma once

#include <array>

#include "graph/pose_features.h"
#include "sinew/controller.h"

namespace sinew {

/// A pose and where it is going, scaled so that the cost of a match is a squared distance.
constexpr int feature_count = 28;
using Features = std::array<float, feature_count>;

/// Where each of `MatchingWeights`' parts starts in `Features`, and where the last ends.
constexpr std::array<int, 6> feature_parts{0, 6, 12, 16, 22, feature_count};

/// Where a clip's root goes from `time`, as seen from there. Past its end it keeps going as it was.
[[nodiscard]] Course course_of(const Clip& clip, float time) noexcept;

/// Weighs and packs features for a body of one size.
class FeatureScales {
public:
    FeatureScales(const MatchingWeights& weights, float hip_height) noexcept;

    [[nodiscard]] Features operator()(const PoseFeatures& pose, const Course& course) const noexcept;
    [[nodiscard]] Features operator()(const Clip& clip, float time) const noexcept {
        return (*this)(features_at(clip, time), course_of(clip, time));
    }

private:
    MatchingWeights scales_;
};

/// What is searched for. Where no take turns as sharply as it is asked to, one that goes straight at the right speed
/// can be steered, which looks better than slowing down.
struct Query {
    Query(const FeatureScales& scales, const PoseFeatures& pose, const Course& course) noexcept;

    [[nodiscard]] float cost_of(const Features& features) const noexcept;

    Features plain;
    Features straight;
    float steering_cost;
};

/// The cost of the features from `first` up to `end`.
[[nodiscard]] float cost_between(const Features& a, const Features& b, int first = 0, int end = feature_count) noexcept;

}  // namespace sinew
