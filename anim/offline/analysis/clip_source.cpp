#include "analysis/clip_source.h"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/retarget/retargeter.h"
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
    const AnalysedRig source = analyse_rig({skeleton, Model{}, clips_on(sources, &skeleton), false});
    const Retargeter retargeter(source, *analysis.rig, analysis.overrides.retarget);
    const std::size_t maps = analysis.retarget_maps.size();
    if (!record_map(analysis, file, source, retargeter)) {
        analysis.problems.push_back(
            {Severity::warning, file,
             "its skeleton shares neither joint names nor a kind of body with the model, so its "
             "clips move nothing; pair the joints under \"retarget\" in a character file"});
    } else if (analysis.retarget_maps.size() > maps) {
        analysis.problems.push_back({Severity::notice, file,
                                     fmt::format("made for another skeleton, so it is retargeted through {}",
                                                 counted(analysis.retarget_maps.back().pairs.size(), "joint"))});
    }
    for (std::size_t i = 0; i < clip_sources.size(); ++i) {
        if (sources.clips[i].own_skeleton.get() != &skeleton) continue;
        clip_sources[i].raw = std::make_shared<const RawClip>(retargeter(sources.clips[i].raw));
        if (const std::optional<RawClip>& all_keys = sources.clips[i].all_keys)
            clip_sources[i].all_keys = std::make_shared<const RawClip>(retargeter(*all_keys));
    }
}

}  // namespace

std::vector<const RawClip*> clips_on(const Sources& sources, const Skeleton* skeleton) {
    std::vector<const RawClip*> clips;
    for (const ImportedClip& clip : sources.clips) {
        if (clip.own_skeleton.get() == skeleton) clips.push_back(&clip.raw);
    }
    return clips;
}

int find_borrowed(std::span<const AnalysedClip> clips, const std::string& name) {
    const auto found = std::ranges::find_if(
        clips, [&name](const AnalysedClip& clip) { return clip.is_borrowed && clip.source->borrowed_name == name; });
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

void measure_source(const Analysis& analysis, AnalysedClip& clip, ClipSource source) {
    ClipAnalysis measured = analyse_clip(*analysis.rig, *source.raw, source.hints, source.measurement);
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
    std::vector<ClipSource> clip_sources(sources.clips.size(), {.hints = {.wants_cycle = true}});
    for (std::size_t i = 0; i < clip_sources.size(); ++i) {
        const ImportedClip& clip = sources.clips[i];
        if (!clip.needs_retargeting()) clip_sources[i].raw = {analysis.sources, &clip.raw};
        if (!clip.needs_retargeting() && clip.all_keys) clip_sources[i].all_keys = {analysis.sources, &*clip.all_keys};
        if (!clip_sources[i].raw) retarget_clips(analysis, *clip.own_skeleton, clip.file.string(), clip_sources);
        analysis.clips.push_back({clip.name, clip.file.string(), static_cast<int>(i), clip.needs_retargeting()});
        measure_source(analysis, analysis.clips.back(), clip_sources[i]);
    }
}

std::vector<int> borrow_clips(Analysis& analysis, const std::shared_ptr<const Sources>& lender,
                              const std::vector<std::string>& names) {
    std::vector<int> indices(names.size(), -1);
    if (!lender || !is_humanoid(analysis.body)) return indices;
    const AnalysedRig source = analyse_rig({lender->skeleton, *lender->model, clips_on(*lender, nullptr)});
    if (!is_humanoid(source.body)) return indices;
    const Retargeter retargeter(source, *analysis.rig, analysis.overrides.retarget);

    for (std::size_t i = 0; i < names.size(); ++i) {
        indices[i] = find_borrowed(analysis.clips, names[i]);
        const auto lent = std::find_if(lender->clips.begin(), lender->clips.end(), [&](const ImportedClip& clip) {
            return clip.name == names[i] && !clip.needs_retargeting();
        });
        if (indices[i] >= 0 || lent == lender->clips.end()) continue;
        record_map(analysis, lent->file.string(), source, retargeter);
        indices[i] =
            append_clip(analysis, {names[i], lent->file.string(), -1, true, true},
                        {std::make_shared<const RawClip>(retargeter(lent->raw)), {}, {}, names[i]}, " (borrowed)");
    }
    return indices;
}

}  // namespace sinew
