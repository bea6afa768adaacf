#pragma once

#include <map>

#include "import/assimp/node_tree.h"
#include "import/fbx/objects.h"

namespace sinew::fbx {

/// A blend shape channel on one node. It passes through its shapes in turn as its percentage rises.
///
/// The last shape is a morph target whose weight is simply that percentage. Each in-between is a further target that
/// corrects it, and is at full weight where the in-between is due.
struct ShapeChannel {
    const Record* record = nullptr;
    int node = 0;
    std::vector<float> percents;  ///< At which each shape is whole; ascending.
    std::vector<int> morphs;      ///< By shape.

    [[nodiscard]] float weight(std::size_t shape, float percent) const noexcept;
};

/// Gives Assimp's meshes what it loses of their deformers: blend shapes, bind matrices and the kind of skinning.
class Deformers {
public:
    /// `models` are by node.
    Deformers(const Objects& objects, std::span<const Record* const> models, SourceRig& rig)
        : objects_(objects), models_(models), rig_(rig) {}

    /// For a mesh that Assimp made of `geometry`. Meshes must come in Assimp's order.
    void amend(const Record& geometry, const aiMesh& source, SourceMesh& mesh);

    std::vector<ShapeChannel> channels;

private:
    class ControlPoints;

    void add_skin(const Record& skin, const aiMesh& source, const ControlPoints& points, SourceMesh& mesh) const;
    void add_shapes(const Record& channel, const ControlPoints& points, SourceMesh& mesh);

    const Objects& objects_;
    std::span<const Record* const> models_;
    SourceRig& rig_;
    std::map<std::pair<int, const Record*>, std::size_t> parts_seen_;  ///< By node and geometry.
};

}  // namespace sinew::fbx
