#include "app/viewer/top_bar.h"

#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/files.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "renderer/environment.h"

namespace sinew::viewer {
namespace {

using namespace ui;

constexpr std::array workspaces{"Clips", "Graph", "Rig", "Rewind", "Problems"};

bool item(int id, std::string_view text, std::string_view shortcut = {}, bool ticked = false, bool enabled = true) {
    const Id scope(id);
    return menu_item(text, shortcut, ticked, enabled);
}

void draw_recent(const Shell& shell, Files& files) {
    const std::vector<Preferences::Inputs> recent = shell.preferences.recent;
    for (int i = 0; i < std::ssize(recent); ++i) {
        const std::filesystem::path& first = recent[i].front();
        const std::string name = input_name(first);
        if (item(i, recent[i].size() > 1 ? fmt::format("{} and {} more", name, recent[i].size() - 1) : name)) {
            files.open(recent[i]);
        }
        tooltip(first.string());
    }
}

void draw_file_menu(Workbench& bench, Files& files, Screenshot& screenshot) {
    const bool has_sources = bench.project().sources != nullptr;
    if (item(0, "Open…", "Ctrl+O")) files.browse_to_open();
    ImGui::Indent(px(16));
    menu(
        "Open recent", [&] { draw_recent(bench.shell, files); }, !bench.shell.preferences.recent.empty());
    ImGui::Unindent(px(16));
    if (item(1, "Open the default character")) files.open({});
    if (item(2, "Add clips…", {}, false, has_sources)) files.browse_to_add_clips();
    ImGui::Separator();
    if (item(3, "Save", "Ctrl+S", false, has_sources)) files.save();
    if (item(4, "Save as…", "Ctrl+Shift+S", false, has_sources)) files.save_as();
    if (item(9, "Bake a pack…", {}, false, has_sources)) files.browse_to_bake();
    if (item(10, "Export glTF…")) files.browse_to_export();
    if (item(5, "Save the recording…")) browse_to_save_recording(bench);
    ImGui::Separator();
    if (item(6, "Screenshot", "F12")) screenshot = Screenshot::viewport;
    if (item(7, "Screenshot with panels", "Ctrl+F12")) screenshot = Screenshot::window;
    ImGui::Separator();
    if (item(8, "Quit", "Ctrl+Q")) files.quit();
}

void draw_edit_menu(Editor& editor) {
    const std::string undo = editor.undo_name();
    const std::string redo = editor.redo_name();
    if (item(0, "Undo " + undo, "Ctrl+Z", false, !undo.empty())) editor.undo();
    if (item(1, "Redo " + redo, "Ctrl+Shift+Z", false, !redo.empty())) editor.redo();
}

void draw_view_menu(Workbench& bench, Files& files) {
    Look& look = bench.look;
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (item(static_cast<int>(i), views[i].title, views[i].key, look.view == ViewMode(i))) set_view(bench, i);
    }
    ImGui::Separator();
    look.footprints ^= item(10, "Footprints", {}, look.footprints);
    look.trails ^= item(11, "Joint trails", {}, look.trails);
    look.onion_skins ^= item(12, "Onion skins", {}, look.onion_skins);
    ImGui::Separator();
    const bool is_dual = look.skinning == Skinning::dual_quaternion;
    if (item(13, "Dual quaternion skinning", {}, is_dual)) {
        look.skinning = is_dual ? Skinning::as_authored : Skinning::dual_quaternion;
    }
    if (item(15, "Light from a panorama…", {}, look.environment != nullptr)) {
        const auto light = [&files](const FileBrowser::Paths& chosen) {
            if (is_environment_file(chosen.front())) files.take_dropped({chosen.front()});
        };
        bench.shell.browser.emplace(
            FileBrowser::Request{"Light from", bench.home_folder(), "", is_environment_file, light});
    }
    tooltip("An .hdr picture. Dropping one on the window does the same.");
    if (item(16, "Studio light", {}, !look.environment)) look.environment.reset();
    ImGui::Separator();
    if (item(14, "Reset the camera", "Home")) bench.reset_camera();
}

void draw_scene_menu(Workbench& bench) {
    int id = 0;
    for (const SceneEntry& scene : scene_table()) {
        const bool is_chosen = item(id++, scene.title, {}, &scene == &bench.player.entry());
        tooltip(scene.advice);
        if (is_chosen) bench.shell.attempt([&] { bench.change_scene(scene); });
    }
}

void draw_panel_menu(Layout& layout) {
    int id = 0;
    for (const PanelEntry& panel : panel_table()) {
        const bool is_chosen = item(id++, panel.name, {}, layout.is_open(panel.name));
        tooltip(panel.summary);
        if (!is_chosen) continue;
        if (layout.is_in_front(panel.name)) {
            layout.close(panel.name);
        } else {
            layout.show(panel.name, panel.home);
        }
    }
    ImGui::Separator();
    if (item(id, "Reset the layout")) layout = {};
}

/// Opens a workspace's panels, or closes them if its first is already showing.
void draw_workspace(Workbench& bench, const char* workspace, std::size_t problems) {
    std::vector<const PanelEntry*> members;
    std::string tip;
    for (const PanelEntry& panel : panel_table()) {
        if (!panel.workspace || std::string_view(panel.workspace) != workspace) continue;
        members.push_back(&panel);
        tip += fmt::format("{}{}: {}", tip.empty() ? "" : "\n", panel.name, panel.summary);
    }
    Layout& layout = bench.shell.preferences.layout;
    const bool is_showing = std::ranges::any_of(members, [&](const PanelEntry* panel) {
        return panel->home == members.front()->home && layout.is_in_front(panel->name);
    });
    const Id id(workspace);
    const bool is_pressed = chip(workspace, is_showing, problems > 0 ? colour::warning : 0);
    tooltip(tip);
    if (!is_pressed) return;
    for (const PanelEntry* panel : members) is_showing ? layout.close(panel->name) : bench.show(panel->name);
    if (!is_showing) bench.show(members.front()->name);
}

void draw_chips(Workbench& bench, const Rect& bar) {
    const auto width_of = [](const char* title) { return text_width(title) + px(16); };
    float view_width = 0.0f;
    float workspace_width = 0.0f;
    for (const ViewEntry& view : views) view_width += width_of(view.title);
    for (const char* workspace : workspaces) workspace_width += width_of(workspace);
    const float workspace_left = bar.max.x - workspace_width - px(6);
    const float view_left = std::min(bar.centre().x - view_width * 0.5f, workspace_left - view_width - px(30));

    Point at(view_left, bar.centre().y - ImGui::GetFrameHeight() * 0.5f);
    const float menus_right = ImGui::GetCursorScreenPos().x;
    for (std::size_t i = 0; i < views.size() && view_left > menus_right; ++i) {
        const Id id(i);
        ImGui::SetCursorScreenPos(at);
        if (chip(views[i].title, bench.look.view == ViewMode(i))) set_view(bench, i);
        tooltip(fmt::format("{} ({})", views[i].summary, views[i].key));
        at.x += width_of(views[i].title);
    }
    const std::size_t problems = fault_count(bench.project());
    at.x = std::max(workspace_left, menus_right);
    for (const char* workspace : workspaces) {
        ImGui::SetCursorScreenPos(at);
        draw_workspace(bench, workspace, workspace == workspaces.back() ? problems : 0);
        at.x += width_of(workspace);
    }
}

}  // namespace

