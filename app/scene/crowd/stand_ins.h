#pragma once

#include <span>

#include "renderer/draw_list.h"

// Older ways to animate a mesh, made from a skinned one for comparison.
namespace sinew {

/// Each triangle goes wholly to the joint that moves it most, so the surface cracks where joints bend.
[[nodiscard]] Model as_rigid_parts(const Model& model);

/// The poses as morph targets of an unskinned model: channel `i` at 1 gives pose `i`.
[[nodiscard]] Model as_vertex_poses(std::span<const Figure> poses);

/// The channels that play such a model's `count` poses as a loop, `progress` of the way through.
[[nodiscard]] std::vector<float> loop_weights(int count, float progress);

}  // namespace sinew
