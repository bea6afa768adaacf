#pragma once

#include "sinew/model.h"
#include "sinew/skeleton.h"

namespace sinew {

/// The diagonal of the box around the meshes as bound, or around the joints if there are none. Never 0.
[[nodiscard]] float size_of(const Skeleton& skeleton, const Model& model);

}  // namespace sinew
