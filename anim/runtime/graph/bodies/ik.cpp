#include "sinew/ik.h"

#include <algorithm>
#include <cmath>

#include "graph/character_data.h"
#include "sinew/inspect.h"

namespace sinew {
namespace {

const ModifierList& modifiers_of(const Character& character) {
    return *character.data().modifiers;
}

std::byte* state_for(const Instance& instance, const Modifier& modifier) {
    const std::span<const ModifierList::Entry> entries = modifiers_of(instance.character()).entries();
    const auto found = std::ranges::find(entries, &modifier, &ModifierList::Entry::modifier);
    return found == entries.end() ? nullptr : modifier_state_of(instance) + found->offset;
}

StanceState& stance_of(const Instance& instance) {
    return *reinterpret_cast<StanceState*>(state_for(instance, modifiers_of(instance.character()).feet()));
}

bool has_goal(const Character& character, GoalId goal) {
    return static_cast<int>(goal) >= 0 && static_cast<int>(goal) < goal_count(character);
}

GoalState& goal_of(const Instance& instance, GoalId goal) {
    return reinterpret_cast<GoalState*>(
        state_for(instance, modifiers_of(instance.character()).goals()))[static_cast<int>(goal)];
}

}  // namespace

std::span<std::byte> modifier_state(Instance& instance, const Modifier& modifier) noexcept {
    std::byte* state = state_for(instance, modifier);
    return {state, state ? modifier.state_size() : 0};
}

bool set_modifier_enabled(Instance& instance, std::string_view name, bool is_on) noexcept {
    const std::uint32_t bit = modifiers_of(instance.character()).bit_of(name);
    std::uint32_t& disabled = state_of(instance)[header_slot].disabled_modifiers;
    disabled = is_on ? disabled & ~bit : disabled | bit;
    return bit != 0;
}

bool is_modifier_enabled(const Instance& instance, std::string_view name) noexcept {
    return (modifiers_of(instance.character()).bit_of(name) & ~state_of(instance)[header_slot].disabled_modifiers) != 0;
}

int goal_count(const Character& character) noexcept {
    return static_cast<int>(modifiers_of(character).goals().solvers().size());
}

std::string_view goal_name(const Character& character, GoalId goal) noexcept {
    if (!has_goal(character, goal)) return {};
    return modifiers_of(character).goals().solvers()[static_cast<int>(goal)].name;
}

std::optional<GoalId> find_goal(const Character& character, std::string_view name) noexcept {
    for (int goal = 0; goal < goal_count(character); ++goal) {
        if (goal_name(character, GoalId{goal}) == name) return GoalId{goal};
    }
    return std::nullopt;
}

void set_goal(Instance& instance, GoalId id, const Goal& goal) noexcept {
    const glm::quat rotation = goal.rotation.value_or(no_rotation);
    const glm::vec3 pole = goal.pole.value_or(glm::vec3(0.0f));
    if (!std::isfinite(glm::length(goal.position) + goal.weight + glm::length(rotation) + glm::length(pole))) return;
    if (!has_goal(instance.character(), id)) return;
    goal_of(instance, id) = {.position = goal.position,
                             .weight = std::clamp(goal.weight, 0.0f, 1.0f),
                             .rotation = glm::normalize(rotation),
                             .pole = pole,
                             .is_set = true,
                             .has_rotation = goal.rotation.has_value(),
                             .has_pole = goal.pole.has_value()};
}

Goal get_goal(const Instance& instance, GoalId id) noexcept {
    if (!has_goal(instance.character(), id)) return {.weight = 0.0f};
    const GoalState& state = goal_of(instance, id);
    return {state.is_set ? state.position : transform_point(to_affine(instance.placement()), state.position),
            state.weight, state.has_rotation ? std::optional(state.rotation) : std::nullopt,
            state.has_pole ? std::optional(state.pole) : std::nullopt};
}

void set_foot_locking(Instance& instance, bool is_on) noexcept {
    stance_of(instance).locks = is_on;
}

bool foot_locking(const Instance& instance) noexcept {
    return stance_of(instance).locks;
}

void release_feet(Instance& instance) noexcept {
    stance_of(instance).tracker.has_history = false;
}

std::vector<Correction> explain_corrections(const Instance& instance, int joint) {
    std::vector<Correction> corrections;
    if (joint < 0 || joint >= instance.character().joint_count()) return corrections;
    for (const auto& [modifier, in_lanes, offset, bit] : modifiers_of(instance.character()).entries()) {
        if ((state_of(instance)[header_slot].disabled_modifiers & bit) == 0)
            modifier->explain(modifier_state_of(instance) + offset, joint, corrections);
    }
    std::erase_if(corrections, [](const Correction& each) { return !(each.distance + each.angle > 1e-5f); });
    return corrections;
}

}  // namespace sinew
