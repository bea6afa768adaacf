#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>

namespace sinew {

struct ChildLimits {
    double seconds = 30.0;  ///< Of processor time. A child that is waiting gets a few times as long by the clock.
    std::size_t bytes = std::size_t{8} << 30;  ///< Of memory, beyond what it started with.
    const std::atomic<bool>* cancel = nullptr;
};

struct ChildResult {
    enum class End { returned, threw, crashed, timed_out, out_of_memory, cancelled };

    End end = End::returned;
    std::string output;  ///< What the function returned, the exception's message, or the signal's name.
};

/// Runs `function` in a copy of this process, so that no abort, crash or hang in it reaches the caller, and nor
/// does any side effect. The copy has only the calling thread: `function` must take no lock that others use.
/// A copy that stalls for a second is started again, a few times at most.
/// Where there is no `fork` it is simply called. Throws MachineError if no process can be started.
[[nodiscard]] ChildResult run_in_child(const std::function<std::string()>& function, const ChildLimits& limits = {});

}  // namespace sinew
