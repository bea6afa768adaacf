#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "app/commands/inputs.h"
#include "app/commands/progress_line.h"
#include "import/text.h"
#include "project/bake.h"
#include "project/file/json_tree.h"
#include "sinew/description.h"

namespace sinew::commands {
namespace {

std::size_t visible_joints(const Skeleton& skeleton) {
    return std::count(skeleton.hidden.begin(), skeleton.hidden.end(), false);
}

std::size_t vertex_count(const Model& model) {
    std::size_t count = 0;
    for (const Mesh& mesh : model.meshes) count += mesh.vertices.size();
    return count;
}

std::string file_name(const Clip& clip) {
    return std::filesystem::path(clip.file).filename().string();
}

/// Each foot's ankle, then its toes.
std::vector<std::vector<std::string>> foot_names(const Description& description) {
    std::vector<std::vector<std::string>> feet;
    for (const Leg& leg : description.body.legs) {
        if (leg.ankle == no_joint) continue;
        std::vector<std::string>& foot = feet.emplace_back(1, description.skeleton.names[leg.ankle]);
        for (const int toe : leg.toes) {
            if (!description.skeleton.hidden[toe]) foot.push_back(description.skeleton.names[toe]);
        }
    }
    return feet;
}

/// The main three even if they are unfilled, then the others that are filled.
std::vector<RoleSpec> listed_roles(const CharacterFile& document) {
    std::vector<RoleSpec> roles;
    for (const char* name : {"idle", "walk", "run"}) roles.push_back({name, document.role(name)});
    for (const RoleSpec& role : document.roles) {
        if (!role.clip.empty() && std::ranges::count(roles, role) == 0) roles.push_back(role);
    }
    return roles;
}

Json describe_clip(const Clip& clip, std::size_t bytes) {
    Json steps = Json::array();
    for (const float time : clip.foot_downs) steps.items.push_back(Json::number(time));
    return Json::object()
        .add("name", Json::string(clip.name))
        .add("file", Json::string(file_name(clip)))
        .add("duration", Json::number(clip.duration))
        .add("speed", Json::number(clip.speed()))
        .add("bytes", Json::number(static_cast<int>(bytes)))
        .add("loop", Json::boolean(clip.loops))
        .add("foot_downs", std::move(steps));
}

void print_info_as_json(const Project& project, std::span<const std::size_t> sizes) {
    const Description& description = project.character.description();
    Json clips = Json::array();
    for (std::size_t clip = 0; clip < sizes.size(); ++clip)
        clips.items.push_back(describe_clip(description.clips[clip], sizes[clip]));
    Json roles = Json::object();
    for (const RoleSpec& role : listed_roles(project.resolved)) {
        roles.add(role.name, role.clip.empty() ? Json() : Json::string(role.clip));
    }
    Json feet = Json::array();
    for (const std::vector<std::string>& foot : foot_names(description)) {
        Json& joints = feet.items.emplace_back(Json::array());
        for (const std::string& joint : foot) joints.items.push_back(Json::string(joint));
    }
    Json decisions = Json::array();
    for (const Decision& decision : project.decisions) {
        decisions.items.push_back(
            Json::object()
                .add("name", Json::string(decision.name))
                .add("choice", Json::string(decision.choice))
                .add("confidence", Json::number(std::round(100.0f * decision.confidence) / 100.0f))
                .add("runner_up", decision.runner_up.empty() ? Json() : Json::string(decision.runner_up)));
    }
    fmt::print("{}",
               format_json(Json::object()
                               .add("joints", Json::number(static_cast<int>(visible_joints(description.skeleton))))
                               .add("vertices", Json::number(static_cast<int>(vertex_count(*description.model))))
                               .add("height", Json::number(description.body.height))
                               .add("clips", std::move(clips))
                               .add("roles", std::move(roles))
                               .add("feet", std::move(feet))
                               .add("decisions", std::move(decisions))));
}

void print_clips(const Project& project, std::span<const std::size_t> sizes) {
    const std::span<const Clip> clips = project.character.description().clips;
    std::size_t width = 4;
    for (const Clip& clip : clips) width = std::max(width, clip.name.size());
    fmt::print("\n{:{}}  seconds    m/s  plays  steps  packed kB  file\n", "clip", width);
    for (std::size_t index = 0; index < clips.size(); ++index) {
        const Clip& clip = clips[index];
        const char* plays = clip.is_additive() ? "added" : clip.loops ? "loop" : "once";
        const bool is_estimate = project.sources && clip.duration > longest_measured_clip;
        const std::string size =
            fmt::format("{}{:.1f}", is_estimate ? "~" : "", static_cast<double>(sizes[index]) / 1000.0);
        fmt::print("{:{}}  {:7.2f}  {:5.2f}  {:5}  {:5}  {:>9}  {}\n", clip.name, width, clip.duration, clip.speed(),
                   plays, clip.foot_downs.size(), size, file_name(clip));
    }
}

void print_decisions(std::span<const Decision> decisions) {
    if (decisions.empty()) return;
    std::size_t width = 6;
    for (const Decision& decision : decisions) width = std::max(width, decision.choice.size());
    fmt::print("\n{:10}{:{}}  sure  runner-up\n", "decision", "choice", width);
    for (const Decision& decision : decisions) {
        fmt::print("{:10}{:{}}  {:3.0f}%{}{}\n", decision.name, decision.choice, width, 100.0f * decision.confidence,
                   decision.runner_up.empty() ? "" : "  ", decision.runner_up);
    }
}

void print_info_as_text(const Project& project, std::span<const std::size_t> sizes) {
    const Description& description = project.character.description();
    fmt::print("{}, {} in {}, {}; {} tall\n", counted(visible_joints(description.skeleton), "joint"),
               counted(vertex_count(*description.model), "vertex", "vertices"),
               counted(description.model->meshes.size(), "mesh", "meshes"), counted(description.clips.size(), "clip"),
               length_text(description.body.height));
    if (!description.clips.empty()) print_clips(project, sizes);
    fmt::print("\n{:20}clip\n", "role");
    for (const RoleSpec& role : listed_roles(project.resolved)) {
        fmt::print("{:20}{}\n", role.name, role.clip.empty() ? "(none)" : role.clip);
    }
    const char* gap = "\n";
    for (const std::vector<std::string>& foot : foot_names(description))
        fmt::print("{}foot: {}\n", std::exchange(gap, ""), listed(foot));
    print_decisions(project.decisions);
}

std::vector<std::size_t> clip_sizes(const Project& project) {
    ProgressLine line("Measuring clips");
    return packed_clip_sizes(project, [&line](float done, const std::string&) { line.show(done); });
}

}  // namespace

int info(const InputFlags& inputs, bool json) {
    const Project project = open_inputs(inputs);
    (json ? print_info_as_json : print_info_as_text)(project, clip_sizes(project));
    return 0;
}

}  // namespace sinew::commands
