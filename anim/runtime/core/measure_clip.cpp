#include <algorithm>
#include <cmath>

#include "sinew/clip.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float footwork_rate = 30.0f;    // Keys a second.
constexpr float min_foot_travel = 0.05f;  // Of hip height; less is a shift of weight.
constexpr float min_turn = 0.005f;        // Radians; less is an exporter's rounding.

glm::vec3 model_position(const Skeleton& skeleton, std::span<const Transform> pose, int joint) {
    glm::vec3 point(0.0f);
    for (; joint != no_joint; joint = skeleton.parents[joint])
        point = pose[joint].translation + pose[joint].rotation * (pose[joint].scale * point);
    return point;
}

std::vector<FootworkKey> footwork_of(const Skeleton& skeleton, const BodyMap& body, const RawClip& raw) {
    if (body.legs.size() < 2) return {};
    const auto footwork_at = [&](int frame) {
        const auto position = [&](int joint) { return model_position(skeleton, raw.pose(frame), joint); };
        return FootworkKey{position(body.legs[0].ankle), position(body.legs[1].ankle), position(body.hips)};
    };
    const int keys = 1 + std::max(static_cast<int>(std::lround(raw.duration * footwork_rate)), 1);
    std::vector<FootworkKey> track;
    bool steps = false;
    for (int key = 0; key < keys; ++key) {
        const float time = raw.duration * static_cast<float>(key) / static_cast<float>(keys - 1);
        const auto [frame, next, fraction] = frame_position(time, raw.duration, raw.frame_count);
        const FootworkKey from = footwork_at(frame);
        const FootworkKey to = footwork_at(next);
        const FootworkKey& now = track.emplace_back(FootworkKey{glm::mix(from.left, to.left, fraction),
                                                                glm::mix(from.right, to.right, fraction),
                                                                glm::mix(from.hips, to.hips, fraction)});
        steps = steps || glm::distance(now.left, track[0].left) + glm::distance(now.right, track[0].right) >
                             min_foot_travel * body.hip_height;
    }
    return steps ? track : std::vector{track[0]};
}

/// A foot lands when its contact rises, if it has been off the floor for longer than a flicker.
std::vector<Footstep> footsteps_of(const BodyMap& body, const RawClip& raw) {
    constexpr float shortest_swing = 0.12f;  // Seconds.
    std::vector<Footstep> steps;
    for (std::size_t leg = 0; leg < std::min<std::size_t>(body.legs.size(), 2); ++leg) {
        const int channel = body.legs[leg].contact_channel;
        float last_down = 0.0f;
        for (int frame = 1; channel >= 0 && channel < raw.channel_count && frame < raw.frame_count; ++frame) {
            if (raw.channels(frame)[channel] < 0.5f) continue;
            if (raw.channels(frame - 1)[channel] < 0.5f && raw.time_of(frame) - last_down > shortest_swing)
                steps.push_back({std::min(raw.time_of(frame), raw.duration), leg == 0});
            last_down = raw.time_of(frame);
        }
    }
    std::ranges::stable_sort(steps, {}, &Footstep::time);
    return steps;
}

}  // namespace

void measure_clip(const Skeleton& skeleton, const BodyMap& body, const RawClip& raw, Clip& clip) {
    clip.footwork = clip.is_additive() ? std::vector<FootworkKey>() : footwork_of(skeleton, body, raw);
    const bool follows_path = clip.foot_downs.empty() && clip.root_track.size() > 2;
    clip.footsteps = follows_path ? footsteps_of(body, raw) : std::vector<Footstep>();
    clip.turning_joints.assign(raw.joint_count, 0);
    for (int frame = 1; frame < raw.frame_count; ++frame) {
        for (int joint = 0; joint < raw.joint_count; ++joint) {
            if (clip.turning_joints[joint] != 0) continue;
            const glm::quat turn = glm::conjugate(raw.pose(0)[joint].rotation) * raw.pose(frame)[joint].rotation;
            clip.turning_joints[joint] = 2.0f * glm::length(glm::vec3(turn.x, turn.y, turn.z)) > min_turn;
        }
    }
}

}  // namespace sinew
