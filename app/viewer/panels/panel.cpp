#include "app/viewer/panels/panel.h"

#include <algorithm>

#include "app/viewer/ui/widgets.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

struct Section {
    const char* name;
    std::unique_ptr<Panel> panel;
};

/// Several panels as one, under a row of their names. Only the chosen one is ever called.
class SectionedPanel : public Panel {
public:
    explicit SectionedPanel(std::vector<Section> sections) : sections_(std::move(sections)) {}

private:
    void draw(Workbench& bench) override {
        ui::chip_row(names_of(sections_), chosen_);
        ui::region(sections_[chosen_].name, {}, [&] { sections_[chosen_].panel->draw(bench); });
    }

    void decorate(const Workbench& bench, DrawList& list) override { sections_[chosen_].panel->decorate(bench, list); }

    void overlay(Workbench& bench, const DrawList& list, const ui::Rect& view) override {
        sections_[chosen_].panel->overlay(bench, list, view);
    }

    std::vector<Section> sections_;
    int chosen_ = 0;
};

using MakePanel = std::unique_ptr<Panel> (*)();

std::unique_ptr<Panel> sectioned(std::initializer_list<std::pair<const char*, MakePanel>> makers) {
    std::vector<Section> sections;
    for (const auto& [name, make] : makers) sections.push_back({name, make()});
    return std::make_unique<SectionedPanel>(std::move(sections));
}

std::unique_ptr<Panel> setup_panel() {
    return sectioned({{"Decisions", panels::decisions},
                      {"Body", panels::body},
                      {"Retarget", panels::retarget},
                      {"Motion", panels::motion},
                      {"Springs", panels::springs},
                      {"Feet", panels::feet},
                      {"IK", panels::goals},
                      {"Points", panels::attach_points}});
}

std::unique_ptr<Panel> model_panel() {
    return sectioned({{"Meshes", panels::meshes},
                      {"Materials", panels::materials},
                      {"Props", panels::props},
                      {"Morphs", panels::morphs}});
}

}  // namespace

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
        {"Set-up", "What was detected; the body map, retargeting, feet, IK and attach points", Dock::left, "Rig",
         setup_panel},
        {"Joints", "The joint tree, and masks", Dock::left, "Rig", panels::joints},
        {"Pose", "Turn joints, read a vertex's weights, and see where the skin suffers", Dock::left, "Rig",
         panels::pose},
        {"Model", "Meshes, materials, props and morph targets", Dock::left, "Rig", model_panel},
        {"Matching", "Which take plays and why, and what the takes lack", Dock::left, nullptr, panels::matching},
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
