#include "analysis/clip_source.h"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/body/geometry.h"
#include "analysis/body/stance.h"
#include "analysis/capture/survey.h"
#include "analysis/gait/long_take.h"
#include "analysis/retarget/retargeter.h"
#include "analysis/roles.h"
#include "analysis/translation.h"
#include "anim/platform/parallel.h"
#include "import/text.h"
#include "sources/sources.h"

namespace sinew {
namespace {

/// Lists the map, unless another file's skeleton gave the same one. False if it pairs nothing.
bool record_map(Analysis& analysis, const std::string& file, const AnalysedRig& source, const Retargeter& retargeter) {
    RetargetMap map{file, source.skeleton.names, {}, retargeter.scale()};
    for (int joint = 0; joint < analysis.skeleton.joint_count(); ++joint) {
        const int driver = retargeter.source_of(joint);
        if (driver != no_joint) map.pairs.push_back({analysis.skeleton.names[joint], source.skeleton.names[driver]});
    }
    if (map.pairs.empty()) return false;
    const bool is_new = std::none_of(analysis.retarget_maps.begin(), analysis.retarget_maps.end(),
                                     [&map](const RetargetMap& known) { return known.pairs == map.pairs; });
    if (is_new) analysis.retarget_maps.push_back(std::move(map));
    return true;
}

void retarget_clips(Analysis& analysis, const Skeleton& skeleton, const std::string& file,
                    std::vector<ClipSource>& clip_sources) {
    const Sources& sources = *analysis.sources;
    const auto source = std::make_shared<const AnalysedRig>(analyse_rig_in(sources, &skeleton));
    const Retargeter retargeter(*source, *analysis.rig, analysis.overrides.retarget, analysis.overrides.body);
    const std::size_t maps = analysis.retarget_maps.size();
    if (!record_map(analysis, file, *source, retargeter)) {
        analysis.problems.push_back(
            {Severity::warning, file,
             "its skeleton shares neither joint names nor a kind of body with the model, so its "
             "clips move nothing; pair the joints under \"retarget\" in a character file"});
    } else if (analysis.retarget_maps.size() > maps) {
        analysis.problems.push_back({Severity::notice, file,
                                     fmt::format("made for another skeleton, so it is retargeted through {}",
                                                 counted(analysis.retarget_maps.back().pairs.size(), "joint"))});
    }
    for_each_in_parallel(clip_sources.size(), [&](std::size_t i) {
        if (sources.clips[i].own_skeleton.get() != &skeleton) return;
        clip_sources[i].raw = std::make_shared<const RawClip>(retargeter(sources.clips[i].raw));
        clip_sources[i].own_rig = source;
        clip_sources[i].own_raw = {analysis.sources, &sources.clips[i].raw};
        if (const std::optional<RawClip>& all_keys = sources.clips[i].all_keys)
            clip_sources[i].all_keys = std::make_shared<const RawClip>(retargeter(*all_keys));
    });
}

/// Stands up the clips of a file that has the model's skeleton, but walks with another axis up.
void stand_clips_up(Analysis& analysis, const std::filesystem::path& file, std::vector<ClipSource>& clip_sources) {
    const Sources& sources = *analysis.sources;
    const AnalysedRig& rig = *analysis.rig;
    std::vector<const RawClip*> clips;
    std::vector<std::string> names;
    std::vector<Affine> pose;
    for (const ImportedClip& clip : sources.clips) {
        if (clip.file != file) continue;
        if (clip.needs_retargeting() || clip.own_notes.up == UpSource::user) return;
        for (const int frame : {0, clip.raw.frame_count / 2, clip.raw.frame_count - 1}) {
            rig.stage(clip.raw.pose(frame), pose);
            if (unit(rig.pelvis_in(pose) -
                     0.5f * (pose[rig.body.legs[0].ankle].translation() + pose[rig.body.legs[1].ankle].translation()))
                    .y > 0.6f)
                return;
        }
        clips.push_back(&clip.raw);
        names.push_back(clip.name);
    }
    if (clips.empty()) return;
    // Lying down and swimming look the same but for the steps.
    const glm::quat turn = turn_to_walk({sources.skeleton, *sources.model, clips, names}, rig);
    if (turn == no_rotation) return;
    for (std::size_t i = 0; i < clip_sources.size(); ++i) {
        for (auto* raw : {&clip_sources[i].raw, &clip_sources[i].all_keys}) {
            if (sources.clips[i].file != file || !*raw) continue;
            const auto turned = std::make_shared<RawClip>(**raw);
            for (int frame = 0; frame < turned->frame_count; ++frame)
                transform_roots(sources.skeleton, {.rotation = turn}, turned->pose(frame));
            *raw = turned;
        }
    }
    analysis.problems.push_back(
        {Severity::notice, file.string(), "it has another axis up than the model, so its clips are stood up"});
}

/// Adds the parts of a file's one long take, if a gait is among them. Gives their number.
std::size_t add_parts_of(Analysis& analysis, int index, const RawClip& take) {
    const AnalysedClip whole = analysis.clips[index];
    const std::size_t before = analysis.clips.size();
    std::vector<TakePart> parts = split_at_seams(*analysis.rig, take);
    if (parts.empty() && &take != whole.source->raw.get()) parts = {{0, take.frame_count - 1}};
    for (const auto& [first, last] : parts) {
        const auto raw =
            std::make_shared<const RawClip>(take.resampled(take.time_of(first), take.time_of(last), last - first + 1));
        append_clip(
            analysis,
            {fmt::format("{} {}", whole.name, analysis.clips.size() - before + 1), whole.file, -1, whole.is_retargeted},
            {raw, {.wants_cycle = true}}, " (part)");
    }
    const auto is_gait = [](const AnalysedClip& clip) { return clip.facts.is_gait; };
    if (std::ranges::none_of(std::span(analysis.clips).subspan(before), is_gait)) analysis.clips.resize(before);
    return analysis.clips.size() - before;
}

void survey_if_a_take(const Analysis& analysis, AnalysedClip& clip) {
    if (clip.facts.is_pose || is_made_loop(clip.facts)) return;
    std::optional<Survey> survey = survey_take(*analysis.rig, *clip.source->raw, clip.name);
    if (!survey) return;
    const auto source = std::make_shared<ClipSource>(*clip.source);
    source->survey = std::make_shared<const Survey>(std::move(*survey));
    clip.source = source;
}

void split_long_takes(Analysis& analysis) {
    const std::vector<ImportedClip>& imported = analysis.sources->clips;
    for (int index = 0; index < std::ssize(imported) && analysis.rig->has_body(); ++index) {
        const AnalysedClip take = analysis.clips[index];
        if (std::ranges::count(imported, imported[index].file, &ImportedClip::file) > 1) continue;
        const bool is_one_motion = names_a_role(take.name) || take.source->posture.gait_share > 0.8f;
        std::size_t parts = is_one_motion ? 0 : add_parts_of(analysis, index, *take.source->raw);
        const bool is_stale = parts == 0 && !take.facts.is_gait && take.source->all_keys;
        if (is_stale) parts = add_parts_of(analysis, index, *take.source->all_keys);
        if (parts == 0) continue;
        analysis.clips[index].is_split = true;
        analysis.problems.push_back(
            {Severity::notice, take.file,
             fmt::format("{} \"{}\" gives {}", is_stale ? "the whole run of keys of" : "cut at its seams, the take",
                         take.name, counted(parts, "clip")),
             take.name});
    }
}

}  // namespace

AnalysedRig analyse_rig_in(const Sources& sources, const Skeleton* skeleton, const BodySpec& spec) {
    // In name order, so that the order of the files changes nothing.
    std::vector<const ImportedClip*> own;
    for (const ImportedClip& clip : sources.clips) {
        if (clip.own_skeleton.get() == skeleton) own.push_back(&clip);
    }
    std::ranges::sort(own, {}, &ImportedClip::name);
    std::vector<const RawClip*> clips;
    std::vector<std::string> names;
    for (const ImportedClip* clip : own) {
        clips.push_back(&clip->raw);
        names.push_back(clip->name);
    }
    if (skeleton) return analyse_rig({*skeleton, Model{}, clips, names, false, own.front()->own_notes}, spec);
    return analyse_rig({sources.skeleton, *sources.model, clips, names, sources.unit_is_known, sources.notes}, spec);
}

ReachedKeys reach_keys(const Analysis& analysis, int source_index, const ClipSource& source, MotionSpec motion) {
    if (!source.all_keys || !motion.range || (motion.range->x >= 0.0f && motion.range->y <= source.raw->duration))
        return {*source.raw, std::move(motion), 0.0f, source.measurement};
    constexpr float rounding = 0.005f;  // Seconds; the notice that gives the keys' span has two decimals.
    const float start = analysis.sources->clips[source_index].start_in_all_keys;
    const glm::vec2 range = *motion.range + start;
    if (!(range.x >= -rounding && range.x <= range.y && range.y <= source.all_keys->duration + rounding)) {
        throw SpecError(
            motion.origin,
            fmt::format("the range {:g} to {:g} s is not within the clip's keys, which run from {:g} to {:g} s",
                        motion.range->x, motion.range->y, 0.0f - start, source.all_keys->duration - start));
    }
    motion.range = glm::clamp(range, 0.0f, source.all_keys->duration);
    return {*source.all_keys, std::move(motion), start};
}

int find_borrowed(std::span<const AnalysedClip> clips, const std::string& name) {
    const auto found = std::ranges::find_if(
        clips, [&name](const AnalysedClip& clip) { return clip.is_borrowed && clip.source->borrowed_name == name; });
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

void measure_source(const Analysis& analysis, AnalysedClip& clip, ClipSource source) {
    const ReachedKeys keys = reach_keys(analysis, clip.source_index, source, source.motion);
    ClipAnalysis measured = analyse_clip(*analysis.rig, keys.raw, source.hints, keys.motion, keys.measurement);
    source.measurement = std::move(measured.measurement);
    clip.facts = std::move(measured.facts);
    source.posture = measured.posture;
    clip.source = std::make_shared<const ClipSource>(std::move(source));
}

int append_clip(Analysis& analysis, AnalysedClip clip, ClipSource source, const std::string& suffix) {
    while (analysis.find_clip(clip.name) >= 0) clip.name += suffix;
    measure_source(analysis, clip, std::move(source));
    analysis.clips.push_back(std::move(clip));
    return static_cast<int>(analysis.clips.size()) - 1;
}

void gather_clips(Analysis& analysis) {
    const Sources& sources = *analysis.sources;
    std::vector<ClipSource> clip_sources(sources.clips.size());
    for (std::size_t i = 0; i < clip_sources.size(); ++i) {
        const ImportedClip& clip = sources.clips[i];
        if (!clip.needs_retargeting()) clip_sources[i].raw = {analysis.sources, &clip.raw};
        if (!clip.needs_retargeting() && clip.all_keys) clip_sources[i].all_keys = {analysis.sources, &*clip.all_keys};
        if (!clip_sources[i].raw) retarget_clips(analysis, *clip.own_skeleton, clip.file.string(), clip_sources);
    }
    for (const std::filesystem::path& file : sources.files) {
        if (file != sources.model_file && analysis.rig->has_body()) stand_clips_up(analysis, file, clip_sources);
    }
    analysis.clips.resize(clip_sources.size());
    for_each_in_parallel(clip_sources.size(), [&](std::size_t i) {
        const ImportedClip& clip = sources.clips[i];
        for (auto* raw : {&clip_sources[i].raw, &clip_sources[i].all_keys}) {
            if (*raw)
                *raw = with_model_offsets(*analysis.rig, analysis.overrides.body.joints, *raw,
                                          clip.file == sources.model_file);
        }
        AnalysedClip& analysed = analysis.clips[i];
        analysed = {clip.name, clip.file.string(), static_cast<int>(i), clip.needs_retargeting()};
        analysed.is_split = clip.is_split;
        clip_sources[i].hints = first_hints(clip.name);
        measure_source(analysis, analysed, clip_sources[i]);
        survey_if_a_take(analysis, analysed);
    });
    split_long_takes(analysis);
}

std::vector<int> borrow_clips(Analysis& analysis, const std::shared_ptr<const Sources>& lender,
                              const std::vector<std::string>& names) {
    std::vector<int> indices(names.size(), -1);
    if (!lender) return indices;
    const auto source = std::make_shared<const AnalysedRig>(analyse_rig_in(*lender, nullptr));
    const Retargeter retargeter(*source, *analysis.rig, analysis.overrides.retarget, analysis.overrides.body);

    for (std::size_t i = 0; i < names.size(); ++i) {
        indices[i] = find_borrowed(analysis.clips, names[i]);
        const auto lent = std::find_if(lender->clips.begin(), lender->clips.end(), [&](const ImportedClip& clip) {
            return clip.name == names[i] && !clip.needs_retargeting();
        });
        if (indices[i] >= 0 || lent == lender->clips.end()) continue;
        record_map(analysis, lent->file.string(), *source, retargeter);
        indices[i] = append_clip(analysis, {names[i], lent->file.string(), -1, true, true},
                                 {.raw = std::make_shared<const RawClip>(retargeter(lent->raw)),
                                  .borrowed_name = names[i],
                                  .own_rig = source,
                                  .own_raw = {lender, &lent->raw}},
                                 " (borrowed)");
    }
    return indices;
}

}  // namespace sinew
