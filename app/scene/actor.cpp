#include "app/scene/actor.h"

#include <algorithm>

#include "renderer/draw_list.h"
#include "sinew/inspect.h"
#include "sinew/maths.h"

namespace sinew {

Workspace& workspace_for(const Character& character) {
    thread_local Workspace workspace(character);
    workspace.fit(character);
    return workspace;
}

Actor::Actor(const Character& own_character, const Placement& start)
    : character(own_character), instance(own_character), model_pose(own_character.joint_count()) {
    instance.set_placement(start);
}

void Actor::set(std::string_view parameter, float value) noexcept {
    if (const auto id = instance.character().find_parameter(parameter)) instance.set(*id, value);
}

float Actor::get(std::string_view parameter) const noexcept {
    const auto id = instance.character().find_parameter(parameter);
    return id ? instance.get(*id) : 0.0f;
}

void Actor::move(const glm::vec3& world_step) noexcept {
    instance.set_placement({position() + world_step, placement().heading});
}

bool Actor::fired(std::string_view event) const noexcept {
    return std::ranges::any_of(instance.events(),
                               [&](const Event& each) { return instance.character().name(each.id) == event; });
}

Affine Actor::world_from_joint(int joint) const noexcept {
    return to_affine(placement()) * model_pose[joint];
}

glm::vec3 Actor::joint_position(int joint) const noexcept {
    return transform_point(to_affine(placement()), model_pose[joint].translation());
}

float Actor::contact(const Leg& leg) const noexcept {
    return leg.contact_channel < 0 ? 0.0f : instance.channels()[leg.contact_channel];
}

void Actor::evaluate(const Ground* ground, StageTimes* times) {
    Workspace& workspace = workspace_for(instance.character());
    if (times) {
        evaluate_timed(instance, workspace, ground, *times);
    } else {
        instance.evaluate(workspace, ground);
    }
    const auto pose = workspace.model_pose(instance);
    model_pose.assign(pose.begin(), pose.end());
}

Figure Actor::figure() const {
    const Description& own = character.description();
    return {.model = own.model,
            .palette = {instance.palette().begin(), instance.palette().end()},
            .channels = {instance.channels().begin(), instance.channels().end()},
            .world_from_model = to_affine(placement()),
            .skeleton = &own.skeleton,
            .model_pose = model_pose,
            .tint = tint};
}

}  // namespace sinew
