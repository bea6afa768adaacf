#pragma once

#include "sinew/model.h"

namespace sinew {

/// The mesh at one of `detail_levels`, ordered for drawing. Level 0 keeps every triangle, and level 1 keeps so close
/// to the surface that it can cast its shadow. The vertices that remain keep their weights and morphs.
[[nodiscard]] Mesh simplify(const Mesh& mesh, int detail);

/// Whether it is watertight and wound outwards, so that its back faces never show.
[[nodiscard]] bool is_solid(const Mesh& mesh);

}  // namespace sinew
