#pragma once

#include <string>
#include <string_view>

#include "import/source_rig.h"

// How a rig crosses from the process that read it. Both ends are one program, so this is no file format.
namespace sinew {

[[nodiscard]] std::string to_bytes(const SourceRig& rig);
[[nodiscard]] SourceRig source_rig_from(std::string_view bytes);

}  // namespace sinew
