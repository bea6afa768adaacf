#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace sinew {

/// Throws Error, as "PATH: cause", if it is missing, unreadable, not a plain file or longer than `most_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Leaves either the old file or the whole new one. See `FileDraft`. Throws MachineError.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

[[nodiscard]] bool stderr_is_terminal() noexcept;

}  // namespace sinew
