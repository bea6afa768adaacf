#pragma once

#include <array>

#include "renderer/draw_list.h"
#include "renderer/simplify.h"

namespace sinew {

/// The far levels of detail. Each is one skinned mesh for the whole model, with its colours in the vertices.
struct Proxies {
    static constexpr int material_index = -2;  ///< What their meshes name.

    Material material;
    std::array<DetailLevel, detail_levels - first_proxy_level> levels;
};

/// They go on from a level of so many `triangles`, down to a few dozen.
[[nodiscard]] Proxies make_proxies(const Model& model, int triangles);

}  // namespace sinew
