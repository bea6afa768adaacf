#pragma once

#include "sinew/project.h"
#include "sinew/description.h"

namespace sinew {

/// A project on its way to being built. What is null is made by `assemble`; the rest is reused.
struct Assembly {
    CharacterFile document;
    std::filesystem::path path;
    std::shared_ptr<const Sources> sources;
    std::shared_ptr<const Analysis> analysis;
    std::shared_ptr<const BuiltClips> clips;
    bool clips_are_current = false;    ///< Else they are only a store to draw on.
    bool wants_default_graph = false;  ///< In place of the document's base layer.
    std::vector<Problem> problems;     ///< Those found in reading the file.
};

/// Throws Error, with the character file's name and line if the mistake is there.
[[nodiscard]] Project assemble(Assembly assembly, const OpenOptions& options = {});

/// The place of a mistake, as "FILE:LINE"; either part may be missing.
[[nodiscard]] std::string place_in(const std::filesystem::path& file, int line);

[[noreturn]] void throw_located(const std::filesystem::path& file, const SpecError& error);

}  // namespace sinew
