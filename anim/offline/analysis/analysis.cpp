#include "analysis/analysis.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "analysis/body/find_body.h"
#include "analysis/body/geometry.h"
#include "analysis/clip_source.h"
#include "analysis/gait/root_motion.h"
#include "analysis/manoeuvre_roles.h"
#include "analysis/roles.h"
#include "analysis/secondary/secondary.h"
#include "analysis/weight_fit.h"
#include "anim/platform/parallel.h"
#include "import/text.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew {
namespace {

void notice(Analysis& analysis, std::string message, int clip = -1) {
    Problem problem{Severity::notice, analysis.sources->model_file.string(), std::move(message)};
    if (clip >= 0) {
        problem.file = analysis.clips[clip].file;
        problem.clip = analysis.clips[clip].name;
    }
    analysis.problems.push_back(std::move(problem));
}

/// How many bones share a parent, if that is most of a rig in which no body was found; else 0.
int flat_bones(const AnalysedRig& rig) {
    constexpr int least = 10;
    std::vector<int> children(rig.has_skin.size() + 1);
    for (std::size_t joint = 0; joint < rig.has_skin.size(); ++joint)
        children[rig.skeleton.parents[joint] + 1] += rig.has_skin[joint];
    const int most = std::ranges::max(children);
    const bool has_legs =
        std::ranges::any_of(rig.skeleton.names, [](const std::string& name) { return joint_hint(name).is_leg(); });
    return has_legs && !rig.has_body() && most >= least && 4 * most > 3 * std::ranges::count(rig.has_skin, true) ? most
                                                                                                                 : 0;
}

void stage_rig(Analysis& analysis) {
    const Sources& sources = *analysis.sources;
    BodySpec spec = analysis.overrides.body;
    // An MD2 model has no joints to show its facing, but the format fixes it as +X.
    if (!spec.facing && lower_case(sources.model_file.extension().string()) == ".md2") spec.facing = 90.0f;
    auto rig = std::make_shared<AnalysedRig>(analyse_rig_in(sources, nullptr, spec));
    analysis.model = sources.model;
    analysis.skeleton = rig->skeleton;
    analysis.staging = rig->staging;
    transform_roots(analysis.skeleton, rig->staging, analysis.skeleton.rest);
    for (std::size_t leg = 0; leg < rig->body.legs.size(); ++leg) {
        rig->body.legs[leg].contact_channel = analysis.skeleton.add_channel(fmt::format("contact_{}", leg));
    }
    analysis.body = rig->body;
    analysis.rig = std::move(rig);

    if (const int bones = flat_bones(*analysis.rig); bones > 0) {
        notice(analysis, fmt::format("{} hang side by side from one node, so no limbs can be followed and its clips "
                                     "play as they are; export it with its bones parented to each other",
                                     counted(static_cast<std::size_t>(bones), "bone")));
    }
    const float scale = analysis.staging.scale.x;
    if (scale == 1.0f || analysis.overrides.body.scale) return;
    notice(
        analysis,
        fmt::format("the character is {:.3g} {} tall, so it is scaled by {:.3g} to {:.2f} m; --unit sets its size",
                    analysis.body.height / scale, sources.unit_is_known ? "m" : "units", scale, analysis.body.height));
}

bool is_open(const Analysis& analysis, std::string_view role) {
    return std::none_of(analysis.roles.begin(), analysis.roles.end(),
                        [role](const Role& known) { return known.name == role; });
}

void borrow_roles(Analysis& analysis, const Lender& lender, std::vector<std::string> roles) {
    std::erase_if(roles, [&analysis](const std::string& role) { return !is_open(analysis, role); });
    if (roles.empty() || !lender || !analysis.rig->is_humanoid) return;
    const std::vector<int> clips = borrow_clips(analysis, lender(), roles);
    std::vector<std::string> borrowed;
    for (std::size_t i = 0; i < roles.size(); ++i) {
        if (clips[i] < 0) continue;
        analysis.roles.push_back({roles[i], analysis.clips[clips[i]].name});
        borrowed.push_back(roles[i]);
    }
    if (borrowed.empty()) return;
    notice(analysis, fmt::format("no clip was found for {}, so the default character's {} borrowed", listed(borrowed),
                                 borrowed.size() == 1 ? "is" : "are"));
}

/// The mean of a walk has the feet together and the arms down.
RawClip mean_pose(const Analysis& analysis, int clip) {
    const RawClip walk = prepare_clip(analysis, clip, analysis.clips[clip].source->motion).raw;
    RawClip result(analysis.rig->skeleton, 2, 1.0f);
    const int frames = std::max(walk.frame_count - 1, 1);
    for (int joint = 0; joint < result.joint_count; ++joint) {
        Transform mean = walk.pose(0)[joint];
        for (int frame = 1; frame < frames; ++frame) mean = blend(mean, walk.pose(frame)[joint], 1.0f / (frame + 1.0f));
        result.pose(0)[joint] = result.pose(1)[joint] = mean;
    }
    for (const int frame : {0, 1})
        transform_roots(analysis.skeleton, inverse_uniform(analysis.staging), result.pose(frame));
    return result;
}

/// A flier hovers, and a fish swims on the spot.
RawClip on_the_spot(const Analysis& analysis, int clip) {
    const RawClip moving = prepare_clip(analysis, clip, analysis.clips[clip].source->motion).raw;
    RawClip result(analysis.rig->skeleton, moving.frame_count, moving.duration);
    result.transforms = moving.transforms;
    for (int frame = 0; frame < result.frame_count; ++frame) {
        transform_roots(analysis.skeleton, inverse_uniform(analysis.staging), result.pose(frame));
        std::copy_n(moving.channels(frame).begin(), result.channel_count, result.channels(frame).begin());
    }
    return result;
}

void stand_in_for_idle(Analysis& analysis) {
    if (!is_open(analysis, "idle") || analysis.clips.empty()) return;
    const int walk = analysis.find_clip(analysis.role("walk"));
    const bool is_named = std::ranges::count(analysis.overrides.roles, "idle", &Role::name) > 0;
    if (walk < 0 && !analysis.rig->has_body() && !is_named) {  // It is not a character, so it simply plays.
        const auto rank = [](const AnalysedClip& clip) { return std::pair(clip.facts.is_pose, !clip.facts.loops); };
        analysis.roles.push_back({"idle", std::ranges::min_element(analysis.clips, {}, rank)->name});
        return;
    }
    const bool floats = walk >= 0 && analysis.clips[walk].source->hints.is_airborne;
    RawClip pose = walk < 0 ? RawClip(analysis.rig->skeleton, 2, 1.0f)
                   : floats ? on_the_spot(analysis, walk)
                            : mean_pose(analysis, walk);
    const int idle =
        append_clip(analysis, {"idle", analysis.sources->model_file.string()},
                    {std::make_shared<const RawClip>(std::move(pose)), {.is_airborne = floats}}, " (stand-in)");
    analysis.roles.push_back({"idle", analysis.clips[idle].name});
    notice(analysis,
           "no idle was found, so it " + (floats ? fmt::format("plays \"{}\" on the spot", analysis.clips[walk].name)
                                          : walk < 0 ? "holds its rest pose"
                                                     : "holds the walk's mean pose"));
}

void stand_in_for_gait(Analysis& analysis, const std::string& missing, const std::string& other, std::string_view how) {
    if (!is_open(analysis, missing) || analysis.role(other).empty()) return;
    analysis.roles.push_back({missing, analysis.role(other)});
    notice(analysis, fmt::format("no {} was found, so the {} plays {}", missing, other, how));
}

bool is_capture(const Analysis& analysis, const AnalysedClip& clip) {
    return !is_made_loop(clip.facts) && index_of(analysis.overrides.matched, clip.name) >= 0;
}

/// A clip is first measured as a candidate gait. Its role, or its having none, may ask for something else.
void apply_role_hints(Analysis& analysis) {
    for_each_in_parallel(analysis.clips.size(), [&analysis](std::size_t index) {
        AnalysedClip& clip = analysis.clips[index];
        const auto role = std::ranges::find(analysis.roles, clip.name, &Role::clip);
        ClipSource source = *clip.source;
        source.hints = role != analysis.roles.end() ? hints_for(*role, analysis.rig->leg_length)
                       : is_capture(analysis, clip) ? RoleHints{.loop = false, .is_capture = true}
                                                    : RoleHints{};
        measure_source(analysis, clip, std::move(source));
    });
}

/// The blend from walk to run needs the run to be the faster, which clips from different makers do not promise.
void hurry_slow_run(Analysis& analysis) {
    const int walk = analysis.find_clip(analysis.role("walk"));
    const int run = analysis.find_clip(analysis.role("run"));
    if (walk < 0 || run < 0 || walk == run) return;
    const float walk_speed = analysis.clips[walk].facts.speed * analysis.clips[walk].facts.natural_rate;
    ClipFacts& facts = analysis.clips[run].facts;
    if (!(facts.speed > 0.0f) || facts.speed * facts.natural_rate > 1.15f * walk_speed) return;
    facts.natural_rate = std::round(15.0f * walk_speed / facts.speed) / 10.0f;
    notice(analysis,
           fmt::format("the run is hardly faster than the walk, so it plays {:g} times as fast", facts.natural_rate),
           run);
}

void report_clips(Analysis& analysis) {
    for (int index = 0; index < static_cast<int>(analysis.clips.size()); ++index) {
        const AnalysedClip& clip = analysis.clips[index];
        const ClipFacts& facts = clip.facts;
        if (facts.is_cut) {
            notice(analysis,
                   fmt::format("\"{}\" does not loop, so one stride is cut from it, from {:.2f} to {:.2f} s", clip.name,
                               facts.range.x, facts.range.y),
                   index);
        }
        if (!clip.source->hints.wants_cycle) continue;
        if (!facts.is_gait && facts.in_place) {
            notice(analysis,
                   fmt::format("no steps were found in \"{}\", so its speed is taken to be {:.2f} m/s", clip.name,
                               facts.speed),
                   index);
        }
        if (facts.natural_rate != 1.0f) {
            notice(analysis,
                   fmt::format("a stride of \"{}\" takes {:.1f} s, so it plays {:g} times as fast", clip.name,
                               facts.duration / static_cast<float>(facts.strides), facts.natural_rate),
                   index);
        }
    }
}

/// A character file may give a role to a clip that has yet to be borrowed or made.
std::vector<Role> chosen_roles(const Analysis& analysis, std::vector<Role>& deferred) {
    std::vector<Role> chosen;
    for (const Role& role : analysis.overrides.roles) {
        if (index_of(role_names(), role.name) < 0) throw SpecError({}, unknown_name("role", role.name, role_names()));
        (role.clip.empty() || analysis.find_clip(role.clip) >= 0 ? chosen : deferred).push_back(role);
    }
    return chosen;
}

/// As a share of the height. With no legs to measure it from, a clip's seam holds its travel too.
float seam_of(const Analysis& analysis, const AnalysedClip& clip) {
    const float travel = analysis.rig->has_body() ? 0.0f : glm::length(drift_of(*analysis.rig, *clip.source->raw));
    return (clip.facts.seam - travel) / analysis.body.height;
}

void assign_roles(Analysis& analysis, const Lender& lender) {
    std::vector<RoleCandidate> candidates;
    candidates.reserve(analysis.clips.size());
    const Sources& sources = *analysis.sources;
    // With no mesh, which file gives the skeleton is chance.
    const bool has_model = !sources.model->meshes.empty();
    for (const AnalysedClip& clip : analysis.clips) {
        if (index_of(analysis.overrides.left_out, clip.name) >= 0 || is_capture(analysis, clip)) continue;
        using Rank = RoleCandidate::Rank;
        candidates.push_back({clip.name, clip.facts, clip.source->posture, seam_of(analysis, clip),
                              has_model && clip.file == sources.model_file &&
                                  std::ranges::count(sources.clips, sources.model_file, &ImportedClip::file) > 1,
                              clip.is_derived && clip.source_index >= 0 && analysis.clips[clip.source_index].is_split
                                  ? Rank::cut
                              : clip.is_split                   ? Rank::split
                              : clip.is_retargeted && has_model ? Rank::retargeted
                                                                : Rank::own});
    }
    std::vector<Role> deferred;
    const AnalysedRig& rig = *analysis.rig;
    const BodyKind kind = rig.is_humanoid  ? BodyKind::humanoid
                          : rig.has_body() ? BodyKind::creature
                                           : BodyKind::legless;
    PickedRoles picked = pick_roles(candidates, kind, chosen_roles(analysis, deferred));
    analysis.roles = std::move(picked.roles);
    analysis.role_decisions = std::move(picked.decisions);
    // What a file names must be made, even if some clip would now do as well.
    for (const Role& role : deferred) {
        std::erase_if(analysis.roles, [&role](const Role& known) { return known.name == role.name; });
        std::erase_if(analysis.role_decisions, [&role](const Decision& known) { return known.name == role.name; });
    }

    pick_manoeuvres(analysis);

    const bool has_motion =
        std::any_of(candidates.begin(), candidates.end(), [](const auto& clip) { return !is_frozen(clip); });
    borrow_roles(analysis, lender, has_motion ? std::vector<std::string>{"idle", "walk", "run"} : role_names());
    apply_role_hints(analysis);
    stand_in_for_gait(analysis, "run", "walk", "faster");
    stand_in_for_gait(analysis, "walk", "run", "slower");
    stand_in_for_idle(analysis);

    for (const Role& role : deferred) {
        if (analysis.find_clip(role.clip) < 0)
            throw SpecError({}, unknown_name("clip", role.clip, names_of(analysis.clips)));
        std::erase_if(analysis.roles, [&role](const Role& known) { return known.name == role.name; });
        analysis.roles.push_back(role);
    }
    std::erase_if(analysis.roles, [](const Role& role) { return role.clip.empty(); });
    std::stable_sort(analysis.roles.begin(), analysis.roles.end(), [](const Role& a, const Role& b) {
        return index_of(role_names(), a.name) < index_of(role_names(), b.name);
    });
}

void add_cuts(Analysis& analysis) {
    for (const ClipCut& cut : analysis.overrides.cuts) {
        AnalysedClip& take = analysis.clips[analysis.find_clip(cut.from)];
        take.is_split = take.is_split || !names_a_role(take.name);
        ClipSource source{take.source->raw, first_hints(cut.name)};
        source.all_keys = take.source->all_keys;
        source.motion = cut.motion;
        const int index = append_clip(analysis, {cut.name, take.file, take.source_index, take.is_retargeted},
                                      std::move(source), " (cut)");
        analysis.clips[index].is_derived = true;
    }
}

/// The events that a clip's file gave it, on the clock of the part that plays.
std::vector<ClipEvent> events_within(const Analysis& analysis, const AnalysedClip& clip, const glm::vec2& range) {
    std::vector<ClipEvent> events;
    if (clip.source_index < 0) return events;
    for (const ClipEvent& event : analysis.sources->clips[clip.source_index].events) {
        if (event.time >= range.x && event.time <= range.y)
            events.push_back({event.name, event.time - range.x, event.duration, event.value});
    }
    return events;
}

}  // namespace

