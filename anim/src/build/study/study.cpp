#include "build/study/study.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "build/body/find_body.h"
#include "build/body/geometry.h"
#include "build/library/library.h"
#include "build/study/clip_source.h"
#include "build/study/roles.h"
#include "data/names.h"
#include "import/text.h"

namespace sinew {
namespace {

void notice(Study& study, std::string message, int clip = -1) {
    Problem problem{Severity::notice, study.library->model_file.string(), std::move(message)};
    if (clip >= 0) {
        problem.file = study.clips[clip].file;
        problem.clip = study.clips[clip].name;
    }
    study.problems.push_back(std::move(problem));
}

void stage_rig(Study& study) {
    const Library& library = *study.library;
    const std::vector<const RawClip*> clips = clips_on(library, nullptr);
    BodySpec spec = study.overrides.body;
    // An MD2 model has no joints to show its facing, but the format fixes it as +X.
    if (!spec.facing && lower_case(library.model_file.extension().string()) == ".md2") spec.facing = 90.0f;
    auto rig =
        std::make_shared<StudiedRig>(study_rig({library.skeleton, *library.model, clips, library.unit_is_known}, spec));
    study.skeleton = rig->skeleton;
    study.staging = rig->staging;
    transform_roots(study.skeleton, rig->staging, study.skeleton.rest);
    for (std::size_t leg = 0; leg < rig->body.legs.size(); ++leg) {
        rig->body.legs[leg].contact_channel = study.skeleton.add_channel(fmt::format("contact_{}", leg));
    }
    study.body = rig->body;
    study.rig = std::move(rig);

    const float scale = study.staging.scale.x;
    if (scale == 1.0f || study.overrides.body.scale) return;
    notice(study,
           fmt::format("the character is {:.3g} {} tall, so it is scaled by {:.3g} to {:.2f} m; --unit sets its size",
                       study.body.height / scale, library.unit_is_known ? "m" : "units", scale, study.body.height));
}

bool is_open(const Study& study, std::string_view role) {
    return std::none_of(study.roles.begin(), study.roles.end(),
                        [role](const Role& known) { return known.name == role; });
}

void borrow_roles(Study& study, const Lender& lender, std::vector<std::string> roles) {
    std::erase_if(roles, [&study](const std::string& role) { return !is_open(study, role); });
    if (roles.empty() || !lender || !is_humanoid(study.body)) return;
    const std::vector<int> clips = borrow_clips(study, lender(), roles);
    std::vector<std::string> borrowed;
    for (std::size_t i = 0; i < roles.size(); ++i) {
        if (clips[i] < 0) continue;
        study.roles.push_back({roles[i], study.clips[clips[i]].name});
        borrowed.push_back(roles[i]);
    }
    if (borrowed.empty()) return;
    notice(study, fmt::format("no clip was found for {}, so the default character's {} borrowed", listed(borrowed),
                              borrowed.size() == 1 ? "is" : "are"));
}

/// The mean of a walk has the feet together and the arms down.
RawClip mean_pose(const Study& study, int clip) {
    const RawClip walk = prepare_clip(study, clip).raw;
    RawClip result(study.rig->skeleton, 2, 1.0f);
    const int frames = std::max(walk.frame_count - 1, 1);
    for (int joint = 0; joint < result.joint_count; ++joint) {
        Transform mean = walk.pose(0)[joint];
        for (int frame = 1; frame < frames; ++frame) mean = blend(mean, walk.pose(frame)[joint], 1.0f / (frame + 1.0f));
        result.pose(0)[joint] = result.pose(1)[joint] = mean;
    }
    for (const int frame : {0, 1}) transform_roots(study.skeleton, inverse_uniform(study.staging), result.pose(frame));
    return result;
}

void stand_in_for_idle(Study& study) {
    if (!is_open(study, "idle") || study.clips.empty()) return;
    const int walk = study.find_clip(study.role("walk"));
    if (walk < 0 && !study.rig->has_body()) {  // It is not a character, so it simply plays.
        const auto moves = [](const StudiedClip& clip) { return !clip.facts.is_pose; };
        const auto first = std::find_if(study.clips.begin(), study.clips.end(), moves);
        study.roles.push_back({"idle", (first == study.clips.end() ? study.clips[0] : *first).name});
        return;
    }
    RawClip pose = walk < 0 ? RawClip(study.rig->skeleton, 2, 1.0f) : mean_pose(study, walk);
    const int idle = append_clip(study, {"idle", study.library->model_file.string()},
                                 {std::make_shared<const RawClip>(std::move(pose))}, " (stand-in)");
    study.roles.push_back({"idle", study.clips[idle].name});
    notice(study,
           fmt::format("no idle was found, so it holds {}", walk < 0 ? "its rest pose" : "the walk's mean pose"));
}

void stand_in_for_gait(Study& study, const std::string& missing, const std::string& other, std::string_view how) {
    if (!is_open(study, missing) || study.role(other).empty()) return;
    study.roles.push_back({missing, study.role(other)});
    notice(study, fmt::format("no {} was found, so the {} plays {}", missing, other, how));
}

/// Analyses each clip again if its role, or its having none, asks for something else than was assumed.
void cast_clips(Study& study) {
    for (int index = 0; index < static_cast<int>(study.clips.size()); ++index) {
        StudiedClip& clip = study.clips[index];
        const auto role =
            std::find_if(study.roles.begin(), study.roles.end(), [&](const Role& r) { return r.clip == clip.name; });
        ClipSource source = *clip.source;
        source.casting = role == study.roles.end() ? Casting{} : casting_for(role->name, study.rig->leg_length);

        const bool is_settled = source.casting.wants_cycle
                                    ? clip.facts.is_gait
                                    : !clip.facts.is_cut &&
                                          clip.facts.loops == source.casting.loop.value_or(clip.facts.loops) &&
                                          !clip.facts.is_gait;
        if (is_settled) {
            clip.source = std::make_shared<const ClipSource>(std::move(source));
        } else {
            cast_clip(study, clip, std::move(source));
        }
    }
}

/// The blend from walk to run needs the run to be the faster, which clips from different makers do not promise.
void hurry_slow_run(Study& study) {
    const int walk = study.find_clip(study.role("walk"));
    const int run = study.find_clip(study.role("run"));
    if (walk < 0 || run < 0 || walk == run) return;
    const float walk_speed = study.clips[walk].facts.speed * study.clips[walk].facts.natural_rate;
    ClipFacts& facts = study.clips[run].facts;
    if (!(facts.speed > 0.0f) || facts.speed * facts.natural_rate > 1.15f * walk_speed) return;
    facts.natural_rate = std::round(15.0f * walk_speed / facts.speed) / 10.0f;
    notice(study,
           fmt::format("the run is hardly faster than the walk, so it plays {:g} times as fast", facts.natural_rate),
           run);
}

void report_clips(Study& study) {
    for (int index = 0; index < static_cast<int>(study.clips.size()); ++index) {
        const StudiedClip& clip = study.clips[index];
        const ClipFacts& facts = clip.facts;
        if (facts.is_cut) {
            notice(study,
                   fmt::format("\"{}\" does not loop, so one stride is cut from it, from {:.2f} to {:.2f} s", clip.name,
                               facts.range.x, facts.range.y),
                   index);
        }
        if (!clip.source->casting.wants_cycle) continue;
        if (!facts.is_gait && facts.in_place) {
            notice(study,
                   fmt::format("no steps were found in \"{}\", so its speed is taken to be {:.2f} m/s", clip.name,
                               facts.speed),
                   index);
        }
        if (facts.natural_rate != 1.0f) {
            notice(study,
                   fmt::format("a stride of \"{}\" takes {:.1f} s, so it plays {:g} times as fast", clip.name,
                               facts.duration / static_cast<float>(facts.strides), facts.natural_rate),
                   index);
        }
    }
}

/// A character file that was written with borrowed clips names them as roles, before they have been borrowed.
std::vector<Role> chosen_roles(const Study& study, std::vector<Role>& deferred) {
    std::vector<Role> chosen;
    for (const Role& role : study.overrides.roles) {
        if (index_of(role_names(), role.name) < 0) throw SpecError({}, unknown_name("role", role.name, role_names()));
        (role.clip.empty() || study.find_clip(role.clip) >= 0 ? chosen : deferred).push_back(role);
    }
    return chosen;
}

void assign_roles(Study& study, const Lender& lender) {
    std::vector<RoleCandidate> candidates;
    candidates.reserve(study.clips.size());
    for (const StudiedClip& clip : study.clips) candidates.push_back({clip.name, clip.facts, clip.source->posture});
    std::vector<Role> deferred;
    study.roles = pick_roles(candidates, study.rig->has_body(), chosen_roles(study, deferred));

    const bool has_motion =
        std::any_of(candidates.begin(), candidates.end(), [](const auto& clip) { return !is_frozen(clip); });
    borrow_roles(study, lender, has_motion ? std::vector<std::string>{"idle", "walk", "run"} : role_names());
    cast_clips(study);
    stand_in_for_gait(study, "run", "walk", "faster");
    stand_in_for_gait(study, "walk", "run", "slower");
    stand_in_for_idle(study);

    for (const Role& role : deferred) {
        if (study.find_clip(role.clip) < 0) throw SpecError({}, unknown_name("clip", role.clip, names_of(study.clips)));
        std::erase_if(study.roles, [&role](const Role& known) { return known.name == role.name; });
        study.roles.push_back(role);
    }
    std::erase_if(study.roles, [](const Role& role) { return role.clip.empty(); });
    std::stable_sort(study.roles.begin(), study.roles.end(), [](const Role& a, const Role& b) {
        return index_of(role_names(), a.name) < index_of(role_names(), b.name);
    });
}

/// A range that leaves the take reaches the keys outside it.
ShapedClip shape_source(const Study& study, const StudiedClip& clip, MotionSpec motion) {
    const ClipSource& source = *clip.source;
    if (!source.all_keys || !motion.range || (motion.range->x >= 0.0f && motion.range->y <= source.raw->duration))
        return shape_clip(*study.rig, study.skeleton, *source.raw, source.casting, motion);

    constexpr float rounding = 0.005f;  // Seconds; the notice that gives the keys' span has two decimals.
    const float start = study.library->clips[clip.library_index].start_in_all_keys;
    const glm::vec2 range = *motion.range + start;
    if (!(range.x >= -rounding && range.x <= range.y && range.y <= source.all_keys->duration + rounding)) {
        throw SpecError(
            motion.origin,
            fmt::format("the range {:g} to {:g} s is not within the clip's keys, which run from {:g} to {:g} s",
                        motion.range->x, motion.range->y, 0.0f - start, source.all_keys->duration - start));
    }
    motion.range = glm::clamp(range, 0.0f, source.all_keys->duration);
    ShapedClip shaped = shape_clip(*study.rig, study.skeleton, *source.all_keys, source.casting, motion);
    shaped.facts.range -= start;
    return shaped;
}

/// The events that a clip's file gave it, on the clock of the part that plays.
std::vector<ClipEvent> events_within(const Study& study, const StudiedClip& clip, const glm::vec2& range) {
    std::vector<ClipEvent> events;
    if (clip.library_index < 0) return events;
    for (const ClipEvent& event : study.library->clips[clip.library_index].events) {
        if (event.time >= range.x && event.time <= range.y) events.push_back({event.name, event.time - range.x});
    }
    return events;
}

}  // namespace

int Study::find_clip(std::string_view name) const noexcept {
    const auto found =
        std::find_if(clips.begin(), clips.end(), [name](const StudiedClip& clip) { return clip.name == name; });
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

std::string Study::role(std::string_view name) const {
    const auto found =
        std::find_if(roles.begin(), roles.end(), [name](const Role& known) { return known.name == name; });
    return found == roles.end() ? std::string() : found->clip;
}

Study study_library(std::shared_ptr<const Library> library, const StudyOverrides& overrides, const Lender& lender) {
    Study study{.library = std::move(library), .overrides = overrides};
    stage_rig(study);
    gather_clips(study);
    assign_roles(study, lender);
    report_clips(study);
    hurry_slow_run(study);
    return study;
}

PreparedClip prepare_clip(const Study& study, int clip, const MotionSpec& motion) {
    const StudiedClip& studied = study.clips.at(clip);
    ShapedClip shaped = shape_source(study, studied, motion);
    Clip description{.name = studied.name,
                     .file = studied.file,
                     .duration = shaped.facts.duration,
                     .loops = shaped.facts.loops,
                     .foot_downs = shaped.facts.foot_downs,
                     .root_track = std::move(shaped.root_track),
                     .events = events_within(study, studied, shaped.facts.range)};
    shaped.facts.natural_rate = studied.facts.natural_rate;
    return {std::move(description), std::move(shaped.raw), std::move(shaped.facts)};
}

RawClip authored_clip(const Study& study, int clip) {
    return *study.clips.at(clip).source->raw;
}

BodySpec describe_body(const Study& study) {
    BodySpec spec = name_body(study.body, study.skeleton);
    spec.scale = study.overrides.body.scale;
    spec.facing = study.overrides.body.facing;
    return spec;
}

}  // namespace sinew
