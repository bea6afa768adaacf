#include "compress/step_budget.h"

#include <algorithm>
#include <cmath>

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr int frames_to_try = 6;

/// Of the error bound.
constexpr double share_for_morphs = 0.25;

/// Channels that move no skin, such as contacts and curves, keep this many levels over their range.
constexpr double channel_levels = 1024.0;

/// So that 0 and 1 stay exact.
double power_of_two_below(double value) {
    return std::exp2(std::floor(std::log2(std::max(value, 1e-12))));
}

}  // namespace

StepBudget::StepBudget(const ScalarTracks& tracks, const SkinGauge& gauge, const Skeleton& skeleton, int gauge_frames,
                       float precision)
    : precision_(precision), levers_(tracks.shape.joints), prices_(tracks.shape.joints, 1.0) {
    find_levers(tracks, gauge, skeleton, gauge_frames);

    const std::span channels = std::span(tracks.tracks).last(tracks.shape.channels);
    int live_morphs = 1;
    for (int channel = 0; channel < tracks.shape.channels; ++channel) {
        live_morphs +=
            gauge.reach_of(channel) > 0.0f && (channels[channel].low != 0.0 || channels[channel].high != 0.0);
    }
    for (int channel = 0; channel < tracks.shape.channels; ++channel) {
        const ScalarTracks::Track& track = channels[channel];
        const double reach = gauge.reach_of(channel);
        const double size = track.high > track.low ? track.high - track.low : std::abs(track.high) / channel_levels;
        channel_steps_.push_back(power_of_two_below(
            reach > 0.0 ? std::min(2.0 * share_for_morphs * precision / (reach * live_morphs), 1.0 / 64)
                        : size / channel_levels));
    }
}

void StepBudget::find_levers(const ScalarTracks& tracks, const SkinGauge& gauge, const Skeleton& skeleton,
                             int gauge_frames) {
    const int joints = tracks.shape.joints;
    for (int joint = 0; joint < joints; ++joint) {
        for (int up = joint; up != no_joint; up = skeleton.parents[up]) levers_[joint].push_back({up, {}});
    }
    const int tries = std::min(frames_to_try, gauge_frames);
    std::vector<std::array<glm::vec3, 3>> axes(joints);
    std::vector<glm::vec3> parent_scales(joints, glm::vec3(1.0f));
    for (int attempt = 0; attempt < tries; ++attempt) {
        const std::span<const Affine> pose = gauge.model_pose(attempt * (gauge_frames / tries));
        for (int joint = 0; joint < joints; ++joint) {
            for (int part = 0; part < 3; ++part) {
                const glm::vec3 axis = transform_vector(pose[joint], tracks.axis(joint, part));
                axes[joint][part] = axis / std::max(glm::length(axis), 1e-20f);
                if (skeleton.parents[joint] == no_joint) continue;
                parent_scales[joint][part] =
                    glm::length(transform_vector(pose[skeleton.parents[joint]], glm::mat3(1.0f)[part]));
            }
            float radius = 0.0f;
            for (const glm::vec3& point : gauge.skin_of(joint)) {
                radius = std::max(radius, glm::length(transform_vector(pose[joint], point)));
            }
            for (Lever& lever : levers_[joint]) {
                const int up = lever.ancestor;
                const glm::vec3 arm = pose[joint].translation() - pose[up].translation();
                for (int part = 0; part < 3; ++part) {
                    const double own_scale = std::abs(1.0 + tracks.tracks[up * tracks_per_joint + 6 + part].high);
                    // A rotation's angle is about four times its projection.
                    const std::array lengths{
                        4.0f * (glm::length(glm::cross(axes[up][part], arm)) + radius), parent_scales[up][part],
                        (glm::length(arm) + radius) / std::max(static_cast<float>(own_scale), 1e-4f)};
                    for (int kind = 0; kind < 3; ++kind) {
                        lever.squared[3 * kind + part] += lengths[kind] * lengths[kind] / static_cast<float>(tries);
                    }
                }
            }
        }
    }
}

std::vector<double> StepBudget::steps() const {
    std::vector<double> steps(levers_.size() * tracks_per_joint, 0.0);
    for (std::size_t joint = 0; joint < levers_.size(); ++joint) {
        for (const Lever& lever : levers_[joint]) {
            for (int track = 0; track < tracks_per_joint; ++track) {
                steps[lever.ancestor * tracks_per_joint + track] += prices_[joint] * lever.squared[track];
            }
        }
    }
    for (double& step : steps) step = precision_ / std::sqrt(std::max(step, 1e-8));
    steps.insert(steps.end(), channel_steps_.begin(), channel_steps_.end());
    return steps;
}

void StepBudget::learn(const SkinGauge::Reading& reading, double pace) {
    for (std::size_t joint = 0; joint < prices_.size(); ++joint) {
        const double over = std::clamp(reading.by_joint[joint] / precision_, 0.2, 5.0);
        prices_[joint] = std::max(prices_[joint] * std::pow(over, pace), 1e-2);
    }
}

}  // namespace sinew
