#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <string>

#include "sinew/project.h"

namespace sinew::viewer {

/// A character file being edited, its history, and the last project that was built from it. Panels change the resolved
/// `document`, and each change is carried over to the `authored` file, which is what is built and saved.
class Editor {
public:
    explicit Editor(Project project);

    /// A new one after each edit that builds.
    [[nodiscard]] const std::shared_ptr<const Project>& project() const noexcept { return project_; }

    /// Change it in place, and then call `changed`. References into it last until the next `apply`.
    [[nodiscard]] CharacterFile& document() noexcept { return document_; }
    [[nodiscard]] const CharacterFile& document() const noexcept { return document_; }

    [[nodiscard]] const CharacterFile& authored() const noexcept { return authored_; }
    /// Replaces the authored file, as a step that can be undone.
    void replace(const CharacterFile& authored, std::string what);
    /// `what` follows "Undo" in the menu.
    void changed(std::string what);

    /// Builds what has changed. Changes made while one gesture `goes_on`, such as a drag, are undone together.
    void apply(bool goes_on = false);

    /// Why the document does not build; empty if it does.
    [[nodiscard]] const std::string& fault() const noexcept { return fault_; }

    /// Each name is empty if there is no such step.
    [[nodiscard]] std::string undo_name() const;
    [[nodiscard]] std::string redo_name() const;
    void undo();
    void redo();

    [[nodiscard]] bool is_unsaved() const noexcept { return is_unsaved_; }

    /// Counts the changes to the document, and to whether it is saved.
    [[nodiscard]] int revision() const noexcept { return revision_; }

    /// Throws Error if the document does not build, and MachineError if the write fails.
    void save(const std::filesystem::path& path);

    /// Takes a project that was read from disk again. If the character file itself changed, its document replaces this
    /// one as a step that can be undone; if only the sources did, the edits are kept.
    void take_reloaded(Project project, bool file_changed);

    /// Takes a project that was built elsewhere from an edited document, as a step that can be undone.
    void take_edited(Project project, std::string what);

private:
    struct Step {
        std::string name;
        CharacterFile authored;
        CharacterFile document;  ///< What to show if it does not build.
    };

    void remember(std::string what);
    void move_through_history(std::deque<Step>& from, std::deque<Step>& to);
    void build();
    void adopt(Project project);
    void settle();

    std::shared_ptr<const Project> project_;
    CharacterFile authored_;
    CharacterFile document_;
    CharacterFile settled_;  ///< As of the last `apply`.
    CharacterFile saved_;
    std::deque<Step> past_;
    std::deque<Step> future_;
    std::string pending_;
    std::string fault_;
    bool is_in_gesture_ = false;
    bool is_unsaved_ = false;
    int revision_ = 0;
};

/// A file's or a folder's own name, even if its path ends in a separator.
[[nodiscard]] std::string input_name(const std::filesystem::path& input);

/// What to call a project: its character file's name, or its model's.
[[nodiscard]] std::string display_name(const Project& project);

/// The name to suggest for a file that is written from it, without an ending.
[[nodiscard]] std::string suggested_stem(const Project& project);

/// Its warnings and errors.
[[nodiscard]] std::size_t fault_count(const Project& project);

/// The paths that open it again.
[[nodiscard]] std::vector<std::filesystem::path> inputs_of(const std::filesystem::path& file,
                                                           const CharacterFile& document);

}  // namespace sinew::viewer
