#include "anim/platform/file_lock.h"

#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

namespace sinew {

FileLock::FileLock(const std::filesystem::path& file)
    : descriptor_(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    [[maybe_unused]] const int result = ::lockf(descriptor_, F_TLOCK, 0);
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

bool FileLock::is_held(const std::filesystem::path& file) {
    const int descriptor = ::open(file.c_str(), O_RDWR | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool is_locked = ::lockf(descriptor, F_TEST, 0) != 0 && (errno == EACCES || errno == EAGAIN);
    ::close(descriptor);
    return is_locked;
}

}  // namespace sinew
