#pragma once

#include <cstddef>
#include <fstream>

#include <sys/resource.h>

namespace sinew::test {

/// For the rest of the process, so call it in a death test's child.
inline void cap_memory_and_time() {
    const rlimit seconds{10, 10};
    ::setrlimit(RLIMIT_CPU, &seconds);

    // A sanitizer maps terabytes for its own use, so a cap on memory would stop it.
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit bytes{rlim_t{512} << 20, rlim_t{512} << 20};
    if (pages < 1'000'000) ::setrlimit(RLIMIT_DATA, &bytes);
}

}  // namespace sinew::test
