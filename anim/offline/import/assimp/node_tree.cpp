#include "import/assimp/node_tree.h"

#include <charconv>

namespace sinew {
namespace {

int look_up(std::string_view name, const std::unordered_map<std::string, int>& first,
            const std::unordered_map<std::string, int>& second) {
    for (const auto* nodes : {&first, &second}) {
        if (const auto found = nodes->find(std::string(name)); found != nodes->end()) return found->second;
    }
    return -1;
}

}  // namespace

int number_in(const aiString& name) {
    int number = -1;
    std::from_chars(name.data, name.data + name.length, number);
    return number;
}

NodeTree::NodeTree(const aiScene& scene, bool skip_root, SourceRig& rig) {
    std::vector<std::pair<const aiNode*, int>> pending{{scene.mRootNode, -1}};
    while (!pending.empty()) {
        const auto [node, parent] = pending.back();
        pending.pop_back();
        int index = -1;
        if (!skip_root || node != scene.mRootNode) {
            index = static_cast<int>(origins_.size());
            origins_.push_back(node);
            rig.nodes.push_back({to_string(node->mName), parent});
            (node->mNumMeshes > 0 ? mesh_nodes_ : plain_nodes_).emplace(rig.nodes.back().name, index);
        }
        for (unsigned child = node->mNumChildren; child-- > 0;) {
            if (node->mChildren[child] != nullptr) pending.emplace_back(node->mChildren[child], index);
        }
    }

    const auto mark_equipment = [&](const aiString& name) {
        if (const int node = find_joint(to_string(name)); node >= 0) rig.nodes[node].is_equipment = true;
    };
    for (unsigned camera = 0; camera < scene.mNumCameras; ++camera) mark_equipment(scene.mCameras[camera]->mName);
    for (unsigned light = 0; light < scene.mNumLights; ++light) mark_equipment(scene.mLights[light]->mName);
}

int NodeTree::number_of(int node) const {
    return number_in(origin(node).mName);
}

int NodeTree::find_joint(std::string_view name) const {
    return look_up(name, plain_nodes_, mesh_nodes_);
}

int NodeTree::find_mesh_node(std::string_view name) const {
    return look_up(name, mesh_nodes_, plain_nodes_);
}

}  // namespace sinew
