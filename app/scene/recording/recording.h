#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "app/scene/input.h"
#include "app/scene/recording/spool.h"

namespace sinew {

struct Project;

/// The newest version of the recording file that this release reads, and the one it writes.
constexpr int recording_version = 1;

/// A value that holds from a step on, until the next of its kind.
template <class Value>
struct Change {
    long step = 0;
    Value value{};
};

/// The character as it was from some step on.
struct CharacterEdit {
    long step = 0;
    std::vector<std::filesystem::path> sources;  ///< Absolute. Model files, or a pack; none for the default character.

    // The character file's text, as a patch: dragging a slider makes an edit on every frame.
    std::size_t kept_front = 0;
    std::size_t kept_back = 0;
    std::string middle;
};

/// All that was fed to a scene since it opened, which is all it takes to play it again exactly.
class Recording {
public:
    std::string scene;
    int crowd = 0;
    long step_count = 0;
    std::vector<Change<double>> durations;
    std::vector<Change<Input>> inputs;
    std::vector<CharacterEdit> edits;  ///< The first is the character that the scene opened with.

    void add_step(const Input& input, double seconds);
    void add_edit(const Project& project);

    /// Keeps the first `steps` steps, and the edits made before the next.
    void truncate(long steps);

    /// Moves the durations, inputs and edits that end before `step` out of memory, a batch at a time. After that only
    /// `save_recording` can reach them: do not truncate to an earlier step, or ask about one.
    void shelve_before(long step);

    // Steps count from 0.
    [[nodiscard]] const Input& input_at(long step) const noexcept;
    [[nodiscard]] double seconds_at(long step) const noexcept;

private:
    friend void save_recording(const Recording& recording, const std::filesystem::path& path);

    std::string last_text_;
    std::string shelved_text_;  ///< The character file as of the last shelved edit.
    Spool shelved_durations_;   ///< Each as the file lists them, but with absolute paths.
    Spool shelved_inputs_;
    Spool shelved_edits_;
};

/// The character file's text after `edit`. Throws Error if the edit does not fit.
[[nodiscard]] std::string patched(const std::string& text, const CharacterEdit& edit);

/// Rebuilds a recording's characters, one after another.
class EditReader {
public:
    /// Opens the first from the files that the recording names. Throws Error.
    [[nodiscard]] std::shared_ptr<const Project> open(const CharacterEdit& first);

    /// Takes `project` in place of the first. False if it is set up differently, when later edits do not apply to it.
    [[nodiscard]] bool adopt(const CharacterEdit& first, const Project& project);

    [[nodiscard]] std::shared_ptr<const Project> next(const CharacterEdit& edit, const Project& before);

private:
    std::string text_;
    std::vector<std::filesystem::path> sources_;
};

/// Writes atomically, with paths relative to the file. Throws MachineError.
void save_recording(const Recording& recording, const std::filesystem::path& path);

/// Throws Error, naming the file and the cause.
[[nodiscard]] Recording load_recording(const std::filesystem::path& path);

}  // namespace sinew
