#include "renderer/skinning.h"

#include <algorithm>
#include <cmath>

#include "sinew/maths.h"

namespace sinew {
bool uses_dual_quaternions(const Figure& figure) noexcept {
    const auto asks = [](const Mesh& mesh) { return !mesh.dual_quaternion_shares.empty(); };
    if (figure.skinning == Skinning::linear) return false;
    return figure.skinning == Skinning::dual_quaternion || std::ranges::any_of(figure.model->meshes, asks);
}

std::vector<SkinnedVertex> skin_vertices(const Figure& figure) {
    std::vector<SkinnedVertex> skinned;
    if (!figure.model) return skinned;
    std::vector<Affine> palette = figure.palette;
    palette.resize(std::max<std::size_t>(figure.model->skin.size(), 1));
    Skinner skinner(*figure.model, figure.skinning == Skinning::dual_quaternion);
    for (const SkinnedVertex& vertex : skinner.skin(palette, figure.channels)) {
        skinned.push_back({transform_point(figure.world_from_model, vertex.position),
                           transform_normal(figure.world_from_model, vertex.normal)});
    }
    return skinned;
}

Bounds bounds_of(std::span<const Mesh> meshes) noexcept {
    Bounds bounds;
    for (const Mesh& mesh : meshes) {
        for (const Vertex& vertex : mesh.vertices) bounds.add(vertex.position);
    }
    return bounds;
}

SkinBounds::SkinBounds(const Model& model) : slots_(std::max<std::size_t>(model.skin.size(), 1)) {
    for (const Mesh& mesh : model.meshes) {
        std::vector<Bounds> reach;
        reach.reserve(mesh.vertices.size());
        for (const Vertex& vertex : mesh.vertices) reach.push_back({vertex.position, vertex.position});
        for (const MorphTarget& morph : mesh.morphs) {
            for (const MorphOffset& offset : morph.offsets) {
                reach[offset.vertex].add(mesh.vertices[offset.vertex].position + offset.position);
            }
        }
        for (std::size_t i = 0; i < reach.size(); ++i) {
            for (int k = 0; k < 4; ++k) {
                if (mesh.vertices[i].weights[k] > 0.0f) slots_[mesh.vertices[i].slots[k]].add(reach[i]);
            }
        }
    }
}

Bounds SkinBounds::posed(std::span<const Affine> palette) const noexcept {
    Bounds all;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        all.add(slot < palette.size() ? transform_bounds(palette[slot], slots_[slot]) : slots_[slot]);
    }
    return all;
}

}  // namespace sinew
