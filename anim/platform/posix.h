#pragma once

// Each use of POSIX in this folder is behind SINEW_POSIX, and has a standard C++ fallback.
#if __has_include(<unistd.h>) && __has_include(<spawn.h>)
#define SINEW_POSIX 1

#include <unistd.h>

#include <cerrno>
#include <string_view>

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): not every system declares it.

namespace sinew {

/// False, with `errno` set, if not all of it went.
[[nodiscard]] inline bool write_all(int descriptor, std::string_view bytes) noexcept {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(written);
    }
    return true;
}

}  // namespace sinew

#endif
