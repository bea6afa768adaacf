#include "app/viewer/shortcuts.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

using namespace ui;

void draw_group(const char* name, const std::vector<KeyHint>& hints) {
    if (hints.empty()) return;
    ImGui::PushFont(small_font());
    text(name, colour::accent);
    ImGui::PopFont();
    for (const KeyHint& hint : hints) {
        Rect row = reserve(px(20));
        Point at = row.cut_left(px(128)).at(0.0f, 0.5f);
        for (const std::string& key : split_keys(hint.keys)) at.x += draw_key(at, key) + px(3);
        draw_text(row, hint.action);
    }
    ImGui::Spacing();
}

void draw_playing_keys(const Workbench& bench) {
    draw_group("This scene", bench.player.scene().key_hints());
    draw_group("Time",
               {{"Space", "pause"}, {", .", "step a frame back or on"}, {"Esc", "end a preview, a hold or a rewind"}});
    draw_group("Gamepad", {{"Left-stick", "move"}, {"Right-trigger", "run"}, {"Right-stick", "orbit"}});
}

void draw_tool_keys() {
    draw_group("Viewport", {{"Drag", "orbit, or move a target"},
                            {"Right-drag", "pan"},
                            {"Wheel", "zoom"},
                            {"Click", "explain a joint"},
                            {"Home", "reset the camera"},
                            {"F2–F6", "the five views"},
                            {"F12", "screenshot; with Ctrl, panels too"}});
    draw_group("Editing", {{"Ctrl+O", "open"},
                           {"Ctrl+S", "save; with Shift, under a new name"},
                           {"Ctrl+Z", "undo"},
                           {"Ctrl+Shift+Z", "redo, as Ctrl+Y does"},
                           {"Delete", "delete the selected state or transition"},
                           {"Up Down", "preview the next clip, in Clips"},
                           {"Ctrl+Click", "type a slider's value"},
                           {"Ctrl+Q", "quit"}});
}

}  // namespace

void draw_key_list(Workbench& bench) {
    bool& is_open = bench.shell.shows_keys;
    const bool was_open = is_open;
    if (was_pressed("F1") && !keyboard_is_taken()) is_open = true;
    if (!is_open) return;
    dialog("Keys", 820, [&] {
        if (ImGui::BeginTable("columns", 2, ImGuiTableFlags_SizingStretchSame)) {
            ImGui::TableNextColumn();
            draw_playing_keys(bench);
            ImGui::TableNextColumn();
            draw_tool_keys();
            ImGui::EndTable();
        }
        is_open = !primary_button("Close") && !(was_open && (was_pressed("F1") || was_pressed("Escape")));
        if (!is_open) ImGui::CloseCurrentPopup();
    });
}

}  // namespace sinew::viewer
