#pragma once

#include "import/source_rig.h"
#include "sources/sources.h"

namespace sinew {

/// One for each of the rig's meshes. Call it before they are moved into a model.
[[nodiscard]] std::vector<MeshNote> note_meshes(const SourceRig& rig);

}  // namespace sinew
