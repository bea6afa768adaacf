#pragma once

#include <cstdint>
#include <span>

#include "graph/state_block.h"
#include "sinew/character.h"

namespace sinew {

struct Graph;

/// A clip that the host plays over a layer's graph.
struct Voice {
    double clock;  ///< Seconds that run on from loop to loop.
    float rate;
    float weight;
    float level;  ///< How far it has faded in, from 0 to 1, before the curve.
    float fade;   ///< Seconds from 0 to 1, or back once it is stopped.
    std::uint16_t player;
    std::uint16_t mask;
    bool holds;
    bool is_in_model;
    bool is_stopped;
    bool is_used;
};

/// One that plays, and those that it has interrupted. A further one hands the faintest's weight to the heaviest.
constexpr int voices_per_layer = 3;

/// Those in use, the oldest first.
[[nodiscard]] std::span<Voice> voices_of(const Graph& graph, State state, int layer) noexcept;
/// The one that has not been stopped. Null if there is none, or no such layer.
[[nodiscard]] Voice* leading_voice(const Graph& graph, State state, LayerId layer) noexcept;

void start_voice(const Graph& graph, State state, int layer, const Voice& voice) noexcept;
void stop_voices(const Graph& graph, State state, int layer, float fade) noexcept;
/// Moves the fades on, and frees the voices that have ended. Returns whether any weight is still changing.
bool advance_voices(const Graph& graph, State state, int layer, float seconds) noexcept;
/// Its weight, with its fades.
[[nodiscard]] float voice_weight(const Graph& graph, const Voice& voice) noexcept;

}  // namespace sinew
