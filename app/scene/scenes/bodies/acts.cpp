#include "app/scene/scenes/bodies/acts.h"

#include <algorithm>
#include <cmath>

#include "app/scene/controllers/steering.h"
#include "app/scene/scene_helpers.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float fade_out = 0.35f;

}  // namespace

ActList::ActList(const Character& character) : description_(character.description()) {
    if (description_.graph.layers.empty())
        description_.graph.layers.push_back({.name = "base", .root = {.settings = EmptyNodeSpec{}}});
    NodeSpec own = std::move(machine());
    own.name = own_state;
    machine() = {.settings = MachineNodeSpec{}, .children = {std::move(own)}};
    add_trigger(own_state, fade_out);
}

void ActList::add_trigger(const std::string& state, float fade_in) {
    add_parameter(description_.graph, {.name = state, .kind = ParameterKind::trigger});
    machine().transitions().push_back({.to = state,
                                       .when = {{state, Comparison::on}},
                                       .kind = fade_in > 0.0f ? TransitionKind::smooth : TransitionKind::cut,
                                       .duration = fade_in});
}

void ActList::add(const std::string& name, const std::string& clip, float fade_in, const std::string& next) {
    machine().children.push_back(
        {.name = name, .settings = ClipNodeSpec{.clip = clip, .loops = next.empty() ? 0 : 1, .sync = "none"}});
    add_trigger(name, fade_in);
    if (!next.empty())
        machine().transitions().push_back({.from = name, .to = next, .duration = fade_out, .exit_time = 1.0f});
}

void ActList::add_locator(const std::string& clip, const std::string& name, const Placement& place) {
    std::vector<Locator>& locators = description_.clips[&this->clip(clip) - description_.clips.data()].locators;
    std::erase_if(locators, [&name](const Locator& other) { return other.name == name; });
    locators.push_back({name, {0.0f}, {Transform{place.position, turn_by(place.heading)}}});
}

const Clip& ActList::clip(std::string_view name) const {
    return clip_named(description_, name);
}

float stature(const Character& character) noexcept {
    constexpr float human_hip_height = 0.95f;
    return std::max(character.description().body.hip_height, 0.01f) / human_hip_height;
}

bool is_steering(const Input& input) {
    return wished_move(input) != glm::vec2(0.0f);
}

}  // namespace sinew
