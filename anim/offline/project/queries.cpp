#include "project/queries.h"

#include <algorithm>

#include "import/text.h"
#include "project/appearance.h"
#include "project/built_clips.h"
#include "project/source_paths.h"
#include "sources/sources.h"

namespace sinew {

bool is_pack(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".sinew";
}

std::vector<std::filesystem::path> loaded_files(const Project& project) {
    return project.is_pack() ? std::vector<std::filesystem::path>() : project.sources->files;
}

void require_whole(const Project& project) {
    std::string errors;
    for (const Problem& problem : project.problems) {
        if (problem.severity == Severity::error) errors += "\n" + problem.file + ": " + problem.message;
    }
    if (!errors.empty()) throw Error("nothing was written, as not all of the sources loaded:" + errors);
}

std::vector<std::filesystem::path> source_files(const Project& project) {
    if (!project.sources) return {};
    std::vector<std::filesystem::path> files = source_paths(project.resolved, project.path);
    for (const std::filesystem::path& file : project.sources->files) files.push_back(file);
    for (const std::filesystem::path& file : project.sources->dependencies) files.push_back(file);
    for (const auto& [path, prop] : project.appearance->prop_files) {
        files.push_back(path);
        files.insert(files.end(), prop->dependencies.begin(), prop->dependencies.end());
    }
    std::ranges::sort(files);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    return files;
}

int clip_index(const Project& project, std::string_view name) noexcept {
    const std::vector<Clip>& clips = project.character.description().clips;
    const auto found = std::ranges::find(clips, name, &Clip::name);
    return found == clips.end() ? -1 : static_cast<int>(found - clips.begin());
}

RawClip raw_clip(const Project& project, int clip) {
    const Description& description = project.character.description();
    if (project.is_pack()) return to_raw_clip(description.clips[clip], description.skeleton);
    return make_clip(*project.analysis, project.built_clips->skeleton, project.built_clips->clips[clip]->recipe).raw;
}

const ClipFacts* clip_facts(const Project& project, int clip) noexcept {
    return project.sources ? &project.built_clips->clips[clip]->facts : nullptr;
}

int source_clip(const Project& project, int clip) noexcept {
    return project.sources ? project.built_clips->clips[clip]->recipe.source : -1;
}

}  // namespace sinew
