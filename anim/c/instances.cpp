#include <bit>
#include <cmath>
#include <cstring>

#include "anim/c/handles.h"
#include "sinew/attachment.h"
#include "sinew/ground.h"
#include "sinew/ik.h"

static_assert(sizeof(SinewEvent) == sizeof(sinew::Event) &&
              offsetof(SinewEvent, layer) == offsetof(sinew::Event, layer));

namespace sinew::c {
namespace {

class HostGround final : public Ground {
public:
    explicit HostGround(const SinewGround* host) : host_(host) {}

    [[nodiscard]] GroundPoint below(const glm::vec3& point) const noexcept override {
        GroundPoint found;
        found.height = host_->below(host_->user, &point.x, &found.normal.x);
        return found;
    }

private:
    const SinewGround* host_;
};

template <class CItem, class Item>
const CItem* list_of(std::span<const Item> items, std::size_t* count) {
    static_assert(sizeof(CItem) == sizeof(Item));
    if (count) *count = items.size();
    return reinterpret_cast<const CItem*>(items.data());
}

bool has(const SinewInstance* instance, SinewKind kind, int id) {
    return instance && name_of(instance->instance.character(), kind, id);
}

SinewStatus give(const Placement& placement, SinewPlacement* out) {
    *out = {{placement.position.x, placement.position.y, placement.position.z}, placement.heading};
    return SINEW_OK;
}

}  // namespace
}  // namespace sinew::c

using namespace sinew;
using namespace sinew::c;

SinewStatus sinew_new_instance(const SinewCharacter* character, SinewInstance** instance) {
    if (!character || !instance) return failed(SINEW_BAD_ARGUMENT, "sinew_new_instance: a pointer is null");
    *instance = nullptr;
    return allocating([=] {
        *instance = new SinewInstance{Instance(character->character)};
        return SINEW_OK;
    });
}

void sinew_free_instance(SinewInstance* instance) {
    delete instance;
}

SinewStatus sinew_new_workspace(const SinewCharacter* character, SinewWorkspace** workspace) {
    if (!character || !workspace) return failed(SINEW_BAD_ARGUMENT, "sinew_new_workspace: a pointer is null");
    *workspace = nullptr;
    return allocating([=] {
        *workspace = new SinewWorkspace{Workspace(character->character)};
        return SINEW_OK;
    });
}

void sinew_free_workspace(SinewWorkspace* workspace) {
    delete workspace;
}

SinewStatus sinew_set(SinewInstance* instance, int32_t parameter, float value) {
    const bool is_good = has(instance, SINEW_PARAMETER, parameter) && std::isfinite(value);
    if (is_good) instance->instance.set(ParameterId{parameter}, value);
    return checked(is_good, "sinew_set: there is no such parameter, or the value is not finite");
}

SinewStatus sinew_go(SinewInstance* instance, float velocity_x, float velocity_z, float seconds) {
    if (instance) instance->controller.go(instance->instance, {velocity_x, 0.0f, velocity_z}, seconds);
    return checked(instance, "sinew_go: the instance is null");
}

SinewStatus sinew_go_facing(SinewInstance* instance, float velocity_x, float velocity_z, float heading, float seconds) {
    if (instance) instance->controller.go(instance->instance, {velocity_x, 0.0f, velocity_z}, heading, seconds);
    return checked(instance, "sinew_go_facing: the instance is null");
}

SinewStatus sinew_play(SinewInstance* instance, int32_t clip, int32_t layer, int32_t mask, float fade, float rate) {
    PlayOptions options{.layer = LayerId{layer}, .fade = fade, .rate = rate};
    if (mask >= 0) options.mask = MaskId{mask};
    return checked(instance && instance->instance.play(ClipId{clip}, options),
                   "sinew_play: there is no such clip, layer or mask, or a number is not finite");
}

SinewStatus sinew_stop(SinewInstance* instance, int32_t layer, float fade) {
    return checked(instance && instance->instance.stop(LayerId{layer}, fade),
                   "sinew_stop: no clip was played on that layer");
}

SinewStatus sinew_go_to_state(SinewInstance* instance, int32_t layer, int32_t state, float fade) {
    return checked(instance && instance->instance.go_to(LayerId{layer}, StateId{state}, fade),
                   "sinew_go_to_state: there is no such layer or state");
}

SinewStatus sinew_set_channel(SinewInstance* instance, int32_t channel, const float* value) {
    return checked(
        instance && instance->instance.set_channel(ChannelId{channel}, value ? std::optional(*value) : std::nullopt),
        "sinew_set_channel: there is no such channel, or the value is not finite");
}

SinewStatus sinew_set_goal(SinewInstance* instance, int32_t goal, const float* position, float weight) {
    const bool is_good = has(instance, SINEW_GOAL, goal) && position;
    if (is_good) set_goal(instance->instance, GoalId{goal}, {{position[0], position[1], position[2]}, weight});
    return checked(is_good, "sinew_set_goal: there is no such goal, or the position is null");
}

