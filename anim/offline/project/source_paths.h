#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "sinew/project.h"

namespace sinew {

/// Where a file that a character file names is.
[[nodiscard]] std::filesystem::path source_path(const SourceSpec& source, const std::filesystem::path& character_file);

/// How a character file names `path`; by its whole path if the file has no place yet.
[[nodiscard]] std::string written_path(const std::filesystem::path& path, const std::filesystem::path& character_file);

/// Imported once, on first use. Throws Error if it is not installed.
[[nodiscard]] std::shared_ptr<const Sources> default_sources();

/// The document's sources as they can be opened; the default character's folder if it has none.
[[nodiscard]] std::vector<std::filesystem::path> source_paths(const CharacterFile& document,
                                                              const std::filesystem::path& character_file);

/// Throws SpecError for a source that is not there, and as `load_sources` does.
[[nodiscard]] std::shared_ptr<const Sources> import_sources(const CharacterFile& document,
                                                            const std::filesystem::path& character_file,
                                                            const OpenOptions& options);

/// Lists the files that the project loaded in place of its folders, so that a file added to one changes nothing.
void pin_sources(const Project& project, CharacterFile& document);

/// The project's document with these files, and the files now in these folders, as further sources.
[[nodiscard]] CharacterFile with_sources_added(const Project& project, std::span<const std::filesystem::path> paths);

/// Rewrites the sources of a document at `from` to be relative to a character file at `to`.
void move_sources(CharacterFile& document, const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace sinew
