#pragma once

#include <map>

#include "import/collada/transform.h"
#include "import/source_rig.h"

namespace sinew::collada {

/// A <morph>, as it plays on the rig.
struct Morph {
    Element weights;               ///< Its <source>.
    std::vector<Element> targets;  ///< Geometries.

    /// By the rig's node that shows it: the channel of its first target. The others follow.
    std::map<int, int> first_channels;
};

/// Where a document's elements went in the rig, for its animations to address.
struct Scene {
    struct Node {
        std::string name;  ///< As the file spells it.
        std::vector<TransformStep> steps;
        std::vector<int> uses;  ///< The rig's nodes: more than one if it is instanced.
    };

    std::map<Element, Node> nodes;
    std::map<Element, Morph> morphs;  ///< By base geometry.
};

/// Takes each node's name and transform out of the document, and names the node by its number.
[[nodiscard]] Scene take_nodes(Document& document);

}  // namespace sinew::collada
