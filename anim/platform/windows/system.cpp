#include "anim/platform/system.h"

#include <cstdio>
#include <cstdlib>
#include <string>

#include <fcntl.h>
#include <io.h>

#include "anim/platform/windows/handle.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

constexpr DWORD longest_path = 32768;

void (*clean_up_before_ending)() noexcept = nullptr;

BOOL WINAPI on_ending(DWORD /*event*/) {
    clean_up_before_ending();
    return FALSE;
}

fs::path from_environment(const wchar_t* variable) {
    const wchar_t* value = ::_wgetenv(variable);
    return value != nullptr ? value : fs::path();
}

Handle open_to_write(const fs::path& path, DWORD disposition) {
    return owned(
        ::CreateFileW(path.c_str(), GENERIC_WRITE, share_all, nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace

fs::path executable_path() {
    std::wstring name(longest_path, L'\0');
    name.resize(::GetModuleFileNameW(nullptr, name.data(), longest_path));
    return name;
}

fs::path program_name(fs::path name) {
    return name += ".exe";
}

SystemFolders system_folders() {
    return {from_environment(L"USERPROFILE"), from_environment(L"APPDATA"), from_environment(L"LOCALAPPDATA"),
            from_environment(L"WINDIR") / "Fonts"};
}

std::error_code create_new_file(const fs::path& path) {
    const Handle file = open_to_write(path, CREATE_NEW);
    return file ? std::error_code() : last_windows_error();
}

std::error_code flush_to_disk(const fs::path& path) {
    const Handle file = open_to_write(path, OPEN_EXISTING);
    return file && ::FlushFileBuffers(file.get()) ? std::error_code() : last_windows_error();
}

bool names_open_stream(const fs::path& path) {
    return ::_wcsicmp(path.c_str(), L"CON") == 0 || ::_wcsicmp(path.c_str(), L"NUL") == 0 ||
           path.native().starts_with(LR"(\\.\)");
}

void remove_file_at_once(const wchar_t* name) noexcept {
    ::DeleteFileW(name);
}

void set_up_console(void (*clean_up)() noexcept) {
    ::_setmode(::_fileno(stdout), _O_BINARY);
    // The console outlives this program, so it gets its own code page back.
    static const UINT code_page = ::GetConsoleOutputCP();
    if (::SetConsoleOutputCP(CP_UTF8)) std::atexit([] { ::SetConsoleOutputCP(code_page); });
    clean_up_before_ending = clean_up;
    ::SetConsoleCtrlHandler(on_ending, TRUE);
}

bool stderr_is_terminal() noexcept {
    DWORD mode = 0;
    return ::GetConsoleMode(::GetStdHandle(STD_ERROR_HANDLE), &mode) &&
           ::SetConsoleMode(::GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace sinew
