#include "anim/platform/process.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sinew/error.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): not every system declares it.

namespace sinew {
namespace {

/// A socket, unlike a pipe, can refuse bytes without raising SIGPIPE.
bool send_all(int socket, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) bytes = bytes.subspan(sent);
    }
    return true;
}

/// No program that is started inherits either end.
bool open_sockets(std::array<int, 2>& ends) {
#ifdef SOCK_CLOEXEC
    return ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
#else
    return ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0 && ::fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           ::fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#endif
}

}  // namespace

struct Process::Handles {
    pid_t process = 0;
    int socket = -1;
};

Process::Process(const std::vector<std::string>& arguments, const std::filesystem::path& output)
    : handles_(std::make_unique<Handles>()) {
    std::vector<char*> pointers(arguments.size() + 1, nullptr);
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = const_cast<char*>(arguments[i].c_str());
    std::array<int, 2> ends{};
    if (!open_sockets(ends))
        throw MachineError("cannot open a socket to " + arguments.at(0) + ": " + std::strerror(errno));

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.empty() ? "/dev/null" : output.c_str(), O_WRONLY,
                                       0);
    if (output.empty()) ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int error = ::posix_spawnp(&handles_->process, pointers[0], &actions, nullptr, pointers.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    handles_->socket = ends[0];
    if (error == 0) return;
    ::close(ends[0]);
    throw MachineError("cannot run " + arguments[0] + ": " +
                       (error == ENOENT ? "it is not installed" : std::strerror(error)));
}

Process::~Process() {
    kill();
}

std::string Process::name_for(const std::filesystem::path& /*output*/) {
    // Given the file's own name, the program could make it again after Ctrl+C had removed it.
    return "/dev/stdout";
}

bool Process::write(std::span<const std::byte> bytes) {
    return send_all(handles_->socket, bytes);
}

std::optional<std::size_t> Process::read(std::span<std::byte> bytes, int milliseconds) {
    if (pollfd output{handles_->socket, POLLIN, 0}; ::poll(&output, 1, milliseconds) <= 0) return 0;
    const ssize_t count = ::read(handles_->socket, bytes.data(), bytes.size());
    if (count > 0) return count;
    return count < 0 && errno == EINTR ? std::optional<std::size_t>(0) : std::nullopt;
}

std::size_t Process::resident_bytes() const {
    std::size_t pages = 0;
    std::ifstream("/proc/" + std::to_string(handles_->process) + "/statm") >> pages >> pages;
    return pages * ::sysconf(_SC_PAGESIZE);
}

double Process::processor_seconds() const {
    timespec time{};
#ifdef __linux__
    if (clockid_t clock{}; ::clock_getcpuclockid(handles_->process, &clock) == 0) ::clock_gettime(clock, &time);
#endif
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

Process::Exit Process::wait() {
    if (handles_->process == 0) return {};
    ::close(std::exchange(handles_->socket, -1));
    int status = 0;
    while (::waitpid(handles_->process, &status, 0) < 0 && errno == EINTR) continue;
    handles_->process = 0;
    return WIFSIGNALED(status) ? Exit{1, ::strsignal(WTERMSIG(status))} : Exit{WEXITSTATUS(status)};
}

Process::Exit Process::kill() {
    if (handles_->process != 0) ::kill(handles_->process, SIGKILL);
    return wait();
}

void parent::follow() {
    const rlimit no_core_file{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core_file);
    std::thread([] {
        for (pollfd hang_up{STDIN_FILENO, POLLHUP, 0}; ::poll(&hang_up, 1, -1) <= 0;) continue;
        std::_Exit(0);
    }).detach();
}

bool parent::read(std::span<std::byte> bytes) {
    return std::fread(bytes.data(), 1, bytes.size(), stdin) == bytes.size();
}

bool parent::write(std::span<const std::byte> bytes) {
    return send_all(STDIN_FILENO, bytes);
}

}  // namespace sinew
