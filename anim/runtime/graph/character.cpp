#include "sinew/character.h"

#include <algorithm>

#include "core/failure.h"
#include "graph/character_data.h"
#include "graph/nodes/machine.h"
#include "sinew/names.h"

namespace sinew {
namespace {

template <class Id>
std::optional<Id> find_id(std::span<const std::string> names, std::string_view name) {
    const int index = index_of(names, name);
    return index < 0 ? std::nullopt : std::optional(Id{index});
}

template <class Id>
std::string_view name_at(std::span<const std::string> names, Id id) {
    const auto index = static_cast<std::size_t>(id);
    return index < names.size() ? std::string_view(names[index]) : std::string_view();
}

}  // namespace

const Description& Character::description() const noexcept {
    return data_->description;
}

std::span<const std::string> Character::joint_names() const noexcept {
    return data_->description.skeleton.names;
}

std::span<const std::string> Character::channel_names() const noexcept {
    return data_->description.skeleton.channel_names;
}

std::span<const std::string> Character::clip_names() const noexcept {
    return data_->graph.clip_names;
}

std::span<const std::string> Character::event_names() const noexcept {
    return data_->graph.event_names;
}

std::span<const std::string> Character::parameter_names() const noexcept {
    return data_->graph.parameter_names;
}

std::span<const std::string> Character::layer_names() const noexcept {
    return data_->graph.layer_names;
}

std::span<const std::string> Character::mask_names() const noexcept {
    return data_->graph.mask_names;
}

std::span<const std::string> Character::state_names(LayerId layer) const noexcept {
    const MachineNode* machine = data_->graph.machine_of(layer);
    return machine ? machine->state_names() : std::span<const std::string>();
}

std::string_view Character::name(ClipId clip) const noexcept {
    return name_at(clip_names(), clip);
}

float Character::duration(ClipId clip) const noexcept {
    const auto index = static_cast<std::size_t>(clip);
    return index < clip_names().size() ? data_->description.clips[index].duration : 0.0f;
}

std::optional<StateId> Character::find_state(LayerId layer, std::string_view name) const noexcept {
    return find_id<StateId>(state_names(layer), name);
}

std::optional<ClipId> Character::find_clip(std::string_view name) const noexcept {
    return find_id<ClipId>(clip_names(), name);
}

std::optional<LayerId> Character::find_layer(std::string_view name) const noexcept {
    return find_id<LayerId>(layer_names(), name);
}

std::optional<MaskId> Character::find_mask(std::string_view name) const noexcept {
    return find_id<MaskId>(mask_names(), name);
}

const Model& Character::model() const noexcept {
    return *data_->description.model;
}

int Character::joint_count() const noexcept {
    return data_->shape.joints;
}

std::string_view Character::name(JointId joint) const noexcept {
    return name_at(data_->description.skeleton.names, joint);
}

std::string_view Character::name(EventId event) const noexcept {
    return name_at(data_->graph.event_names, event);
}

std::optional<JointId> Character::parent(JointId joint) const noexcept {
    const std::vector<int>& parents = data_->description.skeleton.parents;
    const auto index = static_cast<std::size_t>(joint);
    if (index >= parents.size() || parents[index] == no_joint) return std::nullopt;
    return JointId{parents[index]};
}

std::optional<JointId> Character::find_joint(std::string_view name) const noexcept {
    return find_id<JointId>(data_->description.skeleton.names, name);
}

std::optional<ChannelId> Character::find_channel(std::string_view name) const noexcept {
    return find_id<ChannelId>(data_->description.skeleton.channel_names, name);
}

std::optional<EventId> Character::find_event(std::string_view name) const noexcept {
    return find_id<EventId>(data_->graph.event_names, name);
}

std::optional<LocatorId> Character::find_locator(std::string_view name) const noexcept {
    return find_id<LocatorId>(data_->locator_names, name);
}

std::optional<ParameterId> Character::find_parameter(std::string_view name) const noexcept {
    return find_id<ParameterId>(data_->graph.parameter_names, name);
}

ParameterId Character::parameter(std::string_view name) const {
    if (const std::optional<ParameterId> found = find_parameter(name)) return *found;
    raise_error(Error(unknown_name("parameter", name, data_->graph.parameter_names)));
}

}  // namespace sinew
