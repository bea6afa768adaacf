#pragma once

#include "import/assimp/node_tree.h"
#include "import/gltf/file.h"

namespace sinew::gltf {

/// Reads the humanoid map, spring bones and node constraints of VRM 0.x and 1.0. The nodes must have their rest pose.
void read_vrm(const Json& json, const NodeTree& tree, SourceRig& rig);

}  // namespace sinew::gltf
