#pragma once

#include <filesystem>
#include <vector>

#include "sinew/project.h"

namespace sinew {

/// Builds a character, one way: sources, their analysis, that with the user's roles, the clips, then the graph. Each
/// stage is taken from `earlier`, which may be null, if its inputs are the same. `problems` are those of reading the
/// file at `path`. Throws Error, with that file's name and line if the mistake is there.
[[nodiscard]] Project assemble(CharacterFile authored, const std::filesystem::path& path, std::vector<Problem> problems,
                               const Project* earlier, const OpenOptions& options = {});

/// A pack's character with other roles, graph or `post`. Throws Error for any other change.
[[nodiscard]] Project change_pack(const Project& pack, const CharacterFile& authored);

}  // namespace sinew
