#include "app/viewer/shortcuts.h"

#include <algorithm>

#include <imgui.h>
#include <imgui_internal.h>

#include "app/viewer/files.h"
#include "app/viewer/ui/keyboard.h"

namespace sinew::viewer {

using namespace ui;

void set_view(Workbench& bench, std::size_t view) {
    bench.look.view = static_cast<ViewMode>(view);
    if (bench.look.view != ViewMode::weights) return;
    const BodyMap& body = bench.actor().description().body;
    if (bench.look.joint < 0) bench.look.joint = std::max(body.legs.empty() ? body.hips : body.legs.front().hip, 0);
    bench.show("Joints");
}

void take_file_shortcuts(Files& files) {
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
    if (was_pressed("Ctrl+O")) files.browse_to_open();
    if (was_pressed("Ctrl+S")) files.save();
    if (was_pressed("Ctrl+Shift+S")) files.save_as();
    if (was_pressed("Ctrl+Q")) files.quit();
}

Screenshot take_shortcuts(Workbench& bench) {
    // A name that is being typed is taken as finished, so that it is saved too.
    if (was_pressed("Ctrl+S") || was_pressed("Ctrl+Shift+S") || was_pressed("Ctrl+Q")) ImGui::ClearActiveID();
    if (was_pressed("F12")) return Screenshot::viewport;
    if (was_pressed("Ctrl+F12")) return Screenshot::window;
    if (keyboard_is_taken()) return Screenshot::none;

    if (!ImGui::IsAnyItemActive()) {
        if (was_pressed("Ctrl+Z", true)) bench.editor.undo();
        if (was_pressed("Ctrl+Shift+Z", true) || was_pressed("Ctrl+Y", true)) bench.editor.redo();
    }
    if (was_pressed("Space")) bench.is_paused = !bench.is_paused;
    if (was_pressed("Comma", true)) bench.step_frame(false);
    if (was_pressed("Period", true)) bench.step_frame(true);
    if (was_pressed("Home")) bench.reset_camera();
    if (was_pressed("Escape")) {
        bench.hand_back_control();
        bench.go_live();
        if (bench.look.view != ViewMode::weights) bench.look.joint = -1;
    }
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (was_pressed(views[i].key)) set_view(bench, i);
    }
    return Screenshot::none;
}

}  // namespace sinew::viewer
