#include "import/assimp/node_tree.h"

#include <fmt/core.h>

namespace sinew {
namespace {

/// As Assimp splits its keys: a mirror negates all three scales, and so stays uniform if it can.
Transform split(const Affine& matrix) {
    Transform transform = decompose(matrix);
    if (transform.scale.x < 0.0f) {
        transform.scale *= glm::vec3(1.0f, -1.0f, -1.0f);
        transform.rotation *= glm::quat(0.0f, left_axis);
    }
    return transform;
}

bool has_shear(const Affine& matrix, const Transform& split_matrix) {
    const Affine again = to_affine(split_matrix);
    float error = 0.0f;
    for (int row = 0; row < 3; ++row) error += glm::distance(matrix.rows[row], again.rows[row]);
    return error > 0.01f * glm::length(split_matrix.scale);
}

int look_up(std::string_view name, const std::unordered_map<std::string, int>& first,
            const std::unordered_map<std::string, int>& second) {
    for (const auto* nodes : {&first, &second}) {
        if (const auto found = nodes->find(std::string(name)); found != nodes->end()) return found->second;
    }
    return -1;
}

}  // namespace

HelperName split_helper_name(std::string_view name) noexcept {
    constexpr std::string_view tag = "_$AssimpFbx$_";
    const std::size_t at = name.find(tag);
    if (at == std::string_view::npos) return {name, {}};
    return {name.substr(0, at), name.substr(at + tag.size())};
}

int pivot_part(std::string_view part) noexcept {
    const auto* found = std::find(pivot_parts.begin(), pivot_parts.end(), part);
    return found == pivot_parts.end() ? -1 : static_cast<int>(found - pivot_parts.begin());
}

NodeTree::NodeTree(const aiScene& scene, bool skip_root, SourceRig& rig) {
    struct Visit {
        Origin origin;
        int parent = -1;
    };
    std::vector<Visit> pending{{{scene.mRootNode}}};
    while (!pending.empty()) {
        Visit visit = pending.back();
        pending.pop_back();
        const aiNode& node = *visit.origin.node;
        const std::string_view part = split_helper_name(node.mName.C_Str()).part;
        if (const int index = pivot_part(part); index >= 0) {
            visit.origin.parts[index] = split(to_affine(node.mTransformation));
        } else if (part.empty() && !(skip_root && &node == scene.mRootNode)) {
            visit = {{}, add(visit.origin, visit.parent, rig)};
        } else if (!part.empty() && !part.ends_with("Inverse")) {
            // A geometric part moves the node's meshes alone, so the inverse that shields its children is dropped.
            visit.origin.node_from_mesh = visit.origin.node_from_mesh * to_affine(node.mTransformation);
        }
        for (unsigned child = node.mNumChildren; child-- > 0;) {
            visit.origin.node = node.mChildren[child];
            if (visit.origin.node != nullptr) pending.push_back(visit);
        }
    }

    const auto mark_equipment = [&](const aiString& name) {
        if (const int node = find_joint(to_string(name)); node >= 0) rig.nodes[node].is_equipment = true;
    };
    for (unsigned camera = 0; camera < scene.mNumCameras; ++camera) mark_equipment(scene.mCameras[camera]->mName);
    for (unsigned light = 0; light < scene.mNumLights; ++light) mark_equipment(scene.mLights[light]->mName);
}

int NodeTree::add(const Origin& origin, int parent, SourceRig& rig) {
    const Affine matrix = to_affine(origin.node->mTransformation);
    SourceNode node{to_string(origin.node->mName), parent};
    for (const std::optional<Transform>& part : origin.parts) {
        if (part) node.rest = concatenate(node.rest, *part);
    }
    const Transform own = split(matrix);
    node.rest = concatenate(node.rest, own);
    if (has_shear(matrix, own)) {
        rig.report(Severity::warning, fmt::format("the transform of \"{}\" has a shear, which is dropped", node.name),
                   {}, node.name);
    }

    const auto index = static_cast<int>(origins_.size());
    (origin.node->mNumMeshes > 0 ? mesh_nodes_ : plain_nodes_).emplace(node.name, index);
    origins_.push_back(origin);
    rig.nodes.push_back(std::move(node));
    return index;
}

int NodeTree::find_joint(std::string_view name) const {
    return look_up(name, plain_nodes_, mesh_nodes_);
}

int NodeTree::find_mesh_node(std::string_view name) const {
    return look_up(name, mesh_nodes_, plain_nodes_);
}

}  // namespace sinew
