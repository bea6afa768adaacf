#pragma once

#include <filesystem>

namespace sinew {

/// Tells other processes that this one is alive: the lock ends with it, however it ends, and no child inherits it.
/// Where locks do not work, no file is ever found locked.
class FileLock {
public:
    /// Makes the file if need be.
    explicit FileLock(const std::filesystem::path& file);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    /// By another process. Do not ask about this process's own lock.
    [[nodiscard]] static bool is_held(const std::filesystem::path& file);

private:
    int descriptor_ = -1;
};

}  // namespace sinew
