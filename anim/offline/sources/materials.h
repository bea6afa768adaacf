#pragma once

#include "import/source_rig.h"
#include "sources/sources.h"

namespace sinew {

/// Gives `model` the rig's materials and their textures, embedded or found near the file. Adds to `sources` the files
/// that it reads, and each texture that it cannot use, with a warning.
void load_materials(const SourceRig& rig, const LoadOptions& options, Model& model, Sources& sources);

}  // namespace sinew
