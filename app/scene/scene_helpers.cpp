#include "app/scene/scene_helpers.h"

#include <algorithm>

#include <fmt/core.h>

#include "sinew/description.h"
#include "sinew/names.h"

namespace sinew {
namespace {

std::string or_refusal(std::string clip, const Project& project, std::string_view name) {
    if (!clip.empty()) return clip;
    throw Error(fmt::format("it needs a clip for \"{}\", and {}", name,
                            !project.is_pack()
                                ? "only a humanoid, with two legs that have knees, can borrow the default character's"
                                : "a pack cannot borrow one: open the files that it was baked from"));
}

}  // namespace

std::string own_or_default_clip(const Project& project, CharacterFile& edited, std::string_view role) {
    const Clip* own = project.character.description().role(role);
    return own ? own->name : add_default_clip(project, edited, role);
}

std::string needed_clip(const Project& project, CharacterFile& edited, std::string_view role) {
    return or_refusal(own_or_default_clip(project, edited, role), project, role);
}

std::string needed_default_clip(const Project& project, CharacterFile& edited, std::string_view name) {
    return or_refusal(add_default_clip(project, edited, name), project, name);
}

std::string add_mirrored_clip(CharacterFile& edited, const std::string& clip) {
    ClipSpec& mirrored = edited.edit_clip(clip + " (other foot)");
    mirrored.from = clip;
    mirrored.mirror = true;
    return mirrored.name;
}

const Clip& clip_named(const Description& description, std::string_view name) {
    const Clip* clip = description.find_clip(name);
    if (!clip) throw Error(unknown_name("clip", name, names_of(description.clips)));
    return *clip;
}

NodeSpec natural_node(const Description& description, const std::string& clip) {
    return {.settings = ClipNodeSpec{.clip = clip, .rate = {.value = clip_named(description, clip).natural_rate}}};
}

void add_parameter(GraphSpec& graph, ParameterSpec parameter) {
    if (std::ranges::find(graph.parameters, parameter.name, &ParameterSpec::name) != graph.parameters.end()) return;
    graph.parameters.push_back(std::move(parameter));
}

float caption_height(const Description& description) {
    return 1.08f * description.body.height;
}

}  // namespace sinew
