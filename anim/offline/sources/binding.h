#pragma once

#include <vector>

#include "import/source_rig.h"

namespace sinew {

/// How one node of a clip's file drives the model.
struct NodeLink {
    int target = -1;  ///< The model's node, or -1.

    /// Clear when the two hang from different things, as when only one file has an armature node. The node is
    /// then placed relative to `anchor`, an ancestor that both have, or -1 for the world.
    bool is_direct = true;
    int anchor = -1;
    Affine parent_from_anchor;  ///< In the model, at rest.
};

/// How the clips of one file drive a model.
struct Binding {
    std::vector<NodeLink> nodes;  ///< By the file's node.
    std::vector<int> morphs;      ///< By the file's morph: the model's, or -1.
    std::vector<std::string> ambiguous_names;
};

[[nodiscard]] Binding bind_to_itself(const SourceRig& rig);
[[nodiscard]] Binding bind_by_name(const SourceRig& source, const SourceRig& model);

/// Whether the clips of `source` would wreck `model` if played as they are: its joints have other names, other
/// axes or clearly other lengths.
[[nodiscard]] bool is_another_skeleton(const SourceRig& source, const SourceRig& model, const Binding& binding);

/// By morph. A name that several nodes use gains the node's.
[[nodiscard]] std::vector<std::string> channel_names(const SourceRig& rig);

}  // namespace sinew
