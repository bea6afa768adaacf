#pragma once

#include <span>
#include <vector>

#include "sinew/model.h"

namespace sinew {

/// A model's meshes at one of `detail_levels`, ordered for drawing. Level 0 keeps every triangle, level 1 keeps so
/// close to the surface that it can cast its shadow, and the last has a few dozen in all, so a small mesh may be left
/// with none. The vertices that remain keep their weights and morphs, and a textured mesh its colours.
[[nodiscard]] std::vector<Mesh> simplify(std::span<const Mesh> meshes, int detail,
                                         std::span<const Material> materials = {});

/// Whether it is watertight and wound outwards, so that its back faces never show.
[[nodiscard]] bool is_solid(const Mesh& mesh);

}  // namespace sinew
