#pragma once

#include <span>
#include <vector>

#include "sources/sources.h"

namespace sinew {

enum class SkinFault {
    influences,    ///< How many joints the file gives a vertex.
    weight_error,  ///< Metres from where all of those would put it.
    stretch,       ///< The share by which its most stretched edge has grown.
    lost_volume,   ///< The share of the volume around it that linear blending takes away.
};

/// For each vertex of each mesh, its worst over `palettes`, of which the first is the pose to measure stretch from.
/// `full_weights` number the meshes as `model` does.
[[nodiscard]] std::vector<std::vector<float>> measure_skin(SkinFault fault, const Model& model,
                                                           std::span<const FullWeights> full_weights,
                                                           std::span<const std::vector<Affine>> palettes);

}  // namespace sinew