int Analysis::find_clip(std::string_view name) const noexcept {
    const auto found =
        std::find_if(clips.begin(), clips.end(), [name](const AnalysedClip& clip) { return clip.name == name; });
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

std::string Analysis::role(std::string_view name) const {
    const auto found =
        std::find_if(roles.begin(), roles.end(), [name](const Role& known) { return known.name == name; });
    return found == roles.end() ? std::string() : found->clip;
}

Analysis analyse_sources(std::shared_ptr<const Sources> sources, const BodySpec& body,
                         const std::vector<JointPairSpec>& retarget) {
    Analysis analysis{.sources = std::move(sources), .overrides = {body, retarget}};
    stage_rig(analysis);
    gather_clips(analysis);
    return analysis;
}

Analysis with_roles(Analysis analysis, std::vector<Role> stated, const Lender& lender, std::vector<ClipCut> cuts,
                    std::vector<std::string> left_out, std::vector<std::string> matched) {
    analysis.overrides.matched = std::move(matched);
    analysis.overrides.left_out = std::move(left_out);
    analysis.overrides.roles = std::move(stated);
    analysis.overrides.cuts = std::move(cuts);
    add_cuts(analysis);
    assign_roles(analysis, lender);
    report_clips(analysis);
    hurry_slow_run(analysis);
    fit_weights(analysis);
    analysis.secondary = find_secondary(analysis);
    return analysis;
}

PreparedClip prepare_clip(const Analysis& analysis, int clip, const MotionSpec& motion) {
    const AnalysedClip& analysed = analysis.clips.at(clip);
    const ReachedKeys keys = reach_keys(analysis, analysed.source_index, *analysed.source, motion);
    ShapedClip shaped =
        shape_clip(*analysis.rig, analysis.skeleton, keys.raw, analysed.source->hints, keys.motion, keys.measurement);
    shaped.facts.range -= keys.start;
    Clip description{.name = analysed.name,
                     .file = analysed.file,
                     .duration = shaped.facts.duration,
                     .loops = shaped.facts.loops,
                     .foot_downs = shaped.facts.foot_downs,
                     .root_track = std::move(shaped.root_track),
                     .events = events_within(analysis, analysed, shaped.facts.range)};
    description.natural_rate = shaped.facts.natural_rate = analysed.facts.natural_rate;
    return {std::move(description), std::move(shaped.raw), std::move(shaped.facts)};
}

RawClip authored_clip(const Analysis& analysis, int clip) {
    return *analysis.clips.at(clip).source->raw;
}

BodySpec describe_body(const Analysis& analysis) {
    BodySpec spec = name_body(analysis.body, analysis.skeleton);
    spec.kind = analysis.overrides.body.kind;
    spec.joints = analysis.overrides.body.joints;
    spec.arm_spacing = analysis.overrides.body.arm_spacing;
    spec.scale = analysis.overrides.body.scale;
    spec.facing = analysis.overrides.body.facing;
    return spec;
}

}  // namespace sinew
