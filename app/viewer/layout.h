#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/viewer/ui/geometry.h"

namespace sinew::viewer {

/// The places around the viewport. Each shows its panels as tabs, and takes no room while it has none.
enum class Dock { left, upper_right, lower_right, bottom };
constexpr std::array all_docks{Dock::left, Dock::upper_right, Dock::lower_right, Dock::bottom};

struct Tiles {
    std::array<ui::Rect, all_docks.size()> docks;
    ui::Rect viewport;

    [[nodiscard]] const ui::Rect& of(Dock dock) const { return docks[static_cast<std::size_t>(dock)]; }
};

/// Which panels are open, where, and how large. Lengths are before HiDPI scaling.
struct Layout {
    struct Tabs {
        std::vector<std::string> panels;
        std::string front;

        bool operator==(const Tabs&) const = default;
    };

    std::array<Tabs, all_docks.size()> tabs{Tabs{}, Tabs{{"Weights"}, "Weights"}, Tabs{{"Transitions"}, "Transitions"}};
    float left_width = 400.0f;
    float right_width = 336.0f;
    float bottom_height = 270.0f;
    float upper_share = 0.48f;  ///< Of the right side's height.

    bool operator==(const Layout&) const = default;

    [[nodiscard]] Tabs& of(Dock dock) { return tabs[static_cast<std::size_t>(dock)]; }
    [[nodiscard]] const Tabs& of(Dock dock) const { return tabs[static_cast<std::size_t>(dock)]; }

    [[nodiscard]] bool is_open(const std::string& panel) const;
    [[nodiscard]] bool is_in_front(const std::string& panel) const;

    /// Brings a panel to the front, opening it in `home` if it is closed.
    void show(const std::string& panel, Dock home);
    void close(const std::string& panel);

    /// Shares out `area` with no overlap. Docks shrink before the viewport gets too small to use.
    [[nodiscard]] Tiles tile(ui::Rect area, float scale) const;
};

}  // namespace sinew::viewer
