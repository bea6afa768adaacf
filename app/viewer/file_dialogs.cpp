// The part of Files that asks the user.

#include <utility>

#include <fmt/core.h>

#include "app/viewer/files.h"
#include "app/viewer/ui/widgets.h"

namespace sinew::viewer {

using namespace ui;

void Files::draw_dialogs() {
    if (!lost_.empty() && !after_asking_ && !has_quit_) return draw_recovery_dialog();
    if (after_asking_) return draw_unsaved_dialog();
    if (!shell_.browser || shell_.browser->draw()) return;
    const FileBrowser finished = std::move(*shell_.browser);
    shell_.browser.reset();
    finished.finish();
}

void Files::draw_unsaved_dialog() {
    dialog("Unsaved edits", 420, [&] {
        paragraph(fmt::format("Save the edits to {} first?", display_name(bench_->project())), colour::text);
        ImGui::Spacing();
        const bool saves = primary_button("Save");
        ImGui::SameLine();
        const bool discards = button("Discard");
        ImGui::SameLine();
        const bool cancels = button("Cancel") || was_pressed("Escape");
        if (!saves && !discards && !cancels) return;
        ImGui::CloseCurrentPopup();
        const std::function<void()> action = std::exchange(after_asking_, {});
        if (saves) save(action);
        if (discards) action();
    });
}

void Files::draw_recovery_dialog() {
    dialog("Recover edits", 460, [&] {
        const LostEdits edits = lost_.front();
        const Paths inputs = inputs_of(edits.character_file, edits.document);
        paragraph("Sinew stopped before these edits were saved:", colour::text);
        paragraph(inputs.empty() ? "the default character" : inputs.front().string());
        ImGui::Spacing();
        const bool restores = primary_button("Restore");
        ImGui::SameLine();
        const bool discards = button("Discard");
        ImGui::SameLine();
        const bool postpones = button("Later", "They will be offered again next time") || was_pressed("Escape");
        if (!restores && !discards && !postpones) return;
        ImGui::CloseCurrentPopup();
        lost_.erase(lost_.begin(), discards ? lost_.begin() + 1 : lost_.end());
        if (restores) restore(edits);
        if (discards) Recovery::discard(edits);
    });
}

}  // namespace sinew::viewer
