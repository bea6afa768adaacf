#include "build/study/clip_source.h"

#include <algorithm>

#include <fmt/core.h>

#include "build/library/library.h"
#include "build/retarget/retargeter.h"
#include "import/text.h"

namespace sinew {
namespace {

/// Lists the map, unless another file's skeleton gave the same one. False if it pairs nothing.
bool record_map(Study& study, const std::string& file, const StudiedRig& source, const Retargeter& retargeter) {
    RetargetMap map{file, source.skeleton.names, {}, retargeter.scale()};
    for (int joint = 0; joint < study.skeleton.joint_count(); ++joint) {
        const int driver = retargeter.source_of(joint);
        if (driver != no_joint) map.pairs.push_back({study.skeleton.names[joint], source.skeleton.names[driver]});
    }
    if (map.pairs.empty()) return false;
    const bool is_new = std::none_of(study.retarget_maps.begin(), study.retarget_maps.end(),
                                     [&map](const RetargetMap& known) { return known.pairs == map.pairs; });
    if (is_new) study.retarget_maps.push_back(std::move(map));
    return true;
}

void retarget_clips(Study& study, const Skeleton& skeleton, const std::string& file, std::vector<ClipSource>& sources) {
    const Library& library = *study.library;
    const StudiedRig source = study_rig({skeleton, Model{}, clips_on(library, &skeleton), false});
    const Retargeter retargeter(source, *study.rig, study.overrides.retarget);
    const std::size_t maps = study.retarget_maps.size();
    if (!record_map(study, file, source, retargeter)) {
        study.problems.push_back({Severity::warning, file,
                                  "its skeleton shares neither joint names nor a kind of body with the model, so its "
                                  "clips move nothing; pair the joints under \"retarget\" in a character file"});
    } else if (study.retarget_maps.size() > maps) {
        study.problems.push_back({Severity::notice, file,
                                  fmt::format("made for another skeleton, so it is retargeted through {}",
                                              counted(study.retarget_maps.back().pairs.size(), "joint"))});
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (library.clips[i].own_skeleton.get() != &skeleton) continue;
        sources[i].raw = std::make_shared<const RawClip>(retargeter(library.clips[i].raw));
        if (const std::optional<RawClip>& all_keys = library.clips[i].all_keys)
            sources[i].all_keys = std::make_shared<const RawClip>(retargeter(*all_keys));
    }
}

}  // namespace

std::vector<const RawClip*> clips_on(const Library& library, const Skeleton* skeleton) {
    std::vector<const RawClip*> clips;
    for (const LibraryClip& clip : library.clips) {
        if (clip.own_skeleton.get() == skeleton) clips.push_back(&clip.raw);
    }
    return clips;
}

int find_borrowed(std::span<const StudiedClip> clips, const std::string& name) {
    const auto found = std::ranges::find_if(
        clips, [&name](const StudiedClip& clip) { return clip.is_borrowed && clip.source->borrowed_name == name; });
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

void cast_clip(const Study& study, StudiedClip& clip, ClipSource source) {
    ClipAnalysis analysis = analyse_clip(*study.rig, *source.raw, source.casting);
    clip.facts = std::move(analysis.facts);
    source.posture = analysis.posture;
    clip.source = std::make_shared<const ClipSource>(std::move(source));
}

int append_clip(Study& study, StudiedClip clip, ClipSource source, const std::string& suffix) {
    while (study.find_clip(clip.name) >= 0) clip.name += suffix;
    cast_clip(study, clip, std::move(source));
    study.clips.push_back(std::move(clip));
    return static_cast<int>(study.clips.size()) - 1;
}

void gather_clips(Study& study) {
    const Library& library = *study.library;
    std::vector<ClipSource> sources(library.clips.size(), {.casting = {.wants_cycle = true}});
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const LibraryClip& clip = library.clips[i];
        if (!clip.needs_retargeting()) sources[i].raw = {study.library, &clip.raw};
        if (!clip.needs_retargeting() && clip.all_keys) sources[i].all_keys = {study.library, &*clip.all_keys};
        if (!sources[i].raw) retarget_clips(study, *clip.own_skeleton, clip.file.string(), sources);
        study.clips.push_back({clip.name, clip.file.string(), static_cast<int>(i), clip.needs_retargeting()});
        cast_clip(study, study.clips.back(), sources[i]);
    }
}

std::vector<int> borrow_clips(Study& study, const std::shared_ptr<const Library>& lender,
                              const std::vector<std::string>& names) {
    std::vector<int> indices(names.size(), -1);
    if (!lender || !is_humanoid(study.body)) return indices;
    const StudiedRig source = study_rig({lender->skeleton, *lender->model, clips_on(*lender, nullptr)});
    if (!is_humanoid(source.body)) return indices;
    const Retargeter retargeter(source, *study.rig, study.overrides.retarget);

    for (std::size_t i = 0; i < names.size(); ++i) {
        indices[i] = find_borrowed(study.clips, names[i]);
        const auto lent = std::find_if(lender->clips.begin(), lender->clips.end(), [&](const LibraryClip& clip) {
            return clip.name == names[i] && !clip.needs_retargeting();
        });
        if (indices[i] >= 0 || lent == lender->clips.end()) continue;
        record_map(study, lent->file.string(), source, retargeter);
        indices[i] =
            append_clip(study, {names[i], lent->file.string(), -1, true, true},
                        {std::make_shared<const RawClip>(retargeter(lent->raw)), {}, {}, names[i]}, " (borrowed)");
    }
    return indices;
}

}  // namespace sinew
