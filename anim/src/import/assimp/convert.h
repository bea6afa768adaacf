#pragma once

#include "import/assimp/node_tree.h"

// From Assimp's scene to a rig whose nodes a NodeTree has filled.
namespace sinew {

/// The formats whose meshes and materials mean something of their own.
enum class Dialect { fbx, gltf, other };

/// Fills the meshes, morphs and materials, and marks the bones. Vertices are not yet welded.
void convert_meshes(const aiScene& scene, const NodeTree& tree, Dialect dialect, SourceRig& rig);

[[nodiscard]] SourceMaterial convert_material(const aiScene& scene, const aiMaterial& material, Dialect dialect);

/// Keys are in seconds, and the clip spans them. Call it after `convert_meshes`.
[[nodiscard]] SourceClip convert_clip(const aiAnimation& animation, const NodeTree& tree, SourceRig& rig);

/// Nodes, meshes and clips, for a format that needs no more. `skip_root` is as for NodeTree.
void convert_scene(const aiScene& scene, bool skip_root, SourceRig& rig);

}  // namespace sinew
