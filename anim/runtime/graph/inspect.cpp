#include "sinew/inspect.h"

#include <algorithm>
#include <cmath>

#include "graph/character_data.h"
#include "graph/clocks.h"
#include "graph/mask.h"
#include "graph/matching/matching_node.h"
#include "graph/nodes/machine.h"

namespace sinew {
namespace {

/// The player that a step's weight is put down to, or -1.
int player_of(const PlanStep& step) {
    if (step.op == Op::clip || step.op == Op::ghost) return step.index;
    return step.op == Op::frozen ? static_cast<int>(step.amount) : -1;
}

const Node* find_node(const Instance& instance, const NodeSpec& spec) {
    const auto& nodes = instance.character().data().graph.nodes;
    const auto found = nodes.find(&spec);
    return found == nodes.end() ? nullptr : found->second;
}

/// For a take or a manoeuvre, which has no place in a sync group.
std::optional<float> phase_by_footsteps(const Clip& clip, float time) {
    const auto next = std::ranges::upper_bound(clip.footsteps, time, {}, &Footstep::time);
    if (next == clip.footsteps.begin()) return std::nullopt;
    const float span = (next == clip.footsteps.end() ? clip.duration : next->time) - next[-1].time;
    return (next[-1].is_left ? 0.0f : 0.5f) + (span > 0.0f ? 0.5f * (time - next[-1].time) / span : 0.0f);
}

const NodeSpec* first_matching(const NodeSpec& node) {
    if (node.kind() == NodeKind::matching) return &node;
    for (const NodeSpec& child : node.children) {
        if (const NodeSpec* found = first_matching(child)) return found;
    }
    return nullptr;
}

}  // namespace

LayerStatus Instance::status(LayerId layer) const noexcept {
    const Graph& graph = character_.data().graph;
    const MachineNode* machine = graph.machine_of(layer);
    LayerStatus result = machine ? machine->status(state_of(*this)) : LayerStatus();
    if (const Voice* voice = leading_voice(graph, state_of(*this), layer)) {
        result.clip = ClipId{graph.players[voice->player].clip_index};
        result.clip_time = graph.players[voice->player].time_in_clip(voice->clock);
    }
    return result;
}

std::span<PlayingClip> Instance::playing_clips(std::span<PlayingClip> room) const noexcept {
    const Graph& graph = character_.data().graph;
    const std::span<const PlanStep> steps = graph.steps(state_of(*this));

    // The base layer goes by its say in the root motion, unless a higher layer has taken all of that.
    float motion = 0.0f;
    float presence = 0.0f;
    for (const PlanStep& step : steps) {
        const int player = player_of(step);
        if (player < 0 || graph.players[player].layer != 0) continue;
        motion += step.share.motion;
        presence += step.share.presence;
    }
    const auto base_weight = [&](const Share& share) {
        return motion > 1e-4f ? share.motion / motion : share.presence / std::max(presence, 1e-20f);
    };

    std::span<PlayingClip> clips = room.first(0);
    for (const PlanStep& step : steps) {
        if (player_of(step) < 0) continue;
        const ClipPlayer& player = graph.players[player_of(step)];
        PlayingClip use{ClipId{player.clip_index}, LayerId{player.layer},
                        player.layer == 0 ? base_weight(step.share) : step.share.weight,
                        step.op == Op::frozen ? player.time_in_clip(state_of(*this)[player.state].clock) : step.time};
        if (step.voice != 0) {
            use = {use.clip, graph.layer_of(step),
                   voice_weight(graph, state_of(*this).at(graph.voices)[step.voice - 1]), use.time, true};
        }
        const auto known = std::ranges::find_if(clips, [&use](const PlayingClip& each) {
            return each.clip == use.clip && each.layer == use.layer && each.is_from_play == use.is_from_play;
        });
        if (known != clips.end()) {
            if (use.weight > known->weight) known->time = use.time;
            known->weight += use.weight;
        } else if (clips.size() < room.size()) {
            clips = room.first(clips.size() + 1);
            clips.back() = use;
        }
    }
    return clips;
}

std::optional<Event> Instance::open_window(EventId event) const noexcept {
    const Graph& graph = character_.data().graph;
    const State state = state_of(*this);
    std::optional<Event> heaviest;
    for (const PlanStep& step : graph.steps(state)) {
        if (step.op != Op::clip || (heaviest && heaviest->weight >= step.share.presence)) continue;
        const ClipPlayer& player = graph.players[step.index];
        if (step.voice != 0 ? state.at(graph.voices)[step.voice - 1].is_stopped : state[player.state].is_interrupted)
            continue;
        for (const TimedEvent& timed : player.events) {
            const float since =
                step.time - timed.time + (step.time < timed.time && player.loops == 0 ? player.clip->duration : 0.0f);
            if (timed.id != event || since < 0.0f || since >= timed.duration) continue;
            heaviest = {
                event,          since,      step.share.presence, ClipId{player.clip_index}, graph.layer_of(step),
                timed.duration, timed.value};
        }
    }
    return heaviest;
}

std::vector<PlayingClip> playing_clips(const Instance& instance) {
    std::vector<PlayingClip> clips(state_of(instance)[header_slot].step_count);
    clips.resize(instance.playing_clips(clips).size());
    return clips;
}

GaitView inspect_gait(const Instance& instance) {
    const Graph& graph = instance.character().data().graph;
    const State state = state_of(instance);
    const SyncState& sync = state[graph.groups[0].state];
    GaitView view{static_cast<float>(sync.phase - std::floor(sync.phase)), sync.period};

    // With the period not blended there is no shared phase, so the heaviest gait speaks for the group.
    float most = 0.0f;
    for (const PlanStep& step : graph.steps(state)) {
        if (step.op != Op::clip || step.share.presence <= most) continue;
        const ClipPlayer& player = graph.players[step.index];
        if (player.group != 0 || player.drive == ClipPlayer::Drive::synced) continue;
        most = step.share.presence;
        view = {player.strides.phase_at(step.time), player.strides.period()};
    }
    for (const PlanStep& step : graph.steps(state)) {
        if (step.op == Op::clip && step.share.motion > 0.5f)
            view.phase = phase_by_footsteps(*graph.players[step.index].clip, step.time).value_or(view.phase);
    }
    if (view.phase >= 1.0f) view.phase = 0.0f;
    return view;
}

void seek_gait(Instance& instance, double phase) noexcept {
    if (!(std::abs(phase) < 1e12)) return;
    const Graph& graph = instance.character().data().graph;
    state_of(instance)[graph.groups[0].state].phase = phase;
    state_of(instance)[header_slot].outlook = Outlook::open;
    stamp_times(graph, state_of(instance));
}

MachineView inspect_machine(const Instance& instance, const NodeSpec& machine) {
    const Node* node = find_node(instance, machine);
    if (node && node->as_machine()) return node->as_machine()->view(state_of(instance));
    return {.weights = std::vector<float>(machine.children.size()),
            .transitions = std::vector<TransitionView>(machine.transitions().size())};
}

BlendView inspect_blend(const Instance& instance, const NodeSpec& node) {
    BlendView view;
    if (const Node* found = find_node(instance, node)) found->describe(state_of(instance), view);
    view.weights.resize(node.children.size());
    return view;
}

const NodeSpec* find_matching_node(const GraphSpec& graph) noexcept {
    return graph.layers.empty() ? nullptr : first_matching(graph.layers[0].root);
}

std::optional<MatchingView> inspect_matching(const Instance& instance, const NodeSpec& node, int candidates) {
    const Node* found = find_node(instance, node);
    if (!found || !found->as_matching()) return std::nullopt;
    return found->as_matching()->view(state_of(instance), candidates);
}

std::vector<JointStep> explain_joint(const Instance& instance, int joint) {
    using Kind = JointStep::Kind;
    const CharacterData& data = instance.character().data();
    const State state = state_of(instance);
    std::vector<JointStep> steps;
    if (joint < 0 || joint >= data.shape.joints) return steps;
    for (const PlanStep& step : data.graph.steps(state)) {
        const std::string clip = player_of(step) < 0 ? "" : data.graph.players[player_of(step)].clip->name;
        switch (step.op) {
            case Op::clip:
            case Op::ghost: steps.push_back({Kind::clip, clip, step.share.weight, step.time}); break;
            case Op::frozen: steps.push_back({Kind::frozen_pose, clip, step.share.weight}); break;
            case Op::rest:
            case Op::neutral: steps.push_back({Kind::rest_pose, "", step.share.weight}); break;
            case Op::overlay:
            case Op::overlay_in_model:
            case Op::add_in_model:
            case Op::add: {
                const Mask& mask = data.graph.masks[step.index];
                steps.push_back({adds(step.op) ? Kind::additive : Kind::overlay, mask.name,
                                 step.amount * mask.at_joint(state, joint)});
                break;
            }
            case Op::record:
                if (state[header_slot].age < state[data.graph.histories[step.index].inertial_until]) {
                    steps.push_back({Kind::inertialization, "", 1.0f});
                }
                break;
            case Op::blend: break;
        }
    }
    return steps;
}

std::vector<float> mask_weights(const MaskSpec& mask, const Character& character) {
    return joint_weights(mask, character.description().skeleton);
}

}  // namespace sinew
