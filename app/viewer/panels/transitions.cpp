#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/live_graph.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/panels/state_box.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// The states in rows, with room between them for arrows.
struct Grid {
    explicit Grid(int states) : columns(std::max(static_cast<int>(room().width() / px(100)), 1)) {
        const int rows = (states + columns - 1) / columns;
        area = reserve(static_cast<float>(rows) * (box_height + gap.y) - gap.y);
    }

    [[nodiscard]] Rect box(int state) const {
        const float pitch = (area.width() + gap.x) / static_cast<float>(columns);
        const int row = state / columns;
        const Point corner = area.min + Point(std::round(pitch * static_cast<float>(state % columns)),
                                              static_cast<float>(row) * (box_height + gap.y));
        return {corner, corner + Point(std::floor(pitch - gap.x), box_height)};
    }

    [[nodiscard]] bool are_side_by_side(int one, int other) const {
        return std::abs(one - other) == 1 && one / columns == other / columns;
    }

    int columns;
    float box_height = px(26);
    Point gap = px(20, 6);
    Rect area;
};

class TransitionsPanel : public Panel {
    void draw(Workbench& bench) override {
        const std::vector<std::string> layers = names_of(bench.document().graph.layers);
        if (int layer = bench.selection.machine.layer; layers.size() > 1 && chip_row(layers, layer))
            bench.selection = {.clip = bench.selection.clip, .machine = {layer}};
        NodeSpec* machine = bench.selected_machine();
        if (!machine) return paragraph("This layer has no state machine.");
        const MachineView live = live_machine(bench, bench.selection.machine);
        draw_states(bench, *machine, live);
        draw_progress(*machine, live);
        heading("Duration and curve");
        region("transitions", {}, [&] {
            for_visible_rows(machine->transitions().size(), [&](int row) { draw_row(bench, *machine, live, row); });
        });
    }

    static void draw_states(Workbench& bench, const NodeSpec& machine, const MachineView& live) {
        const int count = static_cast<int>(machine.children.size());
        const Grid grid(count);
        for (int state = 0; state < count; ++state) {
            const Id id(state);
            if (hot_spot("state", grid.box(state))) bench.inspect_node(bench.selection.machine.child(state));
            draw_state(grid.box(state), machine.children[state].name,
                       {colour::series(state), live.weights[state], false, ImGui::IsItemHovered()});
            tooltip(fmt::format("{}: weight {:.2f}", machine.children[state].name, live.weights[state]));
        }
        for (int i = 0; i < std::ssize(machine.transitions()); ++i) {
            const TransitionSpec& transition = machine.transitions()[i];
            const bool is_active = i == live.transition;
            const int to = find_state(machine, transition.to);
            const int from =
                transition.from == "*" && is_active ? fading_state(live) : find_state(machine, transition.from);
            if (from < 0 || to < 0 || !(is_active || grid.are_side_by_side(from, to))) continue;
            Link(grid.box(from), grid.box(to), px(4.5f)).draw(colour::faint, is_active ? live.progress : -1.0f);
        }
    }

    static int fading_state(const MachineView& live) {
        int heaviest = -1;
        for (int state = 0; state < std::ssize(live.weights); ++state) {
            if (state != live.current && (heaviest < 0 || live.weights[state] > live.weights[heaviest]))
                heaviest = state;
        }
        return heaviest;
    }

    static void draw_progress(const NodeSpec& machine, const MachineView& live) {
        if (live.current < 0) return meter("The graph is set aside", 0.0f, "", colour::faint);
        if (live.transition < 0) return meter("In " + machine.children[live.current].name, 0.0f, "", colour::faint);
        meter(transition_title(machine.transitions()[live.transition]), live.progress,
              fmt::format("{:.0f}%", live.progress * 100.0f), colour::warning);
    }

    static void draw_row(Workbench& bench, NodeSpec& machine, const MachineView& live, int index) {
        TransitionSpec& transition = machine.transitions()[index];
        if (ImGui::Button("?", {px(22), 0.0f})) bench.inspect_transition(index);
        name_last_item("Explain " + transition_title(transition));
        tooltip("See which condition holds it back, and edit it");
        ImGui::SameLine(0.0f, px(4));
        if (curve_button(transition.curve)) bench.editor.changed("change curve");
        ImGui::SameLine(0.0f, px(4));
        if (duration_slider(transition_title(transition), transition, index == live.transition)) {
            bench.editor.changed("change duration");
        }
    }
};

}  // namespace

std::unique_ptr<Panel> panels::transitions() {
    return std::make_unique<TransitionsPanel>();
}

}  // namespace sinew::viewer
