#pragma once

#include <string_view>
#include <unordered_map>

#include "import/assimp/scene_reader.h"

namespace sinew {

/// Fills a rig's nodes from a scene, and remembers where each came from.
class NodeTree {
public:
    /// `skip_root` leaves out a root that Assimp made up. Rest transforms are left for `take_rest` to fill.
    NodeTree(const aiScene& scene, bool skip_root, SourceRig& rig);

    [[nodiscard]] const aiNode& origin(int node) const noexcept { return *origins_[node]; }

    /// Gives the node the transform that Assimp found for it.
    void take_rest(int node, SourceRig& rig) const { rig.set_rest(node, to_affine(origin(node).mTransformation)); }

    /// Assimp knows nodes only by name, though names may be missing or repeated, so readers show it numbers instead.
    /// This is the one that the node was given, or -1.
    [[nodiscard]] int number_of(int node) const;

    /// By the name that Assimp has. Where nodes share one, bones and transform keys mean one with no mesh and morph
    /// keys one with a mesh. -1 if there is none.
    [[nodiscard]] int find_joint(std::string_view name) const;
    [[nodiscard]] int find_mesh_node(std::string_view name) const;

private:
    std::vector<const aiNode*> origins_;
    std::unordered_map<std::string, int> plain_nodes_;
    std::unordered_map<std::string, int> mesh_nodes_;
};

/// The number that stood in for a name; -1 if it is none.
[[nodiscard]] int number_in(const aiString& name);

}  // namespace sinew
