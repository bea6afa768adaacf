#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "graph/character_data.h"
#include "graph/mask.h"
#include "graph/nodes/machine.h"
#include "graph/update.h"
#include "sinew/names.h"

namespace sinew {
namespace {

void carry_parameters(const Graph& old_graph, State old_state, const Graph& graph, State state) {
    for (std::size_t index = 0; index < graph.parameters.size(); ++index) {
        const int old_index = index_of(old_graph.parameter_names, graph.parameter_names[index]);
        if (old_index >= 0) state[graph.parameters[index].value] = old_state[old_graph.parameters[old_index].value];
    }
}

void carry_current_states(const Graph& old_graph, State old_state, const Graph& graph, State state) {
    const std::map<std::string, const MachineNode*> old_machines(old_graph.machines.begin(), old_graph.machines.end());
    graph.root->enter(state, 0.0f);
    for (const auto& [id, machine] : graph.machines) {
        const auto old = old_machines.find(id);
        if (old != old_machines.end()) machine->resume(state, old->second->state_name(old_state));
    }
}

/// Clocks, smoothed inputs and fades.
void carry_kept_bytes(const StateLayout& old_layout, const std::byte* old_block, const StateLayout& layout,
                      std::byte* block) {
    std::map<std::string_view, const StateLayout::Kept*> old_parts;
    for (const StateLayout::Kept& part : old_layout.kept()) old_parts[part.id] = &part;
    for (const StateLayout::Kept& part : layout.kept()) {
        const auto old = old_parts.find(part.id);
        if (old != old_parts.end() && old->second->size == part.size) {
            std::memcpy(block + part.offset, old_block + old->second->offset, part.size);
        }
    }
}

/// What the host has played, held or masked, as far as the names are still there.
void carry_commands(const Instance& old, Instance& next) {
    const Character& character = next.character();
    const Graph& graph = character.data().graph;
    const Graph& old_graph = old.character().data().graph;
    const State old_state = state_of(old);

    const float* held = old_state.at(old.character().data().held_channels);
    for (const std::string& name : old.character().channel_names()) {
        const float value = *held++;
        if (const auto channel = std::isnan(value) ? std::nullopt : character.find_channel(name))
            next.set_channel(*channel, value);
    }

    for (const ModifierList::Entry& entry : old.character().data().modifiers->entries())
        set_modifier_enabled(next, entry.modifier->name(), is_modifier_enabled(old, entry.modifier->name()));

    for (const Mask& mask : std::span(old_graph.masks).subspan(1)) {
        const std::optional<MaskId> id = character.find_mask(mask.name);
        for (int joint = 0; id && joint < old.character().joint_count(); ++joint) {
            const float weight = mask.at_joint(old_state, joint);
            if (weight == mask.rows[joint / lanes].lane[joint % lanes]) continue;
            if (const auto same = character.find_joint(old.character().name(JointId{joint})))
                set_joint_weight(state_of(next).at(graph.masks[static_cast<int>(*id) + 1].own_rows),
                                 static_cast<int>(*same), weight, character.description());
        }
    }

    for (int layer = 0; layer < std::ssize(old_graph.layers); ++layer) {
        const std::optional<LayerId> id = character.find_layer(old_graph.layer_names[layer]);
        if (!id || !voices_of(graph, state_of(next), static_cast<int>(*id)).empty()) continue;
        Voice* place = voices_of(graph, state_of(next), static_cast<int>(*id)).data();
        for (Voice voice : voices_of(old_graph, old_state, layer)) {
            const ClipPlayer& player = old_graph.players[voice.player];
            const std::optional<ClipId> clip = character.find_clip(player.clip->name);
            if (!clip) continue;
            voice.player = graph.voice_player(*clip, player.loops == 0);
            voice.clock = graph.players[voice.player].clamped(voice.clock);
            voice.mask = 1 + index_of(graph.mask_names, old_graph.masks[voice.mask].name);
            *place++ = voice;
            ++state_of(next)[header_slot].voice_count;
        }
    }
}

}  // namespace

void Instance::rebind(const Character& character) {
    Instance next(character);
    const CharacterData& old_data = character_.data();
    const CharacterData& data = character.data();
    const State old_state = state_of(*this);
    const State state = state_of(next);

    // The journal's plans mean nothing in another graph.
    if (old_data.graph.journal) replay_journal(old_data, old_state, Workspace(character_).data());

    Header& header = state[header_slot];
    const std::uint16_t step_count = header.step_count;
    header = old_state[header_slot];
    header.step_count = step_count;
    header.disabled_modifiers = 0;
    header.event_count = 0;
    header.outlook = Outlook::open;
    header.was_evaluated = header.holds_channels = false;
    header.voice_count = 0;

    carry_parameters(old_data.graph, old_state, data.graph, state);
    carry_current_states(old_data.graph, old_state, data.graph, state);
    // A stored pose means nothing on other joints, and then neither does a fade from it.
    const Skeleton& skeleton = data.description.skeleton;
    const bool has_same_pose = old_data.description.skeleton.names == skeleton.names &&
                               old_data.description.skeleton.channel_names == skeleton.channel_names;
    if (has_same_pose || data.graph.histories.empty()) {
        carry_kept_bytes(old_data.layout, InstanceAccess::block(*this), data.layout, InstanceAccess::block(next));
    }
    for (const SyncGroup& group : data.graph.groups) state[group.state].leader = 0;
    for (const auto& entry : data.graph.machines) entry.second->check_indices(state);

    if (data.graph.journal && old_data.graph.journal)
        data.graph.journal->resume(state, old_data.graph.journal->busy_until(old_state));
    data.modifiers->carry_over(state.at(data.modifier_state), *old_data.modifiers,
                               old_state.at(old_data.modifier_state));
    carry_commands(*this, next);
    write_plan(data.graph, state);
    *this = std::move(next);
}

}  // namespace sinew
