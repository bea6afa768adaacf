#include "anim/platform/piped_program.h"

#include <array>
#include <cstring>
#include <utility>

#include "anim/platform/posix.h"
#include "sinew/error.h"

#ifdef SINEW_POSIX
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#endif

namespace sinew {

#ifdef SINEW_POSIX

namespace {

int wait_for(pid_t process) {
    int status = 0;
    while (::waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

}  // namespace

PipedProgram::PipedProgram(const std::vector<std::string>& arguments, const std::filesystem::path& output)
    : name_(arguments.at(0)) {
    std::vector<char*> pointers(arguments.size() + 1, nullptr);
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = const_cast<char*>(arguments[i].c_str());
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) throw MachineError("cannot open a pipe to " + name_ + ": " + std::strerror(errno));
    for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY, 0);
    const int error = ::posix_spawnp(&process_, pointers[0], &actions, nullptr, pointers.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[0]);
    input_ = ends[1];
    if (error == 0) return;
    ::close(input_);
    throw MachineError("cannot run " + name_ + ": " + (error == ENOENT ? "it is not installed" : std::strerror(error)));
}

PipedProgram::~PipedProgram() {
    if (process_ == 0) return;
    ::kill(process_, SIGKILL);
    ::close(input_);
    wait_for(process_);
}

void PipedProgram::write(std::span<const std::byte> bytes) {
    if (write_all(input_, {reinterpret_cast<const char*>(bytes.data()), bytes.size()})) return;
    throw MachineError(name_ + " stopped reading its input: " + std::strerror(errno));
}

void PipedProgram::finish() {
    if (process_ == 0) return;
    ::close(std::exchange(input_, -1));
    const int status = wait_for(std::exchange(process_, 0));
    if (WIFSIGNALED(status)) throw MachineError(name_ + " was stopped: " + ::strsignal(WTERMSIG(status)));
    if (status != 0) throw MachineError(name_ + " failed with exit code " + std::to_string(WEXITSTATUS(status)));
}

#else

PipedProgram::PipedProgram(const std::vector<std::string>& arguments, const std::filesystem::path&)
    : name_(arguments.at(0)) {
    throw MachineError("cannot run " + name_ + ": this build cannot start other programs");
}

PipedProgram::~PipedProgram() = default;
void PipedProgram::write(std::span<const std::byte>) {}
void PipedProgram::finish() {}

#endif

}  // namespace sinew
