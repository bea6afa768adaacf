#pragma once

#include <memory>

#include "graph/compiler.h"

namespace sinew {

[[nodiscard]] std::unique_ptr<Node> make_clip_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_empty_node(Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_average_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_space_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_warp_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_overlay_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_manoeuvre_node(const NodeSpec& spec, Compiler& compiler, const Place& place);

/// `layer` over the layers `below` it.
[[nodiscard]] std::unique_ptr<Node> make_layer_node(std::unique_ptr<Node> below, const LayerSpec& layer,
                                                    Compiler& compiler, const Place& place);

/// What the host plays on `layer`, over that layer and those `below` it.
[[nodiscard]] std::unique_ptr<Node> make_voices_node(std::unique_ptr<Node> below, int layer, Compiler& compiler);
/// Adds a player that plays a clip once on `clock`, and gives its index.
[[nodiscard]] int add_take_player(int clip, Slot<PlayerState> clock, Compiler& compiler, const Place& place);
/// Gives every clip the two players that `Graph::voice_player` finds.
void add_voice_players(Compiler& compiler);

}  // namespace sinew
