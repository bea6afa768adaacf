#pragma once

#include <span>
#include <vector>

#include "renderer/draw_list.h"

// Skinning in plain code: the reference that the vertex shader is held against.
namespace sinew {

struct SkinnedVertex {
    glm::vec3 position{0.0f};
    glm::vec3 normal{0.0f};
};

/// For any vertex: because the figure says so, or its model does.
[[nodiscard]] bool uses_dual_quaternions(const Figure& figure) noexcept;

/// Every vertex in world space, mesh after mesh, after morphs and skinning.
[[nodiscard]] std::vector<SkinnedVertex> skin_vertices(const Figure& figure);

/// A palette entry as a stretch followed by a rigid motion. Dual quaternion skinning blends the two apart.
struct RigidAndStretch {
    glm::vec4 real{0.0f, 0.0f, 0.0f, 1.0f};  ///< x, y, z, w.
    glm::vec4 dual{0.0f};
    Affine stretch;
};

/// The stretch leaves `pivot`, the joint's place in the bind pose, where it is.
[[nodiscard]] RigidAndStretch split_rigid(const Affine& matrix, const glm::vec3& pivot) noexcept;
[[nodiscard]] std::vector<RigidAndStretch> split_rigid(const Model& model, std::span<const Affine> palette);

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
