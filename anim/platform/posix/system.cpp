#include "anim/platform/system.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace sinew {
namespace {

namespace fs = std::filesystem;

void (*clean_up_before_ending)() noexcept = nullptr;

fs::path from_environment(const char* variable, const fs::path& otherwise = {}) {
    const char* value = std::getenv(variable);
    return value != nullptr && fs::path(value).is_absolute() ? value : otherwise;
}

}  // namespace

fs::path executable_path() {
    std::error_code ignored;
#ifdef __APPLE__
    std::array<char, 4096> name{};
    std::uint32_t size = name.size();
    return ::_NSGetExecutablePath(name.data(), &size) == 0 ? fs::canonical(name.data(), ignored) : fs::path();
#else
    return fs::read_symlink("/proc/self/exe", ignored);
#endif
}

fs::path program_name(fs::path name) {
    return name;
}

SystemFolders system_folders() {
    const fs::path home = from_environment("HOME");
    return {home, from_environment("XDG_CONFIG_HOME", home.empty() ? home : home / ".config"),
            from_environment("XDG_STATE_HOME", home.empty() ? home : home / ".local/state"),
#ifdef __APPLE__
            "/System/Library/Fonts"};
#else
            "/usr/share/fonts"};
#endif
}

std::error_code create_new_file(const fs::path& path) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 && ::close(descriptor) == 0) return {};
    return {errno, std::generic_category()};
}

std::error_code flush_to_disk(const fs::path& path) {
    std::error_code error;
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 || (::fsync(descriptor) != 0 && errno != EINVAL)) error = {errno, std::generic_category()};
    if (descriptor >= 0) ::close(descriptor);
    return error;
}

bool names_open_stream(const fs::path& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
           path.parent_path() == "/proc/self/fd";
}

void remove_file_at_once(const char* name) noexcept {
    ::unlink(name);
}

void set_up_console(void (*clean_up)() noexcept) {
    std::signal(SIGPIPE, SIG_IGN);
    clean_up_before_ending = clean_up;
    const auto clean_up_and_end = [](int signal) {
        clean_up_before_ending();
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(signal, clean_up_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
    }
}

bool stderr_is_terminal() noexcept {
    return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace sinew
