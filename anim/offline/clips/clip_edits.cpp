#include "clips/clip_edits.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/foot_downs.h"
#include "sinew/limits.h"
#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew {
namespace {

float wrapped(float time, float duration) {
    const float result = time - duration * std::floor(time / duration);
    return result < duration ? result : 0.0f;
}

/// When the foot that lands at `landing` leaves the ground again; `landing` itself if it never does.
float lift_after(const RawClip& raw, int contact_channel, float landing) {
    const int loop = raw.frame_count - 1;
    const int first = frame_position(landing, raw.duration, raw.frame_count).next;
    for (int step = 0; contact_channel >= 0 && step < loop; ++step) {
        const int frame = (first + step) % loop;
        const float now = raw.channels(frame)[contact_channel];
        const float next = raw.channels(frame + 1)[contact_channel];
        if (now >= 0.5f && next < 0.5f) {
            return glm::mix(raw.time_of(frame), raw.time_of(frame + 1), (now - 0.5f) / (now - next));
        }
    }
    return landing;
}

std::vector<float> reversed_steps(std::vector<float> times, float duration) {
    for (float& time : times) time = wrapped(duration - time, duration);
    if (!times.empty()) std::reverse(times.begin() + 1, times.end());
    return times;
}

std::vector<float> reversed_foot_downs(const BodyMap& body, const Clip& clip, const RawClip& raw) {
    std::vector<float> lifts = clip.foot_downs;
    for (std::size_t step = 0; step < lifts.size() && body.legs.size() >= 2; ++step) {
        lifts[step] = lift_after(raw, body.legs[step % 2].contact_channel, lifts[step]);
    }
    lifts = reversed_steps(std::move(lifts), clip.duration);
    return goes_round_once(lifts) ? lifts : reversed_steps(clip.foot_downs, clip.duration);
}

glm::quat rotation_of(const LocatorKeySpec& key) {
    if (!key.look_at) return glm::quat(glm::radians(key.rotation));
    const glm::vec3 ahead = *key.look_at - key.position;
    return turn_by(heading_of(ahead)) * glm::angleAxis(-std::atan2(ahead.y, std::hypot(ahead.x, ahead.z)), left_axis);
}

Locator keyed_locator(const LocatorSpec& spec) {
    Locator locator{spec.name};
    for (const LocatorKeySpec& key : spec.keys) {
        if (!locator.times.empty() && key.time <= locator.times.back()) {
            throw SpecError(key.origin, fmt::format("the keys of locator \"{}\" are not in time order", spec.name));
        }
        locator.times.push_back(key.time);
        locator.keys.push_back({key.position, rotation_of(key)});
    }
    return locator;
}

Locator joint_locator(const LocatorSpec& spec, const Skeleton& skeleton, const RawClip& raw, const Clip& clip) {
    const int joint = joint_named(skeleton, spec.joint, spec.origin);
    Locator locator{spec.name};
    for (int frame = 0; frame < (raw.duration > 0.0f ? raw.frame_count : 1); ++frame) {
        const float time = raw.time_of(frame);
        locator.times.push_back(time);
        locator.keys.push_back(
            decompose(to_affine(clip.root_at(time)) * to_model_space(skeleton, raw.pose(frame))[joint]));
    }
    return locator;
}

float value_at(std::span<const glm::vec2> keys, float time) {
    const auto after = std::ranges::upper_bound(keys, time, {}, [](const glm::vec2& key) { return key.x; });
    if (after == keys.begin()) return keys.front().y;
    if (after == keys.end()) return keys.back().y;
    return glm::mix(after[-1].y, after->y, (time - after[-1].x) / (after->x - after[-1].x));
}

/// Puts samples between the old ones, which stay, until there are enough to carry a curve.
void subdivide(RawClip& raw) {
    constexpr float min_rate = 23.9f;
    const int spans = std::max(raw.frame_count - 1, 1);
    const auto parts = static_cast<int>(std::ceil(min_rate * raw.duration / static_cast<float>(spans)));
    const std::size_t bytes = sizeof(Transform) * raw.joint_count * spans * parts;
    if (parts > 1 && bytes <= limits::decoded_clip_bytes) raw = raw.resampled(0.0f, raw.duration, spans * parts + 1);
}

}  // namespace

