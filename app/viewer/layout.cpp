#include "app/viewer/layout.h"

#include <algorithm>
#include <cmath>

namespace sinew::viewer {
namespace {

bool holds(const Layout::Tabs& tabs, const std::string& panel) {
    return std::ranges::find(tabs.panels, panel) != tabs.panels.end();
}

}  // namespace

bool Layout::is_open(const std::string& panel) const {
    return std::ranges::any_of(tabs, [&](const Tabs& dock) { return holds(dock, panel); });
}

bool Layout::is_in_front(const std::string& panel) const {
    return std::ranges::any_of(tabs, [&](const Tabs& dock) { return dock.front == panel; });
}

void Layout::show(const std::string& panel, Dock home) {
    if (!is_open(panel)) of(home).panels.push_back(panel);
    for (Tabs& dock : tabs) {
        if (holds(dock, panel)) dock.front = panel;
    }
}

void Layout::close(const std::string& panel) {
    for (Tabs& dock : tabs) {
        std::erase(dock.panels, panel);
        if (!holds(dock, dock.front)) dock.front = dock.panels.empty() ? "" : dock.panels.back();
    }
}

Tiles Layout::tile(ui::Rect area, float scale) const {
    constexpr float max_width_share = 0.7f;
    constexpr float max_height_share = 0.62f;
    const auto is_used = [&](Dock dock) { return !of(dock).panels.empty(); };
    const bool has_upper = is_used(Dock::upper_right);
    const bool has_lower = is_used(Dock::lower_right);

    const float left = is_used(Dock::left) ? left_width * scale : 0.0f;
    const float right = has_upper || has_lower ? right_width * scale : 0.0f;
    const float bottom = is_used(Dock::bottom) ? bottom_height * scale : 0.0f;
    const float squeeze = std::min(1.0f, area.width() * max_width_share / std::max(left + right, 1.0f));

    ui::Rect side = area.cut_right(std::floor(right * squeeze));
    const float upper = !has_upper ? 0.0f : !has_lower ? side.height() : std::floor(side.height() * upper_share);
    const ui::Rect upper_right = side.cut_top(upper);
    const ui::Rect under = area.cut_bottom(std::floor(std::min(bottom, area.height() * max_height_share)));
    const ui::Rect beside = area.cut_left(std::floor(left * squeeze));
    return {{beside, upper_right, side, under}, area};
}

}  // namespace sinew::viewer
