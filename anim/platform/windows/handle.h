#pragma once

#include <memory>
#include <system_error>

#undef NOMINMAX
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace sinew {

struct CloseWindowsHandle {
    void operator()(HANDLE handle) const noexcept { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseWindowsHandle>;

/// Null for a failure, whichever way the call shows one.
[[nodiscard]] inline Handle owned(HANDLE handle) noexcept {
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

[[nodiscard]] inline std::error_code last_windows_error() noexcept {
    return {static_cast<int>(::GetLastError()), std::system_category()};
}

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

}  // namespace sinew
