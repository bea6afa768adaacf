#include "sinew/instance.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/character_data.h"
#include "graph/compiler.h"
#include "graph/mask.h"
#include "graph/nodes/machine.h"
#include "graph/update.h"

namespace sinew {
namespace {

template <class Id>
bool is_below(Id id, std::size_t count) {
    return static_cast<std::size_t>(id) < count;
}

bool is_duration(float seconds) {
    return seconds >= 0.0f && seconds <= largest_number;
}

/// Shows a command in the plan at once, and has the next update work the weights out again.
bool unsettle(const Graph& graph, State state) {
    state[header_slot].outlook = Outlook::open;
    write_plan(graph, state);
    return true;
}

}  // namespace

bool Instance::play(ClipId clip, const PlayOptions& options) noexcept {
    const Graph& graph = character_.data().graph;
    if (!is_below(clip, graph.clip_names.size()) || !is_below(options.layer, graph.layers.size()) ||
        (options.mask && !is_below(*options.mask, graph.mask_names.size())) || !is_duration(options.fade) ||
        !is_duration(std::abs(options.rate)) || !std::isfinite(options.start.value_or(0.0f) + options.weight)) {
        return false;
    }
    const Clip& played = character_.description().clips[static_cast<std::size_t>(clip)];
    const int layer = static_cast<int>(options.layer);
    const float start = options.start.value_or(options.rate < 0.0f ? played.duration : 0.0f);
    start_voice(graph, state_of(*this), layer,
                {.clock = std::clamp(start, 0.0f, played.duration),
                 .rate = options.rate,
                 // With no weight it would be left out of the plan, and its clock would stop.
                 .weight = std::clamp(options.weight, 1e-6f, 1.0f),
                 .fade = options.fade,
                 .player = graph.voice_player(clip, options.loop.value_or(played.loops)),
                 .mask = static_cast<std::uint16_t>(options.mask ? static_cast<int>(*options.mask) + 1
                                                                 : graph.layers[layer].mask),
                 .holds = options.hold,
                 .is_in_model = options.space.value_or(graph.layers[layer].space) == BlendSpace::model});
    return unsettle(graph, state_of(*this));
}

bool Instance::seek(LayerId layer, float seconds) noexcept {
    const Graph& graph = character_.data().graph;
    Voice* voice = leading_voice(graph, state_of(*this), layer);
    if (!voice || !std::isfinite(seconds)) return false;
    voice->clock = std::clamp(seconds, 0.0f, graph.players[voice->player].clip->duration);
    return unsettle(graph, state_of(*this));
}

bool Instance::stop(LayerId layer, float fade) noexcept {
    const Graph& graph = character_.data().graph;
    if (!leading_voice(graph, state_of(*this), layer) || !is_duration(fade)) return false;
    stop_voices(graph, state_of(*this), static_cast<int>(layer), fade);
    return unsettle(graph, state_of(*this));
}

bool Instance::go_to(LayerId layer, StateId state, float fade) noexcept {
    if (!is_below(state, character_.state_names(layer).size()) || !is_duration(fade)) return false;
    const Graph& graph = character_.data().graph;
    graph.machine_of(layer)->force(state_of(*this), static_cast<int>(state), fade);
    return unsettle(graph, state_of(*this));
}

bool Instance::set_channel(ChannelId channel, std::optional<float> value) noexcept {
    if (!is_below(channel, channels().size()) || !std::isfinite(value.value_or(0.0f))) return false;
    const State state = state_of(*this);
    const std::span held(state.at(character_.data().held_channels), channels().size());
    const auto index = static_cast<std::size_t>(channel);
    held[index] = value.value_or(std::numeric_limits<float>::quiet_NaN());
    if (value) writable(channels())[index] = *value;
    state[header_slot].holds_channels =
        value || !std::ranges::all_of(held, [](float each) { return std::isnan(each); });
    return true;
}

bool Instance::set_mask_weight(MaskId mask, JointId joint, float weight) noexcept {
    const CharacterData& data = character_.data();
    if (!is_below(mask, data.graph.mask_names.size()) || !is_below(joint, data.shape.joints) || !std::isfinite(weight))
        return false;
    Row* rows = state_of(*this).at(data.graph.masks[static_cast<std::size_t>(mask) + 1].own_rows);
    for (const int each : data.modifiers->subtrees().under(static_cast<int>(joint))) {
        set_joint_weight(rows, each, std::clamp(weight, 0.0f, 1.0f), data.description);
    }
    return unsettle(data.graph, state_of(*this));
}

}  // namespace sinew