SinewStatus sinew_update(SinewInstance* instance, double seconds) {
    if (instance) instance->instance.update(seconds);
    return checked(instance, "sinew_update: the instance is null");
}

SinewStatus sinew_get_placement(const SinewInstance* instance, SinewPlacement* placement) {
    if (!instance || !placement) return failed(SINEW_BAD_ARGUMENT, "sinew_get_placement: a pointer is null");
    return give(instance->instance.placement(), placement);
}

SinewStatus sinew_set_placement(SinewInstance* instance, const SinewPlacement* placement) {
    if (!instance || !placement) return failed(SINEW_BAD_ARGUMENT, "sinew_set_placement: a pointer is null");
    const auto& [x, y, z] = placement->position;
    if (!std::isfinite(x + y + z + placement->heading))
        return failed(SINEW_BAD_ARGUMENT, "sinew_set_placement: a number is not finite");
    instance->instance.set_placement({{x, y, z}, placement->heading});
    return SINEW_OK;
}

SinewStatus sinew_get_root_motion(const SinewInstance* instance, SinewPlacement* step) {
    if (!instance || !step) return failed(SINEW_BAD_ARGUMENT, "sinew_get_root_motion: a pointer is null");
    return give(instance->instance.root_motion(), step);
}

const char* sinew_state(const SinewInstance* instance) {
    return instance && !instance->instance.state().empty() ? instance->instance.state().data() : "";
}

SinewStatus sinew_evaluate(SinewInstance* instance, SinewWorkspace* workspace, const SinewGround* ground) {
    if (!instance || !workspace || (ground && !ground->below))
        return failed(SINEW_BAD_ARGUMENT, "sinew_evaluate: a pointer is null");
    const HostGround terrain(ground);
    instance->instance.evaluate(workspace->workspace, ground ? &terrain : nullptr);
    return SINEW_OK;
}

const SinewEvent* sinew_events(const SinewInstance* instance, size_t* count) {
    return list_of<SinewEvent>(instance ? instance->instance.events() : std::span<const Event>(), count);
}

const SinewAffine* sinew_palette(const SinewInstance* instance, size_t* count) {
    return list_of<SinewAffine>(instance ? instance->instance.palette() : std::span<const Affine>(), count);
}

const float* sinew_channels(const SinewInstance* instance, size_t* count) {
    return list_of<float>(instance ? instance->instance.channels() : std::span<const float>(), count);
}

const SinewAffine* sinew_model_pose(const SinewInstance* instance, const SinewWorkspace* workspace, size_t* count) {
    return list_of<SinewAffine>(
        instance && workspace ? workspace->workspace.model_pose(instance->instance) : std::span<const Affine>(), count);
}

SinewStatus sinew_world_from_point(const SinewInstance* instance, const SinewWorkspace* workspace, int32_t point,
                                   SinewAffine* world_from_point) {
    if (!has(instance, SINEW_ATTACH_POINT, point) || !world_from_point ||
        !sinew_model_pose(instance, workspace, nullptr))
        return failed(SINEW_BAD_ARGUMENT,
                      "sinew_world_from_point: there is no such point, or the workspace holds another instance");
    *world_from_point = std::bit_cast<SinewAffine>(
        sinew::world_from_point(instance->instance, workspace->workspace, AttachPointId{point}));
    return SINEW_OK;
}

// The controller goes after the instance, whose own bytes are checked. It goes twice, so that damage shows.
size_t sinew_saved_size(const SinewInstance* instance) {
    return instance ? instance->instance.saved_size() + 2 * sizeof(Controller) : 0;
}

SinewStatus sinew_save(const SinewInstance* instance, void* bytes, size_t size) {
    const std::span room(static_cast<std::byte*>(bytes), bytes ? size : 0);
    if (!instance || room.size() < sinew_saved_size(instance) || !instance->instance.save(room))
        return failed(SINEW_BAD_ARGUMENT, "sinew_save: there is less room than sinew_saved_size");
    for (const std::size_t offset : {std::size_t{0}, sizeof(Controller)})
        std::memcpy(&room[instance->instance.saved_size() + offset], &instance->controller, sizeof(Controller));
    return SINEW_OK;
}

SinewStatus sinew_restore(SinewInstance* instance, const void* bytes, size_t size) {
    if (!instance || !bytes) return failed(SINEW_BAD_ARGUMENT, "sinew_restore: a pointer is null");
    const std::span saved(static_cast<const std::byte*>(bytes), size);
    const std::size_t own = instance->instance.saved_size();
    if (size < sinew_saved_size(instance) ||
        std::memcmp(&saved[own], &saved[own + sizeof(Controller)], sizeof(Controller)) != 0 ||
        instance->instance.restore(saved) != RestoreResult::restored)
        return failed(SINEW_BAD_SAVE, "sinew_restore: the bytes are damaged, or from another character or release");
    std::memcpy(static_cast<void*>(&instance->controller), &saved[own], sizeof(Controller));
    return SINEW_OK;
}
