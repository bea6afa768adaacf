#pragma once

#include <filesystem>
#include <string_view>

namespace sinew {

/// The file that `written`, a path that has been through `to_text`, means from `folder`. Systems store one name in
/// different bytes (macOS decomposes accents), so a part that is not there as written is looked for by its text.
[[nodiscard]] std::filesystem::path find_path(const std::filesystem::path& folder, std::string_view written);

}  // namespace sinew
