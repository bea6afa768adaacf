#include "project/queries.h"

#include <algorithm>

#include "analysis/clip_source.h"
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

std::vector<FullWeights> shown_full_weights(const Project& project) {
    std::vector<FullWeights> shown;
    if (project.is_pack()) return shown;
    const std::vector<int>& meshes = project.appearance->source_meshes;
    for (FullWeights full : project.sources->full_weights) {
        full.mesh = static_cast<int>(std::ranges::find(meshes, full.mesh) - meshes.begin());
        if (full.mesh < std::ssize(meshes)) shown.push_back(std::move(full));
    }
    return shown;
}

float frame_rate(const Project& project, int clip) noexcept {
    constexpr float usual = 30.0f;
    if (project.is_pack()) return usual;
    const AnalysedClip& analysed = project.analysis->clips[source_clip(project, clip)];
    const float stated = analysed.source_index < 0 ? 0.0f : project.sources->clips[analysed.source_index].frame_rate;
    const RawClip& raw = *analysed.source->raw;
    return stated > 0.0f                                ? stated
           : raw.frame_count > 2 && raw.duration > 0.0f ? std::max(std::round(1.0f / raw.time_of(1)), 1.0f)
                                                        : usual;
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
