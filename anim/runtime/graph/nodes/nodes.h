#pragma once

#include <memory>

#include "graph/compiler.h"

namespace sinew {

[[nodiscard]] std::unique_ptr<Node> make_clip_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_empty_node(Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_average_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_space_node(const NodeSpec& spec, Compiler& compiler, const Place& place);
[[nodiscard]] std::unique_ptr<Node> make_overlay_node(const NodeSpec& spec, Compiler& compiler, const Place& place);

/// `layer` over the layers `below` it.
[[nodiscard]] std::unique_ptr<Node> make_layer_node(std::unique_ptr<Node> below, const LayerSpec& layer,
                                                    Compiler& compiler, const Place& place);

}  // namespace sinew
