#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/character_file.h"
#include "sinew/problem.h"
#include "sinew/character.h"

namespace sinew {

struct BuiltClips;
struct Clip;
struct ClipFacts;
struct Sources;
struct RawClip;
struct Analysis;

/// A document with all that was built from it. Copies are cheap, and share the library, the analysis and the samples.
struct Project {
    /// Complete: its roles and graph are filled in, whether they were written or detected.
    CharacterFile document;

    /// The character file or the pack. Empty when the inputs were model files; `document.sources` are then absolute.
    std::filesystem::path path;

    std::shared_ptr<const Sources> sources;  ///< Null for a pack.
    std::shared_ptr<const Analysis> analysis;      ///< Null for a pack.

    /// Its clips are the library's, in order, then the document's new ones. `parts_of(character).graph` equals
    /// `document.graph`.
    Character character;

    std::vector<Problem> problems;  ///< The library's, the analysis's and the document's.
    std::shared_ptr<const BuiltClips> built_clips;
};

struct OpenOptions {
    std::vector<RoleSpec> roles;  ///< Each may name its clip as `find_clip` accepts.
    SpaceSpec space;              ///< What is set replaces the character file's.

    /// As in `LoadOptions`.
    std::function<void(float done, const std::string& file)> progress;
    const std::atomic<bool>* cancel = nullptr;
};

/// Opens model files, clip files and folders, or one character file, or one pack, or with no input the default
/// character. Any thread may call it. Throws Error, naming the file, the line and the cause, or LoadCancelled.
[[nodiscard]] Project open_project(std::span<const std::filesystem::path> inputs, const OpenOptions& options = {});

/// Builds an edited document, redoing only what changed: the graph, a clip, the analysis or the import. Throws as
/// `open_project` does. If the roles changed and the graph did not, the graph follows: a default graph is made
/// afresh, and any other has the old clip swapped for the new. So take the result's `document`, not `edited`.
[[nodiscard]] Project rebuild(const Project& project, const CharacterFile& edited);

/// Reads the character file again, and the sources too if `sources_changed` or if the file now names others.
[[nodiscard]] Project reload(const Project& project, bool sources_changed, const OpenOptions& options = {});

/// Writes the character file atomically, with sources relative to it, and gives the project as it now lives at
/// `path`. A folder that was opened is saved as the files that it held. Throws MachineError if the write fails, and
/// Error for a pack, or for a path that is not `*.json`.
Project save_project(const Project& project, const std::filesystem::path& path);

/// Throws Error, naming each file and cause, if a file or a clip was left out: what is written must not lack it.
void require_whole(const Project& project);

/// The files and folders whose change calls for `reload` with `sources_changed`. `project.path` is not one.
[[nodiscard]] std::vector<std::filesystem::path> source_files(const Project& project);

// In these, `clip` is an index into `parts_of(project.character).clips`.

/// -1 if there is no clip of that name.
[[nodiscard]] int clip_index(const Project& project, std::string_view name) noexcept;

/// The clip's samples as it plays, at full precision. They are worked out on each call.
[[nodiscard]] RawClip raw_clip(const Project& project, int clip);

/// Null for a pack.
[[nodiscard]] const ClipFacts* clip_facts(const Project& project, int clip) noexcept;

/// The index in `project.analysis->clips` of the clip that it was made from; -1 for a pack.
[[nodiscard]] int source_clip(const Project& project, int clip) noexcept;

}  // namespace sinew
