#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/viewer/panels/live_graph.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// A row for each source, with "any" first, and a column for each destination.
class MatrixPanel : public Panel {
    void draw(Workbench& bench) override {
        NodeSpec* machine = bench.selected_machine();
        if (!machine) return paragraph("This layer is not a state machine.");
        const MachineView live = live_machine(bench, bench.selection.machine);
        const int count = static_cast<int>(machine->children.size());
        const float pitch = std::floor((room().width() - px(12)) / static_cast<float>(count + 1));
        const Point cell(std::clamp(pitch, px(72), px(140)), px(22));

        ImGui::BeginChild("cells", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
        const Point corner = ImGui::GetCursorScreenPos();
        const Point pinned = ImGui::GetWindowPos();
        ImGui::Dummy({cell.x * static_cast<float>(count + 1), cell.y * static_cast<float>(count + 2)});
        const auto at = [&](int column, int row) {
            const Point min = corner + Point(cell.x * static_cast<float>(column), cell.y * static_cast<float>(row));
            return Rect{min, min + cell};
        };
        const Point far = pinned + Point(ImGui::GetWindowSize());

        // The headings stay put, so the cells are clipped short of them.
        ImGui::PushClipRect(pinned + cell, far, true);
        for (int from = -1; from < count; ++from) {
            for (int to = 0; to < count; ++to) {
                const Rect area = at(to + 1, from + 2);
                if (ImGui::IsRectVisible(area.min, area.max)) draw_cell(bench, *machine, live, from, to, area);
            }
        }
        ImGui::PopClipRect();
        for (int state = -1; state < count; ++state) {
            const std::string name = state < 0 ? "any" : machine->children[state].name;
            const ImU32 ink = state >= 0 && state == live.current ? colour::series(state) : colour::dim;
            const Point row(pinned.x, at(0, state + 2).min.y);
            const Point column(at(state + 1, 0).min.x, pinned.y);
            if (row.y >= pinned.y + cell.y * 0.8f) draw_text(Rect{row, row + cell}.inset(px(2), 0), name, {ink});
            if (column.x < pinned.x + cell.x * 0.8f) continue;
            draw_text(Rect{column, column + cell}.inset(px(2), 0), name, {ink, Align::centre, small_font()});
        }
        draw_text(Rect{pinned, pinned + cell}.inset(px(2), 0), "from → to", {colour::faint, {}, small_font()});

        ImGui::EndChild();
    }

    static void draw_cell(Workbench& bench, NodeSpec& machine, const MachineView& live, int from, int to,
                          const Rect& area) {
        const TransitionSpec ends{.from = from < 0 ? "*" : machine.children[from].name,
                                  .to = machine.children[to].name};
        std::vector<int> found;
        for (int i = 0; i < std::ssize(machine.transitions()); ++i) {
            if (machine.transitions()[i].from == ends.from && machine.transitions()[i].to == ends.to)
                found.push_back(i);
        }
        if (from == to && found.empty()) return;

        const Id row(from);
        const Id column(to);
        const bool clicked = hot_spot("cell", area);
        name_last_item(transition_title(ends));
        const auto selected = std::ranges::find(found, bench.selection.transition);
        ImU32 fill = found.empty() ? colour::well : selected != found.end() ? colour::selected : colour::control;
        if (std::ranges::count(found, live.transition) > 0) fill = colour::mix(fill, colour::warning, 0.5f);
        if (ImGui::IsItemHovered()) fill = colour::mix(fill, colour::text, 0.1f);
        const Rect face = area.inset(px(1), px(1));
        canvas().AddRectFilled(face.min, face.max, fill, px(3));

        if (found.empty()) {
            if (ImGui::IsItemHovered()) draw_text(face, "+", {colour::dim, Align::centre});
            tooltip("Add " + transition_title(ends));
            if (!clicked) return;
            bench.inspect_transition(connect_states(bench.editor.document().graph, machine, ends.from, ends.to));
            return bench.editor.changed("add transition");
        }
        // Where several join the same states, each click goes on to the next.
        const bool goes_on = ImGui::IsItemActivated() && selected != found.end() && selected + 1 != found.end();
        const int index = goes_on                                               ? selected[1]
                          : ImGui::IsItemActivated() || selected == found.end() ? found[0]
                                                                                : *selected;
        if (ImGui::IsItemActivated()) bench.inspect_transition(index);
        edit_duration(bench, machine.transitions()[index], face, found.size());
    }

    static void edit_duration(Workbench& bench, TransitionSpec& transition, const Rect& face, std::size_t sharing) {
        const float pixels = ImGui::GetMouseDragDelta().x;
        if (ImGui::IsItemActive() && std::abs(pixels) >= px(2)) {
            const float hundredths = std::round(transition.duration * 100.0f + pixels / px(2));
            transition.duration = std::max(hundredths, 0.0f) / 100.0f;
            bench.editor.changed("change duration");
            ImGui::ResetMouseDragDelta();
        }
        std::string words =
            transition.kind == TransitionKind::cut ? "cut" : fmt::format("{:.2f} s", transition.duration);
        if (sharing > 1) words += fmt::format(" +{}", sharing - 1);
        draw_text(face, words, {.align = Align::centre});
        tooltip(transition_title(transition) + "\nClick to inspect it, or drag sideways to change its duration.");
    }
};

}  // namespace

std::unique_ptr<Panel> panels::matrix() {
    return std::make_unique<MatrixPanel>();
}

}  // namespace sinew::viewer
