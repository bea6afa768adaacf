#include "anim/platform/folders.h"

#include "sinew/build.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

const char* install_prefix = SINEW_INSTALLS_IN;

fs::path own_folder(const fs::path& parent) {
    return parent.empty() ? ".sinew" : parent / "sinew";
}

/// Beside the program, beside its folder, where the library was installed, or else at `as_built`.
fs::path find_installed(const fs::path& name, const fs::path& as_built) {
    const fs::path folder = executable_path().parent_path();
    for (const fs::path& place : {folder / name, folder.parent_path() / name, install_prefix / name, as_built}) {
        std::error_code ignored;
        if (place != name && fs::exists(place, ignored)) return place;
    }
    return folder / name;
}

}  // namespace

bool detail::set_install_prefix(const char* prefix) noexcept {
    install_prefix = prefix;
    return true;
}

fs::path importer_path() {
    const fs::path name = program_name("libexec/sinew-import");
    return find_installed(name, SINEW_BUILT_IN / name);
}

fs::path data_folder() {
    return find_installed("share/sinew", SINEW_ASSETS);
}

fs::path config_folder() {
    return own_folder(system_folders().config);
}

fs::path state_folder() {
    return own_folder(system_folders().state);
}

}  // namespace sinew
