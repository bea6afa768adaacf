#pragma once

#include <span>
#include <vector>

#include "import/source_rig.h"
#include "sources/sources.h"

namespace sinew {

struct LoadedFile {
    SourceRig rig;
    bool is_named = false;  ///< By the user, and not found in a folder.
};

/// Decides which files are the character, joins its parts into one rig, and gives that rig's index. Other characters
/// are taken out of `files`, and `sources` is told of every mesh that is not used. Throws Error for a `model` that is
/// none of the files.
[[nodiscard]] std::size_t choose_model(std::vector<LoadedFile>& files, const LoadOptions& options, Sources& sources);

/// Whether `name` is the last parts of `path`, with or without its extension.
[[nodiscard]] bool names_file(std::string_view name, const std::filesystem::path& path);

/// The fewest last parts of `path` that name none of the other `paths`.
[[nodiscard]] std::string shortest_name(const std::filesystem::path& path,
                                        std::span<const std::filesystem::path> paths);

}  // namespace sinew
