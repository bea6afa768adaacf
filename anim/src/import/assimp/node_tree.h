#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "import/assimp/scene_reader.h"

namespace sinew {

/// The factors of an FBX node's transform, in the order in which they multiply. Assimp gives each as a helper node.
constexpr std::array<std::string_view, 11> pivot_parts{
    "Translation",          "RotationOffset", "RotationPivot", "PreRotation", "Rotation",           "PostRotation",
    "RotationPivotInverse", "ScalingOffset",  "ScalingPivot",  "Scaling",     "ScalingPivotInverse"};

/// Where a name is a helper's, the node's name and the part's; else the name and nothing.
struct HelperName {
    std::string_view node;
    std::string_view part;
};

[[nodiscard]] HelperName split_helper_name(std::string_view name) noexcept;

/// An index into `pivot_parts`, or -1.
[[nodiscard]] int pivot_part(std::string_view part) noexcept;

/// Fills a rig's nodes from a scene, with each chain of helpers folded into one node, and remembers what they were.
class NodeTree {
public:
    struct Origin {
        const aiNode* node = nullptr;
        std::array<std::optional<Transform>, pivot_parts.size()> parts;
        Affine node_from_mesh;
    };

    /// `skip_root` leaves out a root that Assimp made up.
    NodeTree(const aiScene& scene, bool skip_root, SourceRig& rig);

    [[nodiscard]] const Origin& origin(int node) const noexcept { return origins_[node]; }

    /// Where nodes share a name, bones and transform keys mean one with no mesh and morph keys one with a mesh.
    /// -1 if there is none.
    [[nodiscard]] int find_joint(std::string_view name) const;
    [[nodiscard]] int find_mesh_node(std::string_view name) const;

private:
    int add(const Origin& origin, int parent, SourceRig& rig);

    std::vector<Origin> origins_;
    std::unordered_map<std::string, int> plain_nodes_;
    std::unordered_map<std::string, int> mesh_nodes_;
};

}  // namespace sinew
