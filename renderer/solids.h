#pragma once

#include <vector>

#include "renderer/draw_list.h"

namespace sinew {

/// Each fills the cube from -0.5 to 0.5, but a bone, which runs from the origin to +Y. A bead is a coarse sphere.
enum class Primitive { box, sphere, cylinder, ramp, bone, bead };
constexpr int primitive_count = 6;

/// One placed primitive. Shapes and skeletons are both drawn as these.
struct Solid {
    Affine world_from_solid;
    glm::vec4 colour{1.0f};
    Primitive primitive = Primitive::box;
    bool gridded = false;
    int joint = 0;  ///< For part of a skeleton, the joint that carries it.
};

[[nodiscard]] const Mesh& mesh_of(Primitive primitive);
[[nodiscard]] Bounds bounds_of(const Solid& solid) noexcept;

void append_solids(std::vector<Solid>& solids, const Shape& shape);

}  // namespace sinew
