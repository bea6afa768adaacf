#include "sinew/ik.h"

#include <algorithm>

#include "sinew/inspect.h"
#include "graph/instance_access.h"
#include "modifiers/feet.h"
#include "modifiers/goal_solver.h"
#include "modifiers/modifier_list.h"

namespace sinew {
namespace {

bool has_goal(const Character& character, GoalId goal) {
    return static_cast<int>(goal) >= 0 && static_cast<int>(goal) < goal_count(character);
}

}  // namespace

int goal_count(const Character& character) noexcept {
    return static_cast<int>(post_stage_of(character).goals().size());
}

std::string_view goal_name(const Character& character, GoalId goal) noexcept {
    if (!has_goal(character, goal)) return {};
    return post_stage_of(character).goals()[static_cast<int>(goal)].name;
}

std::optional<GoalId> find_goal(const Character& character, std::string_view name) noexcept {
    for (int goal = 0; goal < goal_count(character); ++goal) {
        if (goal_name(character, GoalId{goal}) == name) return GoalId{goal};
    }
    return std::nullopt;
}

void set_goal(Instance& instance, GoalId id, const Goal& goal) noexcept {
    const glm::quat rotation = goal.rotation.value_or(no_rotation);
    if (!std::isfinite(glm::length(goal.position) + goal.weight + glm::length(rotation))) return;
    if (!has_goal(instance.character(), id)) return;
    post_stage_of(instance.character()).goal_states(InstanceAccess::post_state(instance))[static_cast<int>(id)] = {
        .position = goal.position,
        .weight = std::clamp(goal.weight, 0.0f, 1.0f),
        .rotation = glm::normalize(rotation),
        .is_set = true,
        .has_rotation = goal.rotation.has_value()};
}

Goal get_goal(const Instance& instance, GoalId id) noexcept {
    if (!has_goal(instance.character(), id)) return {.weight = 0.0f};
    const GoalState& state =
        post_stage_of(instance.character()).goal_states(InstanceAccess::post_state(instance))[static_cast<int>(id)];
    return {state.is_set ? state.position : transform_point(to_affine(instance.placement()), state.position),
            state.weight, state.has_rotation ? std::optional(state.rotation) : std::nullopt};
}

void set_foot_locking(Instance& instance, bool is_on) noexcept {
    PostStage::stance(InstanceAccess::post_state(instance)).locks = is_on;
}

bool foot_locking(const Instance& instance) noexcept {
    return PostStage::stance(InstanceAccess::post_state(instance)).locks;
}

void release_feet(Instance& instance) noexcept {
    PostStage::stance(InstanceAccess::post_state(instance)).has_history = false;
}

std::vector<Correction> explain_corrections(const Instance& instance, int joint) {
    return post_stage_of(instance.character()).explain(InstanceAccess::post_state(instance), joint);
}

}  // namespace sinew
