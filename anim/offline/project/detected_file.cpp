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

/// Set-up may treat what it is told differently from what it found, so only what changes nothing is written.
void write_markers(const Project& project, const BuiltClip& built, CharacterFile& document) {
    const Skeleton& skeleton = project.built_clips->skeleton;
    const ClipStock stock = stock_of(*project.analysis);
    ClipRecipe recipe = built.recipe;
    ClipSpec& spec = recipe.steps.back();
    spec.loop = built.clip.loops;
    spec.foot_downs = built.clip.foot_downs;
    if (built.facts.is_cut) spec.range = built.facts.range;
    if (is_same(make_clip(stock, skeleton, recipe), make_clip(stock, skeleton, built.recipe))) {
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
    return document;
}

}  // namespace sinew
