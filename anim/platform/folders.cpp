#include "anim/platform/folders.h"
#include "sinew/build.h"

#include <cstdlib>

namespace sinew {
namespace {

namespace fs = std::filesystem;

const char* install_prefix = SINEW_INSTALLS_IN;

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

bool detail::set_install_prefix(const char* prefix) noexcept {
    install_prefix = prefix;
    return true;
}

fs::path find_installed(const fs::path& name) {
    const fs::path folder = executable_path().parent_path();
    for (const fs::path& prefix : {folder, folder.parent_path(), fs::path(install_prefix), fs::path(SINEW_BUILT_IN)}) {
        std::error_code ignored;
        if (!prefix.empty() && fs::exists(prefix / name, ignored)) return prefix / name;
    }
    return folder / name;
}

fs::path data_folder() {
    return find_installed("share/sinew");
}

fs::path config_folder() {
    return user_folder("XDG_CONFIG_HOME", ".config");
}

fs::path state_folder() {
    return user_folder("XDG_STATE_HOME", ".local/state");
}

}  // namespace sinew
