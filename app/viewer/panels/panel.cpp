#include "app/viewer/panels/panel.h"

#include <algorithm>

namespace sinew::viewer {

std::span<const PanelEntry> panel_table() {
    static constexpr auto table = std::to_array<PanelEntry>({
        {"Weights", "What each clip adds to the pose", Dock::upper_right, nullptr, panels::weights},
        {"Transitions", "The states, and the fades between them", Dock::lower_right, nullptr, panels::transitions},
        {"Scene", "This scene's own controls", Dock::lower_right, nullptr, panels::scene},
        {"Clips", "Search, preview and give roles to clips", Dock::left, "Clips", panels::clips},
        {"Timeline", "Scrub and trim a clip, and move its contacts and events", Dock::bottom, "Clips",
         panels::timeline},
        {"Graph", "Add, connect, rename and delete states", Dock::bottom, "Graph", panels::graph},
        {"Matrix", "Every transition, as a table", Dock::bottom, "Graph", panels::matrix},
        {"Blend", "A state's blend tree and blend space", Dock::bottom, "Graph", panels::blend},
        {"Parameters", "What drives the graph", Dock::bottom, "Graph", panels::parameters},
        {"Inspector", "The selected state, node or transition", Dock::lower_right, "Graph", panels::inspector},
        {"Set-up", "What was detected, how surely, and what else it could be", Dock::left, "Rig", panels::setup},
        {"Joints", "The joint tree, and masks", Dock::left, "Rig", panels::joints},
        {"Morphs", "A slider for each morph target", Dock::left, "Rig", panels::morphs},
        {"Retarget", "How other skeletons drive this one", Dock::left, "Rig", panels::retarget},
        {"Rewind", "Scrub back through the last minute", Dock::bottom, "Rewind", panels::rewind},
        {"Explain", "Why the selected joint is where it is", Dock::lower_right, nullptr, panels::explain},
        {"Problems", "Faults in the rig, its clips and their blends", Dock::bottom, "Problems", panels::problems},
        {"Compression", "A clip's size against its error", Dock::bottom, nullptr, panels::compression},
        {"Timing", "Frame time by stage", Dock::lower_right, nullptr, panels::timing},
    });
    return table;
}

const PanelEntry* find_panel(std::string_view name) {
    const std::span<const PanelEntry> table = panel_table();
    const auto found = std::ranges::find_if(table, [&](const PanelEntry& entry) { return entry.name == name; });
    return found == table.end() ? nullptr : &*found;
}

}  // namespace sinew::viewer
