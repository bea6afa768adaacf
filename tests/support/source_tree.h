#pragma once

#include <filesystem>

#include "anim/platform/folders.h"

namespace sinew::test {

/// The checkout, found through its assets.
inline std::filesystem::path source_tree() {
    return std::filesystem::canonical(data_folder()).parent_path();
}

/// A file as a release stored it.
inline std::filesystem::path fixture(const char* name) {
    return source_tree() / "tests/pack/fixtures" / name;
}

}  // namespace sinew::test
