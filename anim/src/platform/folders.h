#pragma once

#include <filesystem>

namespace sinew {

/// The running program. Empty where the system will not say.
[[nodiscard]] std::filesystem::path executable_path();

/// What the source tree calls assets/: `share/sinew` beside the program, or beside its folder once installed.
[[nodiscard]] std::filesystem::path data_folder();

/// Sinew's folders for this user's settings, and for what it remembers between runs. They may not exist yet.
[[nodiscard]] std::filesystem::path config_folder();
[[nodiscard]] std::filesystem::path state_folder();

}  // namespace sinew
