#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sinew/build.h"
#include "sinew/character_file.h"
#include "sinew/decision.h"
#include "sinew/description.h"
#include "sinew/problem.h"

// For editors and tools; link sinew::build. These throw Error, naming the file, the line and the cause, and any thread
// may call them.
namespace sinew {

struct Analysis;
struct Appearance;
struct BuiltClips;
struct Sources;

/// A character with all that it was built from, so that an edit rebuilds only what it changes. Copies are cheap.
struct Project {
    /// Only what the user wrote. This is what is edited and saved.
    CharacterFile authored;
    /// That, with what was detected filled in: the roles, borrowed and mirrored clips, and the default graph.
    CharacterFile resolved;
    /// The character file or the pack. Empty when the inputs were model files; their paths are then absolute.
    std::filesystem::path path;
    /// Its clips are the sources', in order, then the character file's new ones.
    Character character;
    /// Warnings, notices, and an error for each file or clip that was left out.
    std::vector<Problem> problems;
    /// What set-up chose, and how surely.
    std::vector<Decision> decisions;

    // Opaque to other programs. A pack has none of them.
    std::shared_ptr<const Sources> sources;
    std::shared_ptr<const Analysis> measured;  ///< Before any role is given.
    std::shared_ptr<const Analysis> analysis;
    std::shared_ptr<const BuiltClips> built_clips;
    std::shared_ptr<const Appearance> appearance;

    /// A pack holds a finished character, so only its roles, graph and `post` can be changed.
    [[nodiscard]] bool is_pack() const noexcept { return !sources; }
};

struct OpenOptions {
    std::vector<RoleSpec> roles;     ///< Each replaces the character file's, in a written graph too.
    SpaceSpec space;                 ///< What is set replaces the character file's.
    std::vector<std::string> model;  ///< The files that give the meshes, in place of the character file's `model`.
    /// Takes the inputs as a character file takes its sources: the first character is the model, and all give clips.
    bool keeps_order = false;
    /// Told the share that is done and the file in hand. Called from any thread, but one at a time.
    std::function<void(float done, const std::string& file)> progress;
    /// When another thread sets it, loading soon throws.
    const std::atomic<bool>* cancel = nullptr;
};

/// Opens what `load_character` does.
[[nodiscard]] Project open_project(std::span<const std::filesystem::path> inputs, const OpenOptions& options = {});
Result<Project> try_open_project(std::span<const std::filesystem::path> inputs,
                                 const OpenOptions& options = {}) noexcept;

/// Builds an edited copy of `project.authored`. The result is what opening such a file would give.
[[nodiscard]] Project rebuild(const Project& project, const CharacterFile& authored);

/// Reads the character file again, and the sources too if `sources_changed` or if the file now names others.
[[nodiscard]] Project reload(const Project& project, bool sources_changed, const OpenOptions& options = {});

/// Writes `authored` atomically, with sources relative to it, and gives the project as it now lives at `path`. A folder
/// that was opened is saved as the files that it held. Throws MachineError if the write fails, and Error for a pack, or
/// for a path that is not `*.json`.
Project save_project(const Project& project, const std::filesystem::path& path);

/// `project.authored`, with the runner-up of the decision of this name stated in it. Unchanged if there is none.
[[nodiscard]] CharacterFile with_runner_up(const Project& project, std::string_view decision);

/// The model and clip files that loaded, in order. A pack has none.
[[nodiscard]] std::vector<std::filesystem::path> loaded_files(const Project& project);

/// Makes the default character's clip `name` available, retargeted if need be, and gives the name that it will have
/// once `authored` is built. Empty if it cannot be had: the rig is not humanoid, or is a pack that lacks it.
[[nodiscard]] std::string add_default_clip(const Project& project, CharacterFile& authored, std::string_view name);

/// The project's `clips`, retargeted to its own skeleton and model with other proportions. The result has no graph.
[[nodiscard]] Description retarget_to(const Project& project, Skeleton reshaped, std::shared_ptr<const Model> model,
                                      std::span<const std::string> clips);

}  // namespace sinew
