#include "analysis/gait/shape_clip.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "analysis/body/geometry.h"
#include "analysis/capture/capture_path.h"
#include "analysis/gait/cycle.h"
#include "analysis/gait/root_motion.h"
#include "analysis/gait/seam.h"
#include "sinew/clip.h"

namespace sinew {

struct Measurement {
    ClipFacts facts;
    Trajectory trajectory;
    std::optional<Gait> gait;
    float gait_share = 0.0f;

    // How its frames are taken from the clip's.
    glm::vec2 whole_range{0.0f};
    bool closes_whole = false;
    std::optional<glm::vec2> stride_range;  ///< Within the whole.
    bool closes_stride = false;

    // The terms that it was taken on.
    bool is_closed = false;  ///< As authored.
    bool loops_whole = false;
    bool may_cut = false;
    bool is_airborne = false;
    bool has_range = false;
    bool expects_gait = false;
    bool needed_cut = false;  ///< Without `may_cut` it would be no gait.
};

namespace {

constexpr float gravity = 9.81f;

/// A clip part-way through being shaped: trimmed and measured, but still in the file's space with its travel.
struct Take {
    const Trajectory& trajectory;
    const std::optional<Gait>& gait;
    ClipFacts facts;
    RawClip raw;
    float lift = 0.0f;
    std::vector<Placement> path;  ///< By frame; empty without a body.
    std::vector<Placement> root_track;
    std::vector<float> rise;  ///< By frame, if it was taken out.
    Contacts contacts;        ///< Empty unless it is capture.
};

RawClip slice(const RawClip& clip, const glm::vec2& range) {
    if (range.x <= 0.0f && range.y >= clip.duration) return clip;
    const long intervals = std::lround((range.y - range.x) / clip.time_of(1));
    return clip.resampled(range.x, range.y, 1 + static_cast<int>(std::max(intervals, range.y > range.x ? 1L : 0L)));
}

glm::vec2 range_of(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints, const MotionSpec& spec) {
    if (!spec.range) {
        auto [first, last] = live_frames(rig, clip);
        if (hints.expects_gait) last = std::min(last, start_of_final_hold(clip));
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

/// Keeps the cleanest stride that is a gait on its own, in `raw` too.
bool cut_cycle(const AnalysedRig& rig, RawClip& raw, Measurement& found) {
    constexpr std::size_t max_tries = 4;
    const std::vector<StrideCut> cycles = find_cycles(rig, found.trajectory);
    for (std::size_t i = 0; i < std::min(cycles.size(), max_tries); ++i) {
        const glm::vec2 range(cycles[i].start, cycles[i].end);
        RawClip stride = slice(raw, range);
        found.closes_stride = measure_seam(rig, stride).lacks_last_frame;
        if (found.closes_stride) append_closing_frame(rig, stride);
        Trajectory trajectory = sample_trajectory(rig, stride);
        found.gait = find_gait(rig, trajectory, false);
        if (!found.gait) continue;
        // Cycles start at every step, so they overlap by half.
        found.gait_share =
            std::min(0.5f * stride.duration * static_cast<float>(cycles.size() + 2) / raw.duration, 1.0f);
        found.stride_range = range;
        found.facts.range = found.facts.range.x + range;
        found.facts.loops = found.facts.is_cut = true;
        found.trajectory = std::move(trajectory);
        raw = std::move(stride);
        return true;
    }
    return false;
}

std::vector<float> lower_if_asked(const AnalysedRig& rig, const MotionSpec& spec, RawClip& raw) {
    if (spec.vertical != true || spec.root_motion == RootMotion::keep || !rig.has_body()) return {};
    return take_out_rise(rig, raw, spec.root_motion == RootMotion::steady);
}

std::optional<bool> loop_asked(const RoleHints& hints, const MotionSpec& spec) {
    return spec.loop ? spec.loop : hints.loop;
}

/// Decides what part of the clip plays, whether it loops and whether it is a gait.
Measurement measure_clip(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints, const MotionSpec& spec) {
    Measurement found;
    ClipFacts& facts = found.facts;
    facts.range = found.whole_range = range_of(rig, clip, hints, spec);
    RawClip raw = slice(clip, facts.range);
    const bool climbs = !lower_if_asked(rig, spec, raw).empty();
    facts.is_pose = is_still(raw);
    Seam seam = measure_seam(rig, raw);
    const std::optional<bool> loop = loop_asked(hints, spec);
    found.expects_gait = hints.expects_gait;
    found.has_range = spec.range.has_value();
    found.is_airborne = hints.is_airborne;
    found.is_closed = seam.is_closed;
    facts.loops = found.loops_whole = loop.value_or(seam.is_closed);
    found.closes_whole = facts.loops && seam.lacks_last_frame;
    if (found.closes_whole) append_closing_frame(rig, raw);

    found.may_cut = hints.wants_cycle && !spec.range && !climbs && loop != false;
    if (rig.has_body()) {
        found.trajectory = sample_trajectory(rig, raw);
    }
    if (rig.has_body() && !hints.is_airborne) {
        if (facts.loops && seam.is_closed) found.gait = find_gait(rig, found.trajectory, found.expects_gait);
        const bool may_cut = found.may_cut && !facts.is_pose;
        if (!found.gait && may_cut && cut_cycle(rig, raw, found)) {
            seam = measure_seam(rig, raw);
        } else if (!seam.is_closed && (facts.loops || (may_cut && seam.is_near))) {
            found.gait = find_gait(rig, found.trajectory, found.expects_gait);
        }
        found.needed_cut = facts.is_cut || (found.gait && !found.loops_whole);
        facts.loops = facts.loops || found.gait;
        if (found.gait && !facts.is_cut) found.gait_share = 1.0f;
    }
    facts.seam = seam.gap;
    facts.seam_joint = seam.joint;
    facts.duration = raw.duration;
    facts.is_gait = found.gait.has_value();
    return found;
}

bool still_holds(const Measurement& earlier, const RoleHints& hints, const MotionSpec& spec) {
    const std::optional<bool> loop = loop_asked(hints, spec);
    if (hints.is_airborne != earlier.is_airborne || (hints.expects_gait && !earlier.expects_gait && !earlier.gait))
        return false;
    if (spec.range || earlier.has_range || spec.vertical == true ||
        loop.value_or(earlier.is_closed) != earlier.loops_whole)
        return false;
    return hints.wants_cycle && loop != false ? earlier.may_cut : !earlier.needed_cut;
}

std::vector<Placement> steady_track(const glm::vec3& velocity, float duration) {
    if (velocity == glm::vec3(0.0f)) return {};
    return {Placement{}, Placement{velocity * duration}};
}

void follow_steadily(const AnalysedRig& rig, const RoleHints& hints, Take& take) {
    const float duration = take.raw.duration;
    glm::vec3 velocity = take.gait ? take.gait->velocity : take.trajectory.travel() / duration;
    take.facts.in_place = take.gait ? take.gait->is_in_place : glm::length(velocity) * duration < 0.2f * rig.leg_length;
    // Feet never give an exact direction, and a walk that is a degree off would drift.
    const float travel_heading = heading_of(take.facts.in_place ? velocity : take.trajectory.travel());
    const float heading = take.gait ? gait_heading(take.trajectory, travel_heading, take.facts.in_place,
                                                   take.facts.is_cut, hints.assumed_velocity)
                                    : 0.0f;
    const float direction = snapped(wrap_angle(heading_of(velocity) - heading), pi / 4.0f, glm::radians(4.0f));
    velocity = glm::length(velocity) * glm::vec3(std::sin(direction), 0.0f, std::cos(direction));
    take.path = steady_path(rig, take.trajectory, heading);
    take.root_track = steady_track(velocity, duration);
}

void follow_fully(const AnalysedRig& rig, const RoleHints& hints, Take& take, bool always) {
    // About a step; but a manoeuvre is entered part of the way in, where its root must still be with its body.
    const float sway_seconds = hints.follows_path ? 0.17f : 0.4f;
    take.path = full_path(rig, take.raw, take.trajectory, always || hints.follows_path, sway_seconds);
    if (hints.follows_path) straighten(take.path);
    const Placement from_start = inverse(take.path.front());
    take.facts.in_place = std::all_of(take.path.begin(), take.path.end(), [&](const Placement& place) {
        return place.position == take.path[0].position && place.heading == take.path[0].heading;
    });
    if (take.facts.in_place) return;
    for (const Placement& place : take.path) take.root_track.push_back(from_start * place);
}

void follow_capture(const AnalysedRig& rig, Take& take) {
    const std::vector<Placement> path = capture_path(rig, take.trajectory);
    take.contacts = capture_contacts(rig, take.trajectory, path);
    take.lift = 0.0f;
    take.facts.in_place = false;
    for (int sample = 0; sample < take.trajectory.size(); sample += take.trajectory.per_frame) {
        take.path.push_back(path[sample]);
        take.root_track.emplace_back(inverse(path[0]) * path[sample]).position.y = 0.0f;
    }
}

/// With no legs to go by, a clip that gets about travels as the whole figure does.
void follow_drift(const AnalysedRig& rig, Take& take) {
    const glm::vec3 drift = drift_of(rig, take.raw);
    if (glm::length(drift) < 0.2f * rig.body.height) return;
    take.facts.in_place = false;
    take.root_track = steady_track(drift / take.raw.duration, take.raw.duration);
    for (int frame = 0; frame < take.raw.frame_count; ++frame)
        take.path.push_back({drift * take.raw.time_of(frame) / take.raw.duration});
}

void find_travel(const AnalysedRig& rig, const RoleHints& hints, const MotionSpec& spec, Take& take) {
    const float duration = take.raw.duration;
    if (rig.has_body()) {
        take.lift = grounding_lift(rig, take.trajectory, take.gait ? std::optional(take.gait->floor) : std::nullopt);
        const bool is_full = spec.root_motion == RootMotion::full && !(take.gait && take.gait->is_in_place);
        if (hints.is_capture) {
            follow_capture(rig, take);
        } else if (duration > 0.0f && (spec.root_motion == RootMotion::steady || (take.gait && !is_full))) {
            follow_steadily(rig, hints, take);
        } else {
            follow_fully(rig, hints, take, is_full);
        }
    } else if (hints.assumed_velocity != glm::vec3(0.0f) && duration > 0.0f) {
        follow_drift(rig, take);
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
    if (slowness > 4.0f && rig.is_humanoid) facts.natural_rate = std::round(10.0f * slowness) / 10.0f;
}

/// Refers to `measurement`, which it replaces if that does not hold.
Take make_take(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints, const MotionSpec& spec,
               std::shared_ptr<const Measurement>& measurement) {
    if (!measurement || !still_holds(*measurement, hints, spec))
        measurement = std::make_shared<Measurement>(measure_clip(rig, clip, hints, spec));
    const Measurement& found = *measurement;
    Take take{found.trajectory, found.gait, found.facts, slice(clip, found.whole_range)};
    take.rise = lower_if_asked(rig, spec, take.raw);
    if (found.closes_whole) append_closing_frame(rig, take.raw);
    if (found.stride_range) take.raw = slice(take.raw, *found.stride_range);
    if (found.stride_range && found.closes_stride) append_closing_frame(rig, take.raw);
    find_travel(rig, hints, spec, take);
    find_steps(rig, hints, spec, take);
    return take;
}

Contacts contacts_of(const AnalysedRig& rig, const Take& take) {
    if (!take.contacts.empty()) return take.contacts;
    return take.gait ? take.gait->contacts : resting_contacts(rig, take.trajectory, -take.lift);
}

void take_out_travel(const AnalysedRig& rig, Take& take) {
    std::optional<std::vector<int>> carriers;
    for (int frame = 0; frame < static_cast<int>(take.path.size()); ++frame) {
        Placement change = inverse(take.path[frame]);
        change.position.y += take.lift;
        if (glm::length(change.position) < 1e-6f && change.heading == 0.0f) continue;
        if (!carriers) carriers = find_carriers(rig, take.raw);
        move_body(rig, *carriers, change, take.raw.pose(frame));
    }
}

}  // namespace

ClipAnalysis analyse_clip(const AnalysedRig& rig, const RawClip& clip, const RoleHints& hints, const MotionSpec& spec,
                          std::shared_ptr<const Measurement> earlier) {
    const Take take = make_take(rig, clip, hints, spec, earlier);
    if (!rig.has_body()) return {take.facts, {}, earlier};
    Posture posture = measure_posture(rig, take.trajectory, contacts_of(rig, take), -take.lift, take.path[0].heading);
    posture.pace = take.facts.speed * take.facts.natural_rate / std::sqrt(gravity * rig.leg_length);
    posture.gait_share = earlier->gait_share;
    return {take.facts, posture, earlier};
}

ShapedClip shape_clip(const AnalysedRig& rig, const Skeleton& staged, const RawClip& clip, const RoleHints& hints,
                      const MotionSpec& spec, std::shared_ptr<const Measurement> earlier) {
    Take take = make_take(rig, clip, hints, spec, earlier);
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
