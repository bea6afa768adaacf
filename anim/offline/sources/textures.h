#pragma once

#include "import/source_rig.h"
#include "sources/sources.h"

namespace sinew {

/// Gives `model` the rig's materials and their textures, embedded or found near the file. Adds the files that
/// it reads, and a warning for each texture that it cannot use, to `sources`.
void load_materials(const SourceRig& rig, Model& model, Sources& sources);

/// As RGBA pixels. Its width is 0 if it cannot be decoded.
[[nodiscard]] Texture decoded(const Texture& texture);

}  // namespace sinew
