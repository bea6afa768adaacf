#include "sinew/project.h"

#include <algorithm>

#include "project/clip_recipe.h"
#include "project/queries.h"
#include "project/source_paths.h"
#include "sinew/names.h"
#include "sources/sources.h"

namespace sinew {

std::string add_default_clip(const Project& project, CharacterFile& authored, std::string_view name) {
    std::string own(name);
    if (project.is_pack() || project.authored.sources.empty()) return clip_index(project, name) >= 0 ? own : "";
    if (!project.analysis->rig->is_humanoid || find_clip(*default_sources(), name) < 0) return {};

    const auto is_free = [&](const std::string& wanted) {
        const ClipSpec* spec = project.resolved.find_clip(wanted);
        if (spec == nullptr) spec = authored.find_clip(wanted);
        if (spec == nullptr) return clip_index(project, wanted) < 0;
        return spec->borrowed && starting_clip(*spec) == name;
    };
    while (!is_free(own)) own += " (borrowed)";
    ClipSpec& spec = authored.edit_clip(own);
    spec.borrowed = true;
    if (own != name) spec.from = name;
    return own;
}

Description retarget_to(const Project& project, Skeleton reshaped, std::shared_ptr<const Model> model,
                        std::span<const std::string> clips) {
    if (project.is_pack()) throw Error("retargeting needs model files: a pack holds only the finished clips");
    const Skeleton& own = project.sources->skeleton;
    reshaped.channel_names = own.channel_names;
    reshaped.rest_channels = own.rest_channels;
    const auto sources = std::make_shared<Sources>(Sources{.model_file = project.sources->model_file,
                                                           .skeleton = std::move(reshaped),
                                                           .model = std::move(model),
                                                           .notes = {UpSource::user}});
    for (const std::string& name : clips) {
        const int clip = clip_index(project, name);
        if (clip < 0) throw Error(unknown_name("clip", name, project.character.clip_names()));
        sources->clips.push_back({.name = name,
                                  .name_in_file = name,
                                  .raw = authored_clip(*project.analysis, source_clip(project, clip)),
                                  .own_skeleton = {project.sources, &own},
                                  .own_notes = project.sources->notes});
    }

    // A character's skeleton is already turned and scaled.
    BodySpec body = describe_body(*project.analysis);
    body.scale = 1.0f;
    body.facing = 0.0f;
    const Analysis analysis = with_roles(analyse_sources(sources, body));
    Description description{analysis.skeleton, sources->model, analysis.body};
    for (int clip = 0; clip < std::ssize(clips); ++clip) {
        PreparedClip prepared = prepare_clip(analysis, clip);
        prepared.clip.samples = make_clip(prepared.clip.name, prepared.raw).samples;
        description.clips.push_back(std::move(prepared.clip));
    }
    return description;
}

}  // namespace sinew
