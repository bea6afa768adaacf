#include "anim/platform/helper_process.h"

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <optional>

#include "anim/platform/posix.h"
#include "sinew/error.h"

#ifdef SINEW_POSIX
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <utility>
#endif
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace sinew {
namespace {

using End = ChildResult::End;

ChildResult call(const std::function<std::string()>& function) {
    try {
        return {End::returned, function()};
    } catch (const std::bad_alloc&) {
        return {End::out_of_memory};
    } catch (const std::exception& error) {
        return {End::threw, error.what()};
    } catch (...) {
        return {End::threw, "an unknown error"};
    }
}

#ifdef SINEW_POSIX

/// Sent before the output, so that a whole answer is known without the pipe closing or an exit status.
struct Header {
    std::uint64_t end = 0;
    std::uint64_t size = 0;
};

[[noreturn]] void be_child(const std::function<std::string()>& function, int pipe) {
#ifdef __linux__
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    const rlimit no_core_file{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core_file);
    for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE}) std::signal(signal, SIG_DFL);
    if (pipe > STDERR_FILENO) {
        const int nowhere = ::open("/dev/null", O_WRONLY);
        ::dup2(nowhere, STDOUT_FILENO);
        ::dup2(nowhere, STDERR_FILENO);
    }
    const ChildResult result = call(function);
    const Header header{static_cast<std::uint64_t>(result.end), result.output.size()};
    const bool sent =
        write_all(pipe, {reinterpret_cast<const char*>(&header), sizeof header}) && write_all(pipe, result.output);
    ::_exit(sent ? 0 : 1);  // The parent's buffers and destructors are the parent's business.
}

/// 0 where the system will not say.
std::size_t resident_bytes(pid_t process) {
    std::FILE* file = std::fopen(("/proc/" + std::to_string(process) + "/statm").c_str(), "re");
    if (file == nullptr) return 0;
    std::size_t pages = 0;
    if (std::fscanf(file, "%*u %zu", &pages) != 1) pages = 0;
    std::fclose(file);
    return pages * ::sysconf(_SC_PAGESIZE);
}

double processor_seconds([[maybe_unused]] pid_t process) {
    timespec time{};
#ifdef __linux__
    if (clockid_t clock{}; ::clock_getcpuclockid(process, &clock) == 0) ::clock_gettime(clock, &time);
#endif
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

class Child {
public:
    explicit Child(const std::function<std::string()>& function) {
        // A sibling that inherited this pipe's writing end would hide this child's death.
        static std::mutex starting;
        const std::lock_guard lock(starting);
        std::array<int, 2> ends{};
        if (::pipe(ends.data()) != 0) throw MachineError(std::string("cannot open a pipe: ") + std::strerror(errno));
        for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
        process_ = ::fork();
        const int cause = errno;
        ::close(ends[process_ == 0 ? 0 : 1]);
        if (process_ == 0) be_child(function, ends[1]);
        pipe_ = ends[0];
        if (process_ > 0) return;
        ::close(pipe_);
        throw MachineError(std::string("cannot start a process: ") + std::strerror(cause));
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        stop();
        ::close(pipe_);
    }

    /// Whether it has gone to sleep for good before answering, as one does that was copied while another thread held a
    /// lock. The C library guards its own locks against that, but a sanitizer's or a host's allocator may not.
    [[nodiscard]] bool stalls(const ChildLimits& limits) const {
        constexpr int still_looks_in_a_stall = 50;
        double used = 0.0;
        for (int still_looks = 0; still_looks < still_looks_in_a_stall; ++still_looks) {
            if (has_output() || limit_passed(limits)) return false;
            const double now = processor_seconds(process_);
            if (now != std::exchange(used, now) || now == 0.0) still_looks = 0;
        }
        return true;
    }

    ChildResult wait(const ChildLimits& limits) {
        Header header;
        if (const auto failure = receive(reinterpret_cast<char*>(&header), sizeof header, limits)) return *failure;
        ChildResult result{static_cast<End>(header.end), std::string(header.size, '\0')};
        if (const auto failure = receive(result.output.data(), header.size, limits)) return *failure;
        return result;
    }

private:
    /// Waits a moment for some, or for the pipe to close.
    [[nodiscard]] bool has_output() const {
        constexpr int patience_ms = 20;
        pollfd request{pipe_, POLLIN, 0};
        return ::poll(&request, 1, patience_ms) > 0;
    }

    std::optional<ChildResult> receive(char* bytes, std::size_t size, const ChildLimits& limits) {
        while (size > 0) {
            if (!has_output()) {
                if (const std::optional<End> end = limit_passed(limits)) return ChildResult{*end};
                continue;
            }
            const ssize_t count = ::read(pipe_, bytes, size);
            if (count < 0 && errno == EINTR) continue;
            if (count <= 0) return ChildResult{End::crashed, stop()};
            bytes += count;
            size -= count;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<End> limit_passed(const ChildLimits& limits) const {
        constexpr double clock_allowance = 6.0;  // A busy machine must not look like a hang.
        if (limits.cancel != nullptr && limits.cancel->load()) return End::cancelled;
        if (resident_bytes(process_) > bytes_at_start_ + limits.bytes) return End::out_of_memory;
        const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - started_;
        if (processor_seconds(process_) > limits.seconds) return End::timed_out;
        if (waited.count() > clock_allowance * limits.seconds) return End::timed_out;
        return std::nullopt;
    }

    /// Ends the child if it has not ended, and says how it did.
    std::string stop() {
        if (process_ <= 0) return {};
        ::kill(process_, SIGKILL);
        int status = 0;
        while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
        process_ = 0;
        return WIFSIGNALED(status) ? ::strsignal(WTERMSIG(status)) : "it exited early";
    }

    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    std::size_t bytes_at_start_ = resident_bytes(::getpid());
    pid_t process_ = 0;
    int pipe_ = -1;
};

#endif

}  // namespace

ChildResult run_in_child(const std::function<std::string()>& function, [[maybe_unused]] const ChildLimits& limits) {
#ifdef SINEW_POSIX
    constexpr int max_attempts = 8;
    for (int attempt = 1;; ++attempt) {
        Child child(function);
        if (attempt == max_attempts || !child.stalls(limits)) return child.wait(limits);
    }
#else
    return call(function);
#endif
}

}  // namespace sinew
