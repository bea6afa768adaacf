#pragma once

#include "sinew/character_file.h"
#include "sinew/description.h"

namespace sinew {

struct Analysis;

/// Adds a clip's mirror image, and gives its name.
std::string add_mirror_image(const std::string& clip, CharacterFile& resolved);

/// Adds the clips that the default graph needs and the rig lacks: mirrors of one-sided strafes and manoeuvres, and the
/// walk reversed if nothing goes backwards.
void add_stand_ins(const Analysis& analysis, CharacterFile& resolved);

/// One layer and its parameters. With no clips it has no layer.
[[nodiscard]] GraphSpec default_graph(const Description& description);

/// Replaces the base layer. The graph keeps its other layers, and the parameters it has.
void install_base_layer(GraphSpec made, GraphSpec& graph);

/// A first layer that names no root, as in `{"name": "base"}`, leaves room for the default one under other layers.
[[nodiscard]] bool lacks_base_layer(const GraphSpec& graph);

}  // namespace sinew
