#include "project/detected_file.h"

#include <algorithm>

#include "project/built_clips.h"
#include "project/source_paths.h"

namespace sinew {
namespace {

bool is_same(const PreparedClip& a, const PreparedClip& b) {
    const auto same_transform = [](const Transform& x, const Transform& y) {
        return x.translation == y.translation && x.rotation == y.rotation && x.scale == y.scale;
    };
    return a.clip.duration == b.clip.duration && a.clip.velocity() == b.clip.velocity() &&
           a.clip.foot_downs == b.clip.foot_downs && a.raw.channel_values == b.raw.channel_values &&
           std::ranges::equal(a.raw.transforms, b.raw.transforms, same_transform);
}

/// The speed of a gait with no steps is guessed from its role, and once it is written as both roles, which of them
/// it only stands in for is lost.
void pin_guessed_speed(const Analysis& analysis, CharacterFile& document) {
    const int index = analysis.find_clip(analysis.role("walk"));
    if (index < 0 || analysis.role("run") != analysis.role("walk")) return;
    const AnalysedClip& clip = analysis.clips[index];
    if (clip.facts.is_gait || !clip.facts.in_place) return;
    std::optional<float>& speed = document.edit_clip(clip.name).speed;
    speed = speed.value_or(clip.facts.speed);
}

/// Set-up may treat what it is told differently from what it found, so only what changes nothing is written.
void write_markers(const Project& project, const BuiltClip& built, CharacterFile& document) {
    const Skeleton& skeleton = project.built_clips->skeleton;
    ClipRecipe recipe = built.recipe;
    ClipSpec& spec = recipe.steps.back();
    spec.loop = built.clip.loops;
    spec.foot_downs = built.clip.foot_downs;
    if (built.facts.is_cut) spec.range = built.facts.range;
    if (is_same(make_clip(*project.analysis, skeleton, recipe), make_clip(*project.analysis, skeleton, built.recipe))) {
        document.edit_clip(spec.name) = spec;
    }
}

}  // namespace

CharacterFile detected_file(const Project& project) {
    CharacterFile document = project.resolved;
    if (!project.sources) return document;
    pin_sources(project, document);
    if (document.body == BodySpec()) document.body = describe_body(*project.analysis);
    for (const auto& built : project.built_clips->clips) {
        const bool has_role = std::ranges::count(document.roles, built->clip.name, &RoleSpec::clip) > 0;
        if (has_role && !built->clip.foot_downs.empty()) write_markers(project, *built, document);
    }
    if (project.authored.role("walk").empty() || project.authored.role("run").empty())
        pin_guessed_speed(*project.analysis, document);
    return document;
}

}  // namespace sinew
