#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/skeleton.h"

namespace sinew {

/// Bits of `RawClip::stepped_joints`.
enum StepBits : std::uint8_t { step_translation = 1, step_rotation = 2, step_scale = 4 };

/// Every joint's local transform at evenly spaced times, the first at 0 and the last at `duration`.
/// The working form of load-time code; frames play `ClipSamples` made from it.
struct RawClip {
    RawClip() = default;

    /// `frames` copies of the rest pose.
    RawClip(const Skeleton& skeleton, int frames, float seconds);

    int frame_count = 0;  ///< At least 1.
    int joint_count = 0;
    int channel_count = 0;
    float duration = 0.0f;
    std::vector<Transform> transforms;  ///< Frame after frame.
    std::vector<float> channel_values;  ///< Likewise.

    /// Tracks that hold each sample until the next. Empty when there are none; else one entry each.
    std::vector<std::uint8_t> stepped_joints;
    std::vector<std::uint8_t> stepped_channels;

    [[nodiscard]] std::span<Transform> pose(int frame) noexcept {
        return {transforms.data() + static_cast<std::size_t>(frame) * joint_count, std::size_t(joint_count)};
    }
    [[nodiscard]] std::span<const Transform> pose(int frame) const noexcept {
        return {transforms.data() + static_cast<std::size_t>(frame) * joint_count, std::size_t(joint_count)};
    }
    [[nodiscard]] std::span<float> channels(int frame) noexcept {
        return {channel_values.data() + static_cast<std::size_t>(frame) * channel_count, std::size_t(channel_count)};
    }
    [[nodiscard]] std::span<const float> channels(int frame) const noexcept {
        return {channel_values.data() + static_cast<std::size_t>(frame) * channel_count, std::size_t(channel_count)};
    }

    [[nodiscard]] float time_of(int frame) const noexcept {
        return frame_count > 1 ? duration * static_cast<float>(frame) / static_cast<float>(frame_count - 1) : 0.0f;
    }

    /// Interpolates at `time`, which is clamped. `out_channels` may be empty.
    void sample(float time, std::span<Transform> out_pose, std::span<float> out_channels = {}) const noexcept;

    /// The part from `start` to `end` seconds, as `frames` samples.
    [[nodiscard]] RawClip resampled(float start, float end, int frames) const;

    /// Appends the channels that `skeleton` has gained, at their rest values.
    void extend_channels(const Skeleton& skeleton);
};

/// Where a time falls among evenly spaced samples.
struct FramePosition {
    int frame = 0;
    int next = 0;
    float fraction = 0.0f;
};

[[nodiscard]] inline FramePosition frame_position(float time, float duration, int frame_count) noexcept {
    const int last = frame_count - 1;
    if (!(time > 0.0f)) return {};
    if (time >= duration) return {last, last, 0.0f};
    // The nudge puts a time that is on a key, give or take rounding, after that key's step.
    const double position = static_cast<double>(time) * last / duration;
    const int frame = static_cast<int>(position + 1e-4);
    if (frame >= last) return {last, last, 0.0f};
    return {frame, frame + 1, position > frame ? static_cast<float>(position - frame) : 0.0f};
}

}  // namespace sinew
