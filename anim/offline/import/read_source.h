#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "anim/platform/helper_process.h"
#include "import/source_rig.h"
#include "import/space.h"

namespace sinew {

/// Reads files through helper processes, which may abort, crash or hang without harm. Threads may share one: each gets
/// a helper of its own, and the helpers end with the reader.
class SourceReader {
public:
    /// The rig comes back repaired and in Sinew's space. Throws Error as "PATH: cause", and MachineError if no helper
    /// can be started.
    [[nodiscard]] SourceRig read(const std::filesystem::path& path, const SpaceOverrides& space,
                                 const std::atomic<bool>* cancel);

private:
    [[nodiscard]] HelperReply ask(std::string_view request, const HelperLimits& limits);

    std::mutex mutex_;
    std::vector<std::unique_ptr<HelperProcess>> idle_;
};

}  // namespace sinew
