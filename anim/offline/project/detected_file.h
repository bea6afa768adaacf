#pragma once

#include "sinew/project.h"

namespace sinew {

/// What `init` writes: the resolved file, with more of what was detected written in: the body map, and the
/// gaits' loops and foot-downs. It builds the same character.
[[nodiscard]] CharacterFile detected_file(const Project& project);

}  // namespace sinew
