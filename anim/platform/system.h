#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

// posix/ and windows/ each define these, and process.h and file_lock.h. Nothing else in Sinew calls the system.
namespace sinew {

/// The running program. Empty where the system will not say.
[[nodiscard]] std::filesystem::path executable_path();

/// `name`, with the ending that programs have here.
[[nodiscard]] std::filesystem::path program_name(std::filesystem::path name);

/// Each is empty if the environment does not say. They may not exist yet.
struct SystemFolders {
    std::filesystem::path home;
    std::filesystem::path config;
    std::filesystem::path state;
    std::filesystem::path fonts;
};
[[nodiscard]] SystemFolders system_folders();

/// Fails if anything of that name is there.
[[nodiscard]] std::error_code create_new_file(const std::filesystem::path& path);
[[nodiscard]] std::error_code flush_to_disk(const std::filesystem::path& path);

/// Such a name may lead to a plain file, but whoever opened that expects to find the output through their descriptor.
[[nodiscard]] bool names_open_stream(const std::filesystem::path& path);

/// Safe in a signal handler.
void remove_file_at_once(const std::filesystem::path::value_type* name) noexcept;

/// For `main`: output is UTF-8 and goes out as written, a closed pipe is a failed write, and Ctrl+C or a request to end
/// calls `clean_up` first.
void set_up_console(void (*clean_up)() noexcept);

[[nodiscard]] bool stderr_is_terminal() noexcept;

}  // namespace sinew
