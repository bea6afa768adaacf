#pragma once

#include "import/gltf/file.h"
#include "import/source_rig.h"

namespace sinew::gltf {

/// The file's material of this number, with its embedded pictures; a plain grey one for -1.
[[nodiscard]] SourceMaterial read_material(File& file, int index);

}  // namespace sinew::gltf
