#pragma once

#include <span>

#include "build/assemble/project_helpers.h"
#include "data/body_map.h"
#include "data/clip.h"

namespace sinew {

/// A character's clips by the parts they play.
struct Cast {
    const Document& document;
    std::span<const Clip> clips;
    const BodyMap& body;

    /// Null if there is none.
    [[nodiscard]] const Clip* named(std::string_view name) const noexcept;
    [[nodiscard]] const Clip* role(std::string_view name) const;
};

[[nodiscard]] GaitSpeeds gait_speeds(const Cast& cast);

/// The document with the clip settings that the default graph needs: loops and speeds for gaits that lack them,
/// mirrors of one-sided strafes, and the walk reversed if nothing goes backwards.
[[nodiscard]] Document with_stand_ins(const Cast& cast);

/// One layer and its parameters. With no clips it has no layer.
[[nodiscard]] GraphSpec default_graph(const Cast& cast);

/// Replaces the base layer. The graph keeps its other layers, and the parameters it has.
void install_base_layer(GraphSpec made, GraphSpec& graph);

/// A first layer that names no root, as in `{"name": "base"}`, leaves room for the default one under other layers.
[[nodiscard]] bool lacks_base_layer(const GraphSpec& graph);

}  // namespace sinew
