#pragma once

#include <span>
#include <vector>

#include "renderer/draw_list.h"
#include "sinew/skinning.h"

// Skinning in plain code: the reference that the vertex shader is held against.
namespace sinew {

/// For any vertex: because the figure says so, or its model does.
[[nodiscard]] bool uses_dual_quaternions(const Figure& figure) noexcept;

/// Every vertex in world space, mesh after mesh, after morphs and skinning.
[[nodiscard]] std::vector<SkinnedVertex> skin_vertices(const Figure& figure);

/// In the bind pose.
[[nodiscard]] Bounds bounds_of(std::span<const Mesh> meshes) noexcept;

/// Bounds that follow the animation: a box for each skin slot, around the vertices that it moves.
class SkinBounds {
public:
    /// Allows for any one morph at full weight, or a mix whose weights sum to 1.
    explicit SkinBounds(const Model& model);

    /// In model space. Empty for a model with no mesh.
    [[nodiscard]] Bounds posed(std::span<const Affine> palette) const noexcept;

private:
    std::vector<Bounds> slots_;
};

}  // namespace sinew
