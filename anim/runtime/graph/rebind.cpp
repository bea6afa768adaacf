#include <cstring>
#include <map>

#include "sinew/names.h"
#include "graph/character_data.h"
#include "graph/nodes/machine.h"
#include "graph/update.h"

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

}  // namespace

void Instance::rebind(const Character& character) {
    Instance next(character);
    const CharacterData& old_data = character_.data();
    const CharacterData& data = character.data();
    const State old_state = state_of(*this);
    const State state = state_of(next);

    Header& header = state[header_slot];
    header = old_state[header_slot];
    header.event_count = 0;
    header.is_settled = false;
    header.was_evaluated = false;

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

    data.post->carry_over(state.at(data.post_state), *old_data.post, old_state.at(old_data.post_state));
    write_plan(data.graph, state);
    *this = std::move(next);
}

}  // namespace sinew
