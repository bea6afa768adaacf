#pragma once

#include <functional>

#include "import/assimp/node_tree.h"

// From Assimp's scene to a rig whose nodes a NodeTree has filled.
namespace sinew {

/// What a format's reader knows about meshes that Assimp does not.
struct MeshDialect {
    bool is_gltf = false;  ///< Its vertex colours and tangents mean something of their own.

    /// Gives a material in place of Assimp's reading of it.
    std::function<SourceMaterial(const aiMaterial& source)> material;

    /// Called for each use of a mesh, while its vertices are still Assimp's and it has a bone for each of Assimp's.
    /// A bone whose name was not found has the node -1, and is dropped unless this gives it one.
    std::function<void(const aiMesh& source, SourceMesh& mesh)> amend;
};

/// Fills the meshes, morphs and materials, and marks the bones. Vertices are not yet welded.
void convert_meshes(const aiScene& scene, const NodeTree& tree, const MeshDialect& dialect, SourceRig& rig);

/// Maps a Phong or Lambert material, or a modelling program's own physical one, onto the metallic-roughness model.
[[nodiscard]] SourceMaterial convert_material(const aiScene& scene, const aiMaterial& material);

/// Keys are in seconds, and the clip spans them. Call it after `convert_meshes`.
[[nodiscard]] SourceClip convert_clip(const aiAnimation& animation, const NodeTree& tree, SourceRig& rig);

}  // namespace sinew
