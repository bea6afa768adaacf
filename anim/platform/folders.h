#pragma once

#include <filesystem>

namespace sinew {

/// The running program. Empty where the system will not say.
[[nodiscard]] std::filesystem::path executable_path();

/// One of Sinew's own files: beside the program, beside its folder, or where the library was installed or built.
[[nodiscard]] std::filesystem::path find_installed(const std::filesystem::path& name);

/// What the source tree calls assets/.
[[nodiscard]] std::filesystem::path data_folder();

/// Sinew's folders for this user's settings, and for what it remembers between runs. They may not exist yet.
[[nodiscard]] std::filesystem::path config_folder();
[[nodiscard]] std::filesystem::path state_folder();

}  // namespace sinew
