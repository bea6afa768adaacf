#pragma once

#include "renderer/solids.h"

namespace sinew {

/// A bead on each visible joint and a bone to it from its parent. The left side is blue and the right orange.
void append_bones(std::vector<Solid>& solids, const Figure& figure);

/// The same bones as a mesh, for drawing a rig that has none in a crowd. It has a skin slot for each joint.
[[nodiscard]] Model make_bone_model(const Skeleton& skeleton);

/// In world space, around the figure's mesh, or its bones if it has none. It visits every vertex.
[[nodiscard]] Bounds measure(const Figure& figure);

}  // namespace sinew
