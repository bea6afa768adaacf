#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Link sinew::build for these. They let a tool keep files of its own as safely and portably as Sinew keeps its own.
namespace sinew {

/// Throws Error, as "PATH: cause", if it is missing, unreadable, not a plain file or longer than `max_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Leaves either the old file or the whole new one. Throws MachineError.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Bytes from a file, or a file's name, as composed (NFC) UTF-8. They are UTF-8 unless a byte order mark says
/// otherwise. A byte that cannot be decoded is spelled out, as in "H%XFCfte", so that unlike names stay unlike.
[[nodiscard]] std::string to_text(std::string_view bytes);

/// The file that `written`, a path that has been through `to_text`, means from `folder`. Systems store one name in
/// different bytes (macOS decomposes accents), so a part that is not there as written is looked for by its text.
[[nodiscard]] std::filesystem::path find_path(const std::filesystem::path& folder, std::string_view written);

}  // namespace sinew
