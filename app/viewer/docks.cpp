#include "app/viewer/docks.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

using namespace ui;

constexpr std::array dock_ids{"##left", "##upper_right", "##lower_right", "##bottom"};
constexpr std::array move_titles{"Move to the left", "Move to the upper right", "Move to the lower right",
                                 "Move to the bottom"};

/// Draws an edge of a dock, and returns whether it is being dragged.
bool splitter(const char* id, const Rect& grip, const Rect& line) {
    hot_spot(id, grip);
    name_last_item(id);
    const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (is_lit)
        ImGui::SetMouseCursor(grip.width() > grip.height() ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
    const Rect& drawn = is_lit ? grip : line;
    canvas().AddRectFilled(drawn.min, drawn.max, is_lit ? colour::selected : colour::line);
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1.0f);
}

/// Takes the edges that face the viewport off `tile`.
void draw_splitters(Layout& layout, Dock dock, Rect& tile, const Rect& area) {
    const Point mouse = ImGui::GetMousePos();
    const auto length = [](float pixels, float most) { return std::max(std::min(pixels, most) / px(1), 140.0f); };
    const float grip = px(4);
    if (dock == Dock::left) {
        const Rect edge = tile.cut_right(grip);
        tile.cut_top(grip);
        if (splitter("Width", edge, Rect(edge).cut_right(1))) layout.left_width = length(mouse.x, area.width() * 0.5f);
        return;
    }
    if (dock != Dock::bottom) {
        const Rect edge = tile.cut_left(grip);
        if (splitter("Width", edge, Rect(edge).cut_left(1))) {
            layout.right_width = length(area.max.x - mouse.x, area.width() * 0.5f);
        }
    }
    const Rect edge = tile.cut_top(grip);
    if (edge.min.y <= area.min.y || !splitter("Height", edge, Rect(edge).cut_top(1))) return;
    if (dock == Dock::bottom) {
        layout.bottom_height = length(area.max.y - mouse.y, area.height() * 0.62f);
    } else {
        layout.upper_share = std::clamp((mouse.y - area.min.y) / area.height(), 0.15f, 0.85f);
    }
}

void draw_tab(Layout& layout, Dock dock, const std::string& name, const Rect& tab) {
    const Id id(name.c_str());
    const bool is_front = layout.of(dock).front == name;
    if (hot_spot("tab", tab)) layout.show(name, dock);
    name_last_item(name);
    tooltip(std::string(find_panel(name)->summary) + ".\nRight-click to move it.");
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("tab menu");
    const ImU32 ink = is_front || ImGui::IsItemHovered() ? colour::text : colour::dim;
    draw_text(tab.inset(px(2), 0.0f), name, {ink, Align::centre, bold_font()});
    if (is_front) {
        const Rect underline = Rect(tab).cut_bottom(px(2)).inset(std::min(px(8), tab.width() * 0.1f), 0.0f);
        canvas().AddRectFilled(underline.min, underline.max, colour::accent);
    }
    popup("tab menu", [&] {
        for (const Dock other : all_docks) {
            const auto index = static_cast<std::size_t>(other);
            const Id row(index);
            if (other == dock || !menu_item(move_titles[index])) continue;
            layout.close(name);
            layout.show(name, other);
        }
    });
}

void draw_tabs(Layout& layout, Dock dock, Rect strip) {
    const NameScope scope("Tab");
    const Layout::Tabs tabs = layout.of(dock);
    ImGui::SetCursorScreenPos(strip.cut_right(px(24)).min + Point(px(0, 2)));
    if (remove_button("Close " + tabs.front)) layout.close(tabs.front);

    const auto natural_width = [](const std::string& name) { return text_width(name, bold_font()) + px(16); };
    float total = 0.0f;
    for (const std::string& name : tabs.panels) total += natural_width(name);
    const float squeeze = std::min(strip.width() / total, 1.0f);
    for (const std::string& name : tabs.panels) {
        draw_tab(layout, dock, name, strip.cut_left(std::floor(natural_width(name) * squeeze)));
    }
}

}  // namespace

void Docks::draw(Workbench& bench, const Tiles& tiles, const Rect& area) {
    for (const Dock dock : all_docks) draw_dock(bench, dock, tiles.of(dock), area);
}

void Docks::draw_dock(Workbench& bench, Dock dock, const Rect& tile, const Rect& area) {
    Layout& layout = bench.shell.preferences.layout;
    const std::string name = layout.of(dock).front;
    if (name.empty()) return;
    const auto index = static_cast<std::size_t>(dock);
    window_at(dock_ids[index], tile, [&] {
        const NameScope scope(name);
        Rect body = tile;
        draw_splitters(layout, dock, body, area);
        draw_tabs(layout, dock, body.cut_top(px(26)).inset(dock == Dock::left || dock == Dock::bottom ? px(4) : 0, 0));

        body.min = body.min + Point(px(dock == Dock::left || dock == Dock::bottom ? 12 : 8, 8));
        body.max = body.max - Point(px(dock == Dock::left ? 6 : 10, 8));
        if (body.is_empty()) return;
        std::unique_ptr<Panel>& panel = panels_[name];
        if (!panel) panel = find_panel(name)->make();
        name_area("Panel", body);
        ImGui::SetCursorScreenPos(body.min);
        region(name.c_str(), body.size(), [&] { panel->draw(bench); });
    });
}

void Docks::decorate(const Workbench& bench, DrawList& list) {
    for (const auto& [name, panel] : panels_) {
        if (bench.shell.preferences.layout.is_in_front(name)) panel->decorate(bench, list);
    }
}

void Docks::overlay(Workbench& bench, const DrawList& list, const Rect& view) {
    for (const auto& [name, panel] : panels_) {
        if (bench.shell.preferences.layout.is_in_front(name)) panel->overlay(bench, list, view);
    }
}

}  // namespace sinew::viewer
