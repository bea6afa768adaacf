#include "platform/folders.h"

#include <cstdlib>

namespace sinew {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && fs::path(value).is_absolute() ? value : fs::path();
}

fs::path user_folder(const char* xdg_variable, const char* under_home) {
    if (const fs::path chosen = from_environment(xdg_variable); !chosen.empty()) return chosen / "sinew";
    if (const fs::path home = from_environment("HOME"); !home.empty()) return home / under_home / "sinew";
    if (const fs::path windows = from_environment("APPDATA"); !windows.empty()) return windows / "sinew";
    return ".sinew";
}

}  // namespace

fs::path executable_path() {
    std::error_code ignored;
    return fs::read_symlink("/proc/self/exe", ignored);
}

fs::path data_folder() {
    const fs::path folder = executable_path().parent_path();
    for (const fs::path& prefix : {folder, folder.parent_path()}) {
        std::error_code ignored;
        if (fs::is_directory(prefix / "share" / "sinew", ignored)) return prefix / "share" / "sinew";
    }
    return folder / "share" / "sinew";
}

fs::path config_folder() {
    return user_folder("XDG_CONFIG_HOME", ".config");
}

fs::path state_folder() {
    return user_folder("XDG_STATE_HOME", ".local/state");
}

}  // namespace sinew
