#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "anim/platform/process.h"

namespace sinew {

/// For one request.
struct HelperLimits {
    double seconds = 30.0;  ///< Of processor time. A helper that is waiting gets a few times as long by the clock.
    std::size_t bytes = std::size_t{8} << 30;
    const std::atomic<bool>* cancel = nullptr;
};

struct HelperReply {
    enum class End { returned, threw, crashed, timed_out, out_of_memory, cancelled };
    End end = End::returned;
    std::string output;  ///< The answer, the exception's message, or the signal's name.
};

/// Another program that answers requests, so that no abort, crash or hang in it reaches this one.
class HelperProcess {
public:
    /// The first argument is the program's path. Throws MachineError if it cannot be started.
    explicit HelperProcess(const std::vector<std::string>& arguments) : process_(arguments) {}

    /// Unless the helper returned or threw, it is of no further use.
    [[nodiscard]] HelperReply ask(std::string_view request, const HelperLimits& limits = {});

private:
    [[nodiscard]] std::optional<HelperReply> receive(std::span<std::byte> bytes, const HelperLimits& limits);
    [[nodiscard]] std::optional<HelperReply::End> limit_passed(const HelperLimits& limits) const;
    [[nodiscard]] HelperReply crashed();

    Process process_;
    std::chrono::steady_clock::time_point asked_at_;
    double seconds_before_ = 0.0;
};

/// A helper's main loop. It ends the process when the asker goes, even in the middle of a request.
[[noreturn]] void serve_requests(const std::function<std::string(std::string_view request)>& answer);

}  // namespace sinew