Screenshot draw_top_bar(Workbench& bench, Files& files, Rect& area) {
    Screenshot screenshot = Screenshot::none;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(8, 8));
    const Rect bar = area.cut_top(ImGui::GetFrameHeight());
    const bool is_visible = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (!is_visible) return screenshot;
    {
        const NameScope scope("Menu");
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(9, 8));
        menu("File", [&] { draw_file_menu(bench, files, screenshot); });
        menu("Edit", [&] { draw_edit_menu(bench.editor); });
        menu("View", [&] { draw_view_menu(bench, files); });
        menu("Scenes", [&] { draw_scene_menu(bench); });
        menu("Panels", [&] { draw_panel_menu(bench.shell.preferences.layout); });
        menu("Help", [&] { bench.shell.shows_keys |= item(0, "Keys", "F1"); });
        ImGui::PopStyleVar();
    }
    const NameScope scope("Bar");
    draw_chips(bench, bar);
    ImGui::EndMainMenuBar();
    return screenshot;
}

void browse_to_save_recording(Workbench& bench) {
    const auto is_recording = [](const std::filesystem::path& path) { return path.extension() == ".json"; };
    // The recording is copied now, so that it ends at the moment the user asked.
    const auto save = [&shell = bench.shell, recording = bench.player.timeline().recording()](const auto& chosen) {
        if (!shell.attempt([&] { save_recording(recording, chosen.front()); })) return;
        shell.notify(fmt::format("Saved. To play it again: sinew play --replay {}", chosen.front().string()));
    };
    bench.shell.browser.emplace(
        FileBrowser::Request{"Save the recording", "take.recording.json", ".recording.json", is_recording, save});
}

}  // namespace sinew::viewer
