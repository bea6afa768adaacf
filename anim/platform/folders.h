#pragma once

#include <filesystem>

#include "anim/platform/system.h"

namespace sinew {

// Sinew's own files are beside the program, beside its folder, or where the library was installed or built.

/// The helper program that reads model files.
[[nodiscard]] std::filesystem::path importer_path();

/// What the source tree calls assets/.
[[nodiscard]] std::filesystem::path data_folder();

/// Sinew's folders for this user's settings, and for what it remembers between runs. They may not exist yet.
[[nodiscard]] std::filesystem::path config_folder();
[[nodiscard]] std::filesystem::path state_folder();

}  // namespace sinew