void reverse_clip(const BodyMap& body, Clip& clip, RawClip& raw) {
    clip.foot_downs = reversed_foot_downs(body, clip, raw);
    for (int early = 0, late = raw.frame_count - 1; early < late; ++early, --late) {
        std::ranges::swap_ranges(raw.pose(early), raw.pose(late));
        std::ranges::swap_ranges(raw.channels(early), raw.channels(late));
    }

    const Placement from_end = inverse(clip.root_at(clip.duration));
    std::ranges::reverse(clip.root_track);
    for (Placement& root : clip.root_track) root = from_end * root;
    std::ranges::reverse(clip.events);
    for (ClipEvent& event : clip.events) {
        event.time = clip.duration - event.time - event.duration;
        if (event.time >= 0.0f) continue;
        if (!clip.loops) event.duration += event.time;
        event.time = clip.loops ? std::max(event.time + clip.duration, 0.0f) : 0.0f;
    }
    std::ranges::stable_sort(clip.events, {}, &ClipEvent::time);
    for (Locator& locator : clip.locators) {
        std::ranges::reverse(locator.times);
        std::ranges::reverse(locator.keys);
        for (float& time : locator.times) time = clip.duration - time;
        for (Transform& key : locator.keys) key = decompose(to_affine(from_end) * to_affine(key));
    }
}

void add_rest_pose(const Skeleton& skeleton, RawClip& difference) {
    for (int frame = 0; frame < difference.frame_count; ++frame) {
        for (int joint = 0; joint < difference.joint_count; ++joint) {
            const Transform& rest = skeleton.rest[joint];
            Transform& local = difference.pose(frame)[joint];
            local = {rest.translation + local.translation, rest.rotation * local.rotation, rest.scale * local.scale};
        }
        for (int channel = 0; channel < difference.channel_count; ++channel)
            difference.channels(frame)[channel] += skeleton.rest_channels[channel];
    }
}

void set_foot_downs(const ClipSpec& spec, Clip& clip) {
    if (!spec.foot_downs) return;
    clip.foot_downs.clear();
    for (const float time : *spec.foot_downs) {
        clip.foot_downs.push_back(wrapped(time_in_clip(time, clip, spec.origin), clip.duration));
    }
    if (!clip.foot_downs.empty() && !goes_round_once(clip.foot_downs)) {
        throw SpecError(spec.origin, fmt::format("the foot_downs of \"{}\" must be left and right in turn, in "
                                                 "playing order, and as many of each",
                                                 spec.name));
    }
}

void add_event(const EventSpec& spec, Clip& clip) {
    if (spec.name.empty()) throw SpecError(spec.origin, "an event needs a \"name\"");
    if (spec.duration < 0.0f) throw SpecError(spec.origin, "an event's duration cannot be negative");
    const float time = time_in_clip(spec.time, clip, spec.origin);
    clip.events.insert(std::ranges::upper_bound(clip.events, time, {}, &ClipEvent::time),
                       {spec.name, time, spec.duration, spec.value});
}

void add_curve(const CurveSpec& spec, const Skeleton& skeleton, RawClip& raw) {
    if (spec.name.empty() || spec.keys.empty()) throw SpecError(spec.origin, R"(a curve needs a "name" and "keys")");
    if (!std::ranges::is_sorted(spec.keys, {}, [](const glm::vec2& key) { return key.x; })) {
        throw SpecError(spec.origin, fmt::format("the keys of curve \"{}\" are not in time order", spec.name));
    }
    subdivide(raw);
    const int channel = skeleton.find_channel(spec.name);
    for (int frame = 0; frame < raw.frame_count; ++frame) {
        raw.channels(frame)[channel] = value_at(spec.keys, raw.time_of(frame));
    }
    if (!raw.stepped_channels.empty()) raw.stepped_channels[channel] = 0;
}

void add_locator(const LocatorSpec& spec, const Skeleton& skeleton, const RawClip& raw, Clip& clip) {
    if (spec.name.empty() || spec.joint.empty() == spec.keys.empty()) {
        throw SpecError(spec.origin, R"(a locator needs a "name", and either a "joint" or "keys")");
    }
    std::erase_if(clip.locators, [&spec](const Locator& locator) { return locator.name == spec.name; });
    clip.locators.push_back(spec.joint.empty() ? keyed_locator(spec) : joint_locator(spec, skeleton, raw, clip));
}

float time_in_clip(float time, const Clip& clip, const Origin& origin) {
    constexpr float rounding = 5e-3f;
    if (!(time >= 0.0f && time <= clip.duration + rounding)) {
        throw SpecError(origin, fmt::format("{:g} s is outside the clip \"{}\", which lasts {:g} s", time, clip.name,
                                            clip.duration));
    }
    return std::min(time, clip.duration);
}

}  // namespace sinew
