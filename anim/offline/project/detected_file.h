#pragma once

#include "sinew/project.h"

namespace sinew {

/// The project's document with more of what was detected written in, ready to be edited: the body map, and the
/// gaits' loops and foot-downs. It builds the same character.
[[nodiscard]] CharacterFile detected_file(const Project& project);

}  // namespace sinew
