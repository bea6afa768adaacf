#include "analysis/gait/shape_clip.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "analysis/body/geometry.h"
#include "analysis/gait/cycle.h"
#include "analysis/gait/root_motion.h"
#include "analysis/gait/seam.h"
#include "sinew/clip.h"

namespace sinew {
namespace {

constexpr float gravity = 9.81f;

/// A clip part-way through being shaped: trimmed and measured, but still in the file's space with its travel.
struct Take {
    RawClip raw;
    ClipFacts facts;
    Trajectory trajectory;
    std::optional<Gait> gait;
    float gait_share = 0.0f;
    float lift = 0.0f;
    std::vector<Placement> path;  ///< By frame; empty without a body.
    std::vector<Placement> root_track;
    std::vector<float> rise;  ///< By frame, if it was taken out.
};

RawClip slice(const RawClip& clip, const glm::vec2& range) {
    if (range.x <= 0.0f && range.y >= clip.duration) return clip;
    const long intervals = std::lround((range.y - range.x) / clip.time_of(1));
    return clip.resampled(range.x, range.y, 1 + static_cast<int>(std::max(intervals, range.y > range.x ? 1L : 0L)));
}

glm::vec2 range_of(const AnalysedRig& rig, const RawClip& clip, const MotionSpec& spec) {
    if (!spec.range) {
        const auto [first, last] = live_frames(rig, clip);
        return {clip.time_of(first), last == clip.frame_count - 1 ? clip.duration : clip.time_of(last)};
    }
    constexpr float rounding = 0.002f;
    const glm::vec2 range = *spec.range;
    if (!(range.x >= 0.0f && range.x <= range.y && range.y <= clip.duration + rounding)) {
        throw SpecError(spec.origin, fmt::format("the range {:g} to {:g} s is not within the clip, which lasts {:g} s",
                                                 range.x, range.y, clip.duration));
    }
    return glm::min(range, clip.duration);
}

/// Keeps the cleanest stride that is a gait on its own.
bool cut_cycle(const AnalysedRig& rig, Take& take) {
    constexpr std::size_t max_tries = 4;
    const std::vector<StrideCut> cycles = find_cycles(rig, take.trajectory);
    for (std::size_t i = 0; i < std::min(cycles.size(), max_tries); ++i) {
        RawClip stride = slice(take.raw, {cycles[i].start, cycles[i].end});
        if (measure_seam(rig, stride).lacks_last_frame) append_closing_frame(rig, stride);
        Trajectory trajectory = sample_trajectory(rig, stride);
        take.gait = find_gait(rig, trajectory);
        if (!take.gait) continue;
        // Cycles start at every step, so they overlap by half.
        take.gait_share =
            std::min(0.5f * stride.duration * static_cast<float>(cycles.size() + 2) / take.raw.duration, 1.0f);
        take.facts.range = take.facts.range.x + glm::vec2(cycles[i].start, cycles[i].end);
        take.facts.loops = take.facts.is_cut = true;
        take.raw = std::move(stride);
        take.trajectory = std::move(trajectory);
        return true;
    }
    return false;
}

/// Decides what part of the clip plays, whether it loops and whether it is a gait.
Take trim(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints, const MotionSpec& spec) {
    Take take;
    ClipFacts& facts = take.facts;
    facts.range = range_of(rig, clip, spec);
    take.raw = slice(clip, facts.range);
    if (spec.vertical == true && spec.root_motion != RootMotion::keep && rig.has_body())
        take.rise = take_out_rise(rig, take.raw, spec.root_motion == RootMotion::steady);
    facts.is_pose = is_still(take.raw);
    Seam seam = measure_seam(rig, take.raw);
    const std::optional<bool> loop = spec.loop ? spec.loop : hints.loop;
    facts.loops = loop.value_or(seam.is_closed);
    if (facts.loops && seam.lacks_last_frame) append_closing_frame(rig, take.raw);

    if (rig.has_body()) {
        take.trajectory = sample_trajectory(rig, take.raw);
        if (facts.loops && seam.is_closed) take.gait = find_gait(rig, take.trajectory);
        const bool may_cut = hints.wants_cycle && !spec.range && take.rise.empty() && loop != false && !facts.is_pose;
        if (!take.gait && may_cut && cut_cycle(rig, take)) {
            seam = measure_seam(rig, take.raw);
        } else if (!seam.is_closed && (facts.loops || (may_cut && seam.is_near))) {
            take.gait = find_gait(rig, take.trajectory);
        }
        facts.loops = facts.loops || take.gait;
        if (take.gait && !facts.is_cut) take.gait_share = 1.0f;
    }
    facts.seam = seam.gap;
    facts.seam_joint = seam.joint;
    facts.duration = take.raw.duration;
    facts.is_gait = take.gait.has_value();
    return take;
}

std::vector<Placement> steady_track(const glm::vec3& velocity, float duration) {
    if (velocity == glm::vec3(0.0f)) return {};
    return {Placement{}, Placement{velocity * duration}};
}

void follow_steadily(const AnalysedRig& rig, Take& take) {
    const float duration = take.raw.duration;
    glm::vec3 velocity = take.gait ? take.gait->velocity : take.trajectory.travel() / duration;
    take.facts.in_place = take.gait ? take.gait->is_in_place : glm::length(velocity) * duration < 0.2f * rig.leg_length;
    // Feet never give an exact direction, and a walk that is a degree off would drift.
    const float travel_heading = heading_of(take.facts.in_place ? velocity : take.trajectory.travel());
    const float heading =
        take.gait ? gait_heading(take.trajectory, travel_heading, take.facts.in_place, take.facts.is_cut) : 0.0f;
    const float direction = snapped(wrap_angle(heading_of(velocity) - heading), pi / 4.0f, glm::radians(4.0f));
    velocity = glm::length(velocity) * glm::vec3(std::sin(direction), 0.0f, std::cos(direction));
    take.path = steady_path(rig, take.trajectory, heading);
    take.root_track = steady_track(velocity, duration);
}

void follow_fully(const AnalysedRig& rig, Take& take, bool always) {
    take.path = full_path(rig, take.raw, take.trajectory, always);
    const Placement from_start = inverse(take.path.front());
    take.facts.in_place = std::all_of(take.path.begin(), take.path.end(), [&](const Placement& place) {
        return place.position == take.path[0].position && place.heading == take.path[0].heading;
    });
    if (take.facts.in_place) return;
    for (const Placement& place : take.path) take.root_track.push_back(from_start * place);
}

void find_travel(const AnalysedRig& rig, const RoleHints& hints, const MotionSpec& spec, Take& take) {
    const float duration = take.raw.duration;
    if (rig.has_body()) {
        take.lift = grounding_lift(rig, take.trajectory, take.gait ? std::optional(take.gait->floor) : std::nullopt);
        const bool is_full = spec.root_motion == RootMotion::full && !(take.gait && take.gait->is_in_place);
        if (duration > 0.0f && (spec.root_motion == RootMotion::steady || (take.gait && !is_full))) {
            follow_steadily(rig, take);
        } else {
            follow_fully(rig, take, is_full);
        }
    }
    if (take.root_track.empty()) take.root_track = steady_track(hints.assumed_velocity, duration);
    if (spec.speed) {
        if (!(*spec.speed >= 0.0f && *spec.speed < 1e4f))
            throw SpecError(spec.origin, "\"speed\" must be from 0 to 10000");
        const float length = take.root_track.empty() ? 0.0f : glm::length(take.root_track.back().position);
        if (length < 1e-4f) take.root_track = steady_track(*spec.speed * forward_axis, duration);
        for (Placement& place : take.root_track)
            place.position *= length < 1e-4f ? 1.0f : *spec.speed * duration / length;
    }
    if (spec.root_motion == RootMotion::keep && !take.path.empty()) take.path.assign(take.path.size(), take.path[0]);
    if (spec.root_motion == RootMotion::keep || spec.root_motion == RootMotion::in_place) take.root_track.clear();
    if (take.root_track.empty() || !(duration > 0.0f)) return;
    take.facts.speed = glm::length(take.root_track.back().position) / duration;
    take.facts.direction = heading_of(take.root_track.back().position);
}

void add_rise(Take& take) {
    std::vector<float>& rise = take.rise;
    if (rise.size() < 2) return;
    // A loop may have gained a closing frame since.
    if (std::ssize(rise) < take.raw.frame_count) rise.push_back(2.0f * rise.back() - rise[rise.size() - 2]);
    const Clip level{.duration = take.raw.duration, .root_track = std::move(take.root_track)};
    take.root_track.clear();
    for (int frame = 0; frame < take.raw.frame_count; ++frame)
        take.root_track.emplace_back(level.root_at(take.raw.time_of(frame))).position.y = rise[frame];
}

void check_foot_downs(const std::vector<float>& downs, float duration, const Origin& origin) {
    if (downs.size() % 2 != 0) throw SpecError(origin, "foot-downs come in pairs: left, then right");
    int wraps = 0;
    for (std::size_t i = 0; i < downs.size(); ++i) {
        if (!(downs[i] >= 0.0f && downs[i] < duration)) {
            throw SpecError(origin, fmt::format("the foot-down at {:g} s is not within the clip, which lasts {:g} s",
                                                downs[i], duration));
        }
        wraps += downs[(i + 1) % downs.size()] <= downs[i];
    }
    if (wraps > 1) throw SpecError(origin, "foot-downs must be in playing order");
}

void find_steps(const AnalysedRig& rig, const RoleHints& hints, const MotionSpec& spec, Take& take) {
    ClipFacts& facts = take.facts;
    if (spec.foot_downs) {
        check_foot_downs(*spec.foot_downs, facts.duration, spec.origin);
        facts.foot_downs = *spec.foot_downs;
    } else if (take.gait) {
        facts.foot_downs = take.gait->foot_downs;
    } else if (hints.assumed_velocity != glm::vec3(0.0f) && facts.duration > 0.0f) {
        facts.foot_downs = {0.0f, 0.5f * facts.duration};
    }
    facts.strides = static_cast<int>(facts.foot_downs.size() / 2);
    // A landing just before the wrap is the one that the clip starts on.
    const float early = 0.08f * facts.duration / static_cast<float>(std::max(facts.strides, 1));
    const auto first = std::min_element(facts.foot_downs.begin(), facts.foot_downs.end(), [&](float a, float b) {
        return std::fmod(a + early, facts.duration) < std::fmod(b + early, facts.duration);
    });
    facts.starts_left = (first - facts.foot_downs.begin()) % 2 == 0;
    if (!take.gait || facts.strides == 0) return;

    // A leg is a pendulum: a stride takes about 3.7 sqrt(length / gravity) at a walk, and two thirds of that at a run.
    const float natural =
        (duty_factor(take.gait->contacts) < 0.45f ? 2.5f : 3.7f) * std::sqrt(rig.leg_length / gravity);
    const float slowness = facts.duration / static_cast<float>(facts.strides) / natural;
    if (slowness > 4.0f) facts.natural_rate = std::round(10.0f * slowness) / 10.0f;
}

Take measure(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints, const MotionSpec& spec) {
    Take take = trim(rig, clip, hints, spec);
    find_travel(rig, hints, spec, take);
    find_steps(rig, hints, spec, take);
    return take;
}

Contacts contacts_of(const AnalysedRig& rig, const Take& take) {
    return take.gait ? take.gait->contacts : resting_contacts(rig, take.trajectory, -take.lift);
}

void take_out_travel(const AnalysedRig& rig, Take& take) {
    std::optional<std::vector<int>> carriers;
    for (int frame = 0; frame < static_cast<int>(take.path.size()); ++frame) {
        Placement change = inverse(take.path[frame]);
        change.position.y = take.lift;
        if (glm::length(change.position) < 1e-6f && change.heading == 0.0f) continue;
        if (!carriers) carriers = find_carriers(rig, take.raw);
        move_body(rig, *carriers, change, take.raw.pose(frame));
    }
}

}  // namespace

ClipAnalysis analyse_clip(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints) {
    const Take take = measure(rig, clip, hints, {});
    if (!rig.has_body()) return {take.facts};
    Posture posture = measure_posture(rig, take.trajectory, contacts_of(rig, take), -take.lift, take.path[0].heading);
    posture.pace = take.facts.speed * take.facts.natural_rate / std::sqrt(gravity * rig.leg_length);
    posture.gait_share = take.gait_share;
    return {take.facts, posture};
}

ShapedClip shape_clip(const AnalysedRig& rig, const Skeleton& staged, const RawClip& clip, const RoleHints& hints,
                      const MotionSpec& spec) {
    Take take = measure(rig, clip, hints, spec);
    RawClip& raw = take.raw;
    take_out_travel(rig, take);
    for (int frame = 0; frame < raw.frame_count; ++frame) transform_roots(staged, rig.staging, raw.pose(frame));
    const bool ends_elsewhere = spec.root_motion == RootMotion::keep && !take.facts.in_place;
    if (take.facts.loops && !ends_elsewhere) close_seam(raw, take.gait ? raw.duration : 1.0f);
    raw.extend_channels(staged);

    // Feet that the settings make slide must not be locked.
    const bool slides = take.gait && take.root_track.empty() && !ends_elsewhere;
    const bool is_assumed = !take.gait && take.facts.in_place && !take.root_track.empty();
    if (rig.has_body() && !slides && !is_assumed && !hints.is_airborne)
        write_contacts(rig, take.trajectory, contacts_of(rig, take), take.facts.loops, raw);
    if (spec.root_motion != RootMotion::in_place) add_rise(take);
    return {std::move(take.facts), std::move(raw), std::move(take.root_track)};
}

}  // namespace sinew
