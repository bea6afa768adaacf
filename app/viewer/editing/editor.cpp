#include "app/viewer/editing/editor.h"
#include "project/edits.h"
#include "project/source_paths.h"

#include <algorithm>
#include <utility>

namespace sinew::viewer {
namespace {

constexpr std::size_t max_undo_steps = 500;

}  // namespace

Editor::Editor(Project project) : saved_(project.authored) {
    adopt(std::move(project));
}

void Editor::changed(std::string what) {
    pending_ = std::move(what);
}

void Editor::apply(bool goes_on) {
    std::string what = std::exchange(pending_, {});
    if (!what.empty() && document_ != settled_) {
        if (!is_in_gesture_ || what != undo_name()) remember(std::move(what));
        is_in_gesture_ = true;
        authored_ = with_changes(authored_, settled_, document_);
        build();
    }
    is_in_gesture_ = is_in_gesture_ && goes_on;
}

void Editor::replace(const CharacterFile& authored, std::string what) {
    apply();
    remember(std::move(what));
    authored_ = document_ = authored;
    build();
}

std::string Editor::undo_name() const {
    return past_.empty() ? std::string() : past_.back().name;
}

std::string Editor::redo_name() const {
    return future_.empty() ? std::string() : future_.back().name;
}

void Editor::undo() {
    move_through_history(past_, future_);
}

void Editor::redo() {
    move_through_history(future_, past_);
}

void Editor::save(const std::filesystem::path& path) {
    apply();
    if (!fault_.empty()) throw Error("not saved, because it would not open again: " + fault_);
    Project moved = save_project(*project_, path);

    // Sources are relative to the file, so the history must follow it to its new home.
    for (std::deque<Step>* steps : {&past_, &future_}) {
        for (Step& step : *steps) {
            const bool has_same_sources = step.authored.sources == authored_.sources;
            move_sources(step.authored, project_->path, path);
            if (has_same_sources) step.authored.sources = moved.authored.sources;
            step.document.sources = step.authored.sources;
            step.document.appearance = step.authored.appearance;
        }
    }
    saved_ = moved.authored;
    adopt(std::move(moved));
}

void Editor::take_reloaded(Project project, bool file_changed) {
    apply();
    const bool keeps_edits = is_unsaved_ && !file_changed;
    if (keeps_edits) {
        project_ = std::make_shared<const Project>(std::move(project));
        return build();
    }
    // Reloads in a row are undone together, so that a day of saves from a text editor does not push out the history.
    const bool follows_reload = !is_unsaved_ && undo_name() == "reload";
    if (file_changed && project.authored != authored_ && !follows_reload) remember("reload");
    saved_ = project.authored;
    adopt(std::move(project));
}

void Editor::take_edited(Project project, std::string what) {
    apply();
    remember(std::move(what));
    adopt(std::move(project));
}

void Editor::remember(std::string what) {
    past_.push_back({std::move(what), authored_, settled_});
    if (past_.size() > max_undo_steps) past_.pop_front();
    future_.clear();
}

void Editor::move_through_history(std::deque<Step>& from, std::deque<Step>& to) {
    apply();
    if (from.empty()) return;
    to.push_back({from.back().name, std::move(authored_), std::move(document_)});
    authored_ = std::move(from.back().authored);
    document_ = std::move(from.back().document);
    from.pop_back();
    build();
}

void Editor::build() {
    try {
        adopt(rebuild(*project_, authored_));
    } catch (const Error& error) {
        fault_ = error.what();
        settle();
    }
}

void Editor::adopt(Project project) {
    project_ = std::make_shared<const Project>(std::move(project));
    authored_ = project_->authored;
    document_ = project_->resolved;
    fault_.clear();
    settle();
}

void Editor::settle() {
    settled_ = document_;
    is_unsaved_ = authored_ != saved_;
    ++revision_;
}

std::string input_name(const std::filesystem::path& input) {
    return (input.has_filename() ? input : input.parent_path()).filename().string();
}

std::string display_name(const Project& project) {
    const std::vector<std::filesystem::path> inputs = inputs_of(project.path, project.resolved);
    return inputs.empty() ? "Default character" : input_name(inputs.front());
}

std::string suggested_stem(const Project& project) {
    if (project.resolved.sources.empty() && project.path.empty()) return "character";
    const std::string name = display_name(project);
    return name.substr(0, name.find('.'));
}

std::size_t fault_count(const Project& project) {
    return project.problems.size() - std::ranges::count(project.problems, Severity::notice, &Problem::severity);
}

std::vector<std::filesystem::path> inputs_of(const std::filesystem::path& file, const CharacterFile& document) {
    if (!file.empty()) return {std::filesystem::absolute(file)};
    return document.sources.empty() ? std::vector<std::filesystem::path>() : source_paths(document, {});
}

}  // namespace sinew::viewer
