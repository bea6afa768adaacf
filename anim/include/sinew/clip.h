#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sinew/skeleton.h"

namespace sinew {

struct ClipSlot;

struct ClipEvent {
    std::string name;
    float time = 0.0f;
    float duration = 0.0f;  ///< Above 0 it is a window, which may wrap round a loop's end.
    float value = 0.0f;
};

struct Footstep {
    float time = 0.0f;
    bool is_left = true;
};

/// A named transform that moves with a clip, in the space where the clip's root starts.
struct Locator {
    std::string name;
    std::vector<float> times;  ///< Ascending; at least one.
    std::vector<Transform> keys;
};

/// Where a body's hind ankles and its hips are, in model space. Nodes compare poses by these, with no joint maths.
struct FootworkKey {
    glm::vec3 left{0.0f};
    glm::vec3 right{0.0f};
    glm::vec3 hips{0.0f};
};

/// All of a clip but its samples. This part always stays in memory.
struct Clip {
    std::string name;
    std::string file;
    float duration = 0.0f;
    bool loops = false;  ///< The last sample then repeats the first.

    /// Set for a difference clip, which holds `inverse(reference) * source` for rotation,
    /// `source - reference` for translation and channels, and `source / reference` for scale.
    std::string additive_reference;

    /// Seconds in [0, duration): left, right, left... in playing order, wrapping at most once. Empty if not a gait.
    std::vector<float> foot_downs;

    /// The travel taken out of the pose, at evenly spaced times over the whole clip, from the origin.
    /// Empty for none; two entries for a steady line. Headings are not wrapped.
    std::vector<Placement> root_track;

    std::vector<ClipEvent> events;  ///< In time order. Footsteps are not listed here.
    std::vector<Locator> locators;
    /// The rate at which it looks right: above 1 for a gait that was stored in slow motion. The default graph uses it.
    float natural_rate = 1.0f;
    // `measure_clip` fills these three.
    std::vector<Footstep> footsteps;    ///< In time order, for a clip that follows a path and has no `foot_downs`.
    std::vector<FootworkKey> footwork;  ///< At evenly spaced times over the whole clip; one entry if the feet stay put.
    std::vector<std::uint8_t> turning_joints;  ///< By joint: 1 if its rotation changes. Empty if none is known to.
    std::shared_ptr<ClipSlot> samples;         ///< Opaque. Copies of a clip share it.

    [[nodiscard]] bool is_additive() const noexcept { return !additive_reference.empty(); }

    /// Mean ground velocity as (x, z).
    [[nodiscard]] glm::vec2 velocity() const noexcept;

    /// Mean ground speed at the natural rate.
    [[nodiscard]] float speed() const noexcept { return glm::length(velocity()) * natural_rate; }
    /// Of the samples; 0 while they are not in memory.
    [[nodiscard]] std::size_t size_in_bytes() const noexcept;
    /// The root at `time`, which is clamped.
    [[nodiscard]] Placement root_at(float time) const noexcept;

    /// The root's step, in its frame at `from`. The times run on over any number of loops, either way.
    [[nodiscard]] Placement root_motion(double from, double to) const noexcept;
};

[[nodiscard]] Transform locator_at(const Locator& locator, float time) noexcept;

/// Bits of `RawClip::stepped_joints`.
enum StepBits : std::uint8_t { step_translation = 1, step_rotation = 2, step_scale = 4 };

/// Every joint's local transform at evenly spaced times, the first at 0 and the last at `duration`.
/// The form in which clips are made and edited; `make_clip` turns it into one that plays.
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

/// Samples that are evenly spread from 0 to a duration.
class FrameSpacing {
public:
    FrameSpacing(float duration, int frame_count) noexcept
        : last_(frame_count - 1), per_second_(last_ / std::max<double>(duration, 1e-30)) {}

    /// `time` is clamped.
    [[nodiscard]] FramePosition at(float time) const noexcept {
        const double position = std::min(std::max(0.0f, time) * per_second_, last_);
        // The nudge puts a time that is on a key, give or take rounding, after that key's step.
        const int frame = static_cast<int>(position + 1e-4);
        return {frame, std::min(frame + 1, static_cast<int>(last_)),
                std::max(static_cast<float>(position - frame), 0.0f)};
    }

private:
    double last_;
    double per_second_;
};

[[nodiscard]] inline FramePosition frame_position(float time, float duration, int frame_count) noexcept {
    return FrameSpacing(duration, frame_count).at(time);
}

/// A clip that plays `raw` once, on the spot. Set its other fields before making a character with it.
/// Throws Error if `raw`'s lists do not fit its counts, or hold a number that is not finite.
[[nodiscard]] Clip make_clip(std::string name, const RawClip& raw);

/// Notes in `clip` what manoeuvres, matching, springs and twist joints need to know of `raw`.
void measure_clip(const Skeleton& skeleton, const BodyMap& body, const RawClip& raw, Clip& clip);

/// A clip's samples again, at 60 a second. Gives the rest pose if they are not in memory.
[[nodiscard]] RawClip to_raw_clip(const Clip& clip, const Skeleton& skeleton);

/// Makes `clip` and `raw` the difference from `reference`'s pose at `time`, with no steps, contacts or travel.
void subtract_pose(const BodyMap& body, const RawClip& reference, float time, Clip& clip, RawClip& raw);

}  // namespace sinew
