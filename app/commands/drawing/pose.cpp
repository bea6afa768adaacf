#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "analysis/analysis.h"
#include "app/commands/inputs.h"
#include "project/file/json_tree.h"
#include "project/file/syntax.h"
#include "project/queries.h"
#include "renderer/offscreen.h"
#include "renderer/skinning.h"
#include "sinew/description.h"
#include "sinew/project.h"
#include "sources/sources.h"

namespace sinew::commands {
namespace {

/// A rig with the one clip to pose it by, or with none for its rest pose.
Description description_with(const Sources& sources, const RawClip* raw) {
    Description description{sources.skeleton, sources.model};
    if (raw == nullptr) return description;
    description.clips.push_back(make_clip("pose", *raw));
    return description;
}

/// A pack's clips, and those that a character file makes from others, exist only as they play.
Description as_played(const Project& project, const std::string& name) {
    Description description = project.character.description();
    const int clip = name.empty() ? 0 : named_clip(project, name);
    if (!description.clips.empty()) description.clips = {Clip(description.clips[clip])};
    return description;
}

Description from_project(const Project& project, const std::string& name) {
    if (!project.sources) return as_played(project, name);
    int clip = find_clip(*project.sources, name);
    if (clip >= 0 && !project.sources->clips[clip].needs_retargeting())
        return description_with(*project.sources, &project.sources->clips[clip].raw);
    if (clip < 0 && name.empty()) return description_with(*project.sources, nullptr);
    if (clip < 0) clip = project.analysis->find_clip(name);
    if (clip < 0 || project.analysis->clips[clip].is_derived) return as_played(project, name);
    const RawClip raw = authored_clip(*project.analysis, clip);
    return description_with(*project.sources, &raw);
}

/// Automatic set-up runs only if the clip must be retargeted or borrowed.
Description choose_description(const InputFlags& inputs, const std::string& name) {
    const auto is_project = [](const std::filesystem::path& path) {
        return names_character_file(path) || is_pack(path);
    };
    if (!inputs.paths.empty() && std::none_of(inputs.paths.begin(), inputs.paths.end(), is_project)) {
        const Sources sources =
            load_sources(inputs.paths, {.space = {inputs.up, inputs.unit, inputs.left_handed}, .model = inputs.model});
        const int clip = find_clip(sources, name);
        if (clip < 0 ? name.empty() : !sources.clips[clip].needs_retargeting()) {
            print_problems(sources.problems);
            return description_with(sources, clip < 0 ? nullptr : &sources.clips[clip].raw);
        }
    }
    return from_project(open_inputs(inputs), name);
}

Character held_at(Description description, double time) {
    description.graph = {};
    description.post = {};
    description.post.lock_feet = false;
    for (Clip& clip : description.clips) {
        clip.loops = false;
        const float share =
            clip.duration > 0.0f ? static_cast<float>(std::clamp(time / clip.duration, 0.0, 1.0)) : 0.0f;
        NodeSpec node{.settings = ClipNodeSpec{.clip = clip.name, .time = InputSpec{.value = share}}};
        // A difference clip is no pose by itself, so it is added to the rest pose.
        if (clip.is_additive())
            node = {.settings = OverlayNodeSpec{.is_additive = true},
                    .children = {{.settings = EmptyNodeSpec{}}, node}};
        description.graph.layers.push_back({.name = "pose", .root = std::move(node)});
    }
    return make_character(std::move(description));
}

std::string to_json(const glm::vec3& point) {
    // Adding zero turns -0 into 0.
    return fmt::format("[{}, {}, {}]", point.x + 0.0f, point.y + 0.0f, point.z + 0.0f);
}

}  // namespace

int pose(const InputFlags& inputs, const PoseFlags& flags) {
    const Character character = held_at(choose_description(inputs, flags.clip), flags.time);
    const Description& description = character.description();
    Instance instance(character);
    Workspace workspace(character);
    instance.update(0.0);
    instance.evaluate(workspace);

    Figure figure{description.model,
                  {instance.palette().begin(), instance.palette().end()},
                  {instance.channels().begin(), instance.channels().end()}};
    if (!description.clips.empty())
        figure.world_from_model = to_affine(description.clips.front().root_at(static_cast<float>(flags.time)));

    std::string text = "{\"joints\": {";
    const char* separator = "";
    for (int joint = 0; joint < description.skeleton.joint_count(); ++joint) {
        if (description.skeleton.hidden[joint]) continue;
        const Affine world = figure.world_from_model * workspace.model_from_joint(JointId{joint});
        text += fmt::format("{}\n  {}: {}", std::exchange(separator, ","), in_quotes(description.skeleton.names[joint]),
                            to_json(world.translation()));
    }
    text += "\n}";
    if (flags.vertices) {
        text += ", \"vertices\": [";
        separator = "";
        const bool on_gpu = flags.gpu && !description.model->meshes.empty();
        for (const SkinnedVertex& vertex :
             on_gpu ? OffscreenRenderer().renderer.skin_on_gpu(figure) : skin_vertices(figure)) {
            text += fmt::format("{}\n  {}", std::exchange(separator, ","), to_json(vertex.position));
        }
        text += "\n]";
    }
    std::puts((text + "}").c_str());
    return 0;
}

}  // namespace sinew::commands
