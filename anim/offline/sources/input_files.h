#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "sinew/problem.h"

namespace sinew {

struct InputFile {
    std::filesystem::path path;
    bool is_named = false;  ///< By the user, and not found in a folder.
};

/// The files that `paths` stand for, each once: folders are searched in name order, a folder's own files before its
/// subfolders'.
[[nodiscard]] std::vector<InputFile> list_inputs(std::span<const std::filesystem::path> paths,
                                                 std::vector<Problem>& problems);

}  // namespace sinew
