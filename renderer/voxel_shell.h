#pragma once

#include "sinew/model.h"

namespace sinew {

/// What shows of a model in its bind pose, remeshed as one closed surface with no inner parts. Its vertices lie on the
/// model and have the weights there, and the colour of the material and its texture. `cells` span the longest side.
[[nodiscard]] Mesh voxel_shell(const Model& model, int cells);

}  // namespace sinew
