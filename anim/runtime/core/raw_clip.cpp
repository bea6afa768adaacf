#include "sinew/clip.h"

#include <algorithm>
#include <cmath>

#include "sinew/maths.h"

namespace sinew {

RawClip::RawClip(const Skeleton& skeleton, int frames, float seconds)
    : frame_count(frames),
      joint_count(skeleton.joint_count()),
      channel_count(skeleton.channel_count()),
      duration(seconds) {
    transforms.reserve(static_cast<std::size_t>(frames) * joint_count);
    for (int frame = 0; frame < frames; ++frame) {
        transforms.insert(transforms.end(), skeleton.rest.begin(), skeleton.rest.end());
        channel_values.insert(channel_values.end(), skeleton.rest_channels.begin(), skeleton.rest_channels.end());
    }
}

void RawClip::sample(float time, std::span<Transform> out_pose, std::span<float> out_channels) const noexcept {
    const FramePosition at = frame_position(time, duration, frame_count);
    for (int joint = 0; joint < joint_count; ++joint) {
        const Transform& before = pose(at.frame)[joint];
        Transform& out = out_pose[joint];
        out = at.fraction > 0.0f ? blend(before, pose(at.next)[joint], at.fraction) : before;
        const std::uint8_t steps = stepped_joints.empty() ? 0 : stepped_joints[joint];
        if (steps & step_translation) out.translation = before.translation;
        if (steps & step_rotation) out.rotation = before.rotation;
        if (steps & step_scale) out.scale = before.scale;
    }
    for (std::size_t channel = 0; channel < out_channels.size(); ++channel) {
        const bool steps = !stepped_channels.empty() && stepped_channels[channel];
        out_channels[channel] =
            glm::mix(channels(at.frame)[channel], channels(at.next)[channel], steps ? 0.0f : at.fraction);
    }
}

RawClip RawClip::resampled(float start, float end, int frames) const {
    RawClip result;
    result.frame_count = frames;
    result.joint_count = joint_count;
    result.channel_count = channel_count;
    result.duration = end - start;
    result.transforms.resize(static_cast<std::size_t>(frames) * joint_count);
    result.channel_values.resize(static_cast<std::size_t>(frames) * channel_count);
    result.stepped_joints = stepped_joints;
    result.stepped_channels = stepped_channels;
    for (int frame = 0; frame < frames; ++frame) {
        sample(start + result.time_of(frame), result.pose(frame), result.channels(frame));
    }
    return result;
}

void RawClip::extend_channels(const Skeleton& skeleton) {
    std::vector<float> values;
    values.reserve(static_cast<std::size_t>(frame_count) * skeleton.channel_count());
    for (int frame = 0; frame < frame_count; ++frame) {
        values.insert(values.end(), channels(frame).begin(), channels(frame).end());
        values.insert(values.end(), skeleton.rest_channels.begin() + channel_count, skeleton.rest_channels.end());
    }
    channel_values = std::move(values);
    channel_count = skeleton.channel_count();
    if (!stepped_channels.empty()) stepped_channels.resize(channel_count);
}

void subtract_pose(const BodyMap& body, const RawClip& reference, float time, Clip& clip, RawClip& raw) {
    std::vector<Transform> pose(reference.joint_count);
    std::vector<float> channels(reference.channel_count);
    reference.sample(time, pose, channels);

    for (int frame = 0; frame < raw.frame_count; ++frame) {
        for (int joint = 0; joint < raw.joint_count; ++joint) {
            Transform& local = raw.pose(frame)[joint];
            local.translation -= pose[joint].translation;
            local.rotation = glm::normalize(glm::conjugate(pose[joint].rotation) * local.rotation);
            for (int axis = 0; axis < 3; ++axis) {
                const float ratio = local.scale[axis] / pose[joint].scale[axis];
                local.scale[axis] = std::isfinite(ratio) ? ratio : 1.0f;
            }
        }
        const std::span<float> values = raw.channels(frame);
        for (std::size_t channel = 0; channel < values.size(); ++channel) values[channel] -= channels[channel];
        for (const Leg& leg : body.legs) {
            if (leg.contact_channel >= 0) values[leg.contact_channel] = 0.0f;
        }
    }
    clip.foot_downs.clear();
    clip.root_track.clear();
}

}  // namespace sinew
