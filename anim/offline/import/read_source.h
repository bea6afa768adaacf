#pragma once

#include <atomic>
#include <filesystem>

#include "import/source_rig.h"
#include "import/space.h"

namespace sinew {

/// Reads one file, in a child process that may abort, crash or hang without harm. The rig comes back repaired and
/// in Sinew's space. Throws Error as "PATH: cause". Any thread may call it.
[[nodiscard]] SourceRig read_source(const std::filesystem::path& path, const SpaceOverrides& space = {},
                                    const std::atomic<bool>* cancel = nullptr);

}  // namespace sinew
