#pragma once

#include "import/assimp/node_tree.h"
#include "import/gltf/file.h"

namespace sinew::gltf {

/// Call it once the rig has its morphs.
[[nodiscard]] SourceClip read_animation(File& file, const Json& animation, const NodeTree& tree, SourceRig& rig);

}  // namespace sinew::gltf
