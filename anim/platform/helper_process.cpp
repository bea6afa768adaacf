#include "anim/platform/helper_process.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <thread>

#include "anim/platform/posix.h"
#include "sinew/error.h"

#ifdef SINEW_POSIX
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#endif

namespace sinew {

#ifdef SINEW_POSIX
namespace {

using End = HelperReply::End;

/// Comes before each request and each reply.
struct MessageHeader {
    std::uint64_t end = 0;
    std::uint64_t size = 0;
};

/// A socket, unlike a pipe, can refuse bytes without raising SIGPIPE.
bool send_message(int socket, End end, std::string_view message) {
    const MessageHeader header{static_cast<std::uint64_t>(end), message.size()};
    for (std::string_view rest : {std::string_view(reinterpret_cast<const char*>(&header), sizeof header), message}) {
        while (!rest.empty()) {
            const ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
            if (sent < 0 && errno != EINTR) return false;
            if (sent > 0) rest.remove_prefix(sent);
        }
    }
    return true;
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

}  // namespace

HelperProcess::HelperProcess(const std::vector<std::string>& arguments) {
    std::vector<char*> pointers(arguments.size() + 1, nullptr);
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = const_cast<char*>(arguments[i].c_str());
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw MachineError("cannot open a socket to " + arguments.at(0) + ": " + std::strerror(errno));

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    for (const int output : {STDOUT_FILENO, STDERR_FILENO})
        ::posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
    const int error = ::posix_spawn(&process_, pointers[0], &actions, nullptr, pointers.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    socket_ = ends[0];
    if (error == 0) return;
    ::close(socket_);
    throw MachineError("cannot run " + arguments[0] + ": " + std::strerror(error));
}

HelperProcess::~HelperProcess() {
    stop();
    ::close(socket_);
}

HelperReply HelperProcess::ask(std::string_view request, const HelperLimits& limits) {
    asked_at_ = std::chrono::steady_clock::now();
    seconds_before_ = processor_seconds(process_);
    if (!send_message(socket_, End::returned, request)) return {End::crashed, stop()};
    MessageHeader header;
    if (auto failure = receive(reinterpret_cast<char*>(&header), sizeof header, limits)) return *failure;
    HelperReply reply{static_cast<End>(header.end), std::string(header.size, '\0')};
    if (auto failure = receive(reply.output.data(), header.size, limits)) return *failure;
    return reply;
}

std::optional<HelperReply> HelperProcess::receive(char* bytes, std::size_t size, const HelperLimits& limits) {
    constexpr int patience_ms = 20;
    while (size > 0) {
        if (pollfd output{socket_, POLLIN, 0}; ::poll(&output, 1, patience_ms) <= 0) {
            if (const std::optional<End> end = limit_passed(limits)) return HelperReply{*end};
            continue;
        }
        const ssize_t count = ::read(socket_, bytes, size);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return HelperReply{End::crashed, stop()};
        bytes += count;
        size -= count;
    }
    return std::nullopt;
}

std::optional<End> HelperProcess::limit_passed(const HelperLimits& limits) const {
    constexpr double clock_allowance = 6.0;  // A busy machine must not look like a hang.
    if (limits.cancel != nullptr && limits.cancel->load()) return End::cancelled;
    if (resident_bytes(process_) > limits.bytes) return End::out_of_memory;
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - asked_at_;
    if (processor_seconds(process_) - seconds_before_ > limits.seconds) return End::timed_out;
    if (waited.count() > clock_allowance * limits.seconds) return End::timed_out;
    return std::nullopt;
}

std::string HelperProcess::stop() noexcept {
    if (process_ <= 0) return {};
    ::kill(process_, SIGKILL);
    int status = 0;
    while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    return WIFSIGNALED(status) ? ::strsignal(WTERMSIG(status)) : "it exited early";
}

void serve_requests(const std::function<std::string(std::string_view request)>& answer) {
    const rlimit no_core_file{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core_file);
    std::thread([] {
        for (pollfd hang_up{STDIN_FILENO, 0, 0}; ::poll(&hang_up, 1, -1) <= 0;) continue;
        std::_Exit(0);
    }).detach();

    for (MessageHeader header; std::fread(&header, sizeof header, 1, stdin) == 1;) {
        std::string request(header.size, '\0');
        if (std::fread(request.data(), 1, request.size(), stdin) != request.size()) break;
        HelperReply reply;
        try {
            reply.output = answer(request);
        } catch (const std::bad_alloc&) {
            reply.end = End::out_of_memory;
        } catch (const std::exception& error) {
            reply = {End::threw, error.what()};
        }
        if (!send_message(STDIN_FILENO, reply.end, reply.output)) break;
    }
    std::_Exit(0);
}

#else

HelperProcess::HelperProcess(const std::vector<std::string>& arguments) {
    throw MachineError("cannot run " + arguments.at(0) + ": this build cannot start other programs");
}

HelperProcess::~HelperProcess() = default;

HelperReply HelperProcess::ask(std::string_view, const HelperLimits&) {
    return {HelperReply::End::crashed};
}

void serve_requests(const std::function<std::string(std::string_view request)>&) {
    std::_Exit(1);
}

#endif

}  // namespace sinew
