#include "app/viewer/panels/graph_canvas.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <glm/common.hpp>

#include "app/viewer/editing/state_layout.h"
#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/live_graph.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "project/file/syntax.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// Canvas y runs downwards, and a plot's upwards.
glm::vec2 flipped(glm::vec2 point) {
    return {point.x, -point.y};
}

std::string link_tooltip(const TransitionSpec& transition) {
    std::string words = transition_title(transition);
    for (const ConditionSpec& condition : transition.when) words += "\nwhen " + format_condition(condition);
    return transition.exit_time ? words + "\nat its exit time" : words;
}

}  // namespace

void GraphCanvas::draw(Workbench& bench) {
    const Rect area = room();
    draw_well(area);
    place_boxes(*bench.selected_machine(), bench.selection.machine, area);

    hot_spot("canvas", area);
    name_last_item("Canvas");
    find_hovered(links(*bench.selected_machine()));
    const bool is_hovered = ImGui::IsItemHovered();
    if (ImGui::IsItemActivated()) press(bench);
    drag();
    if (ImGui::IsItemDeactivated()) release(bench);
    if (ImGui::IsWindowFocused() && !keyboard_is_taken() && was_pressed("Delete")) delete_selection(bench);

    const NodeSpec* machine = bench.selected_machine();
    if (!machine) return;
    const MachineView live = live_machine(bench, bench.selection.machine);
    place_boxes(*machine, bench.selection.machine, area);
    ImGui::PushClipRect(area.min, area.max, true);
    draw_links(bench, *machine, live);
    draw_boxes(bench, *machine, live);
    ImGui::PopClipRect();
    if (is_hovered && drag_ == Drag::none && hovered_link_ >= 0 && hovered_link_ < std::ssize(machine->transitions())) {
        show_tooltip(link_tooltip(machine->transitions()[hovered_link_]));
    }
}

void GraphCanvas::arrange(const NodeSpec& machine, const NodePath& path) {
    std::vector<std::string> names = names_of(machine.children);
    names.emplace_back("*");
    if (arranged_machine_ != path) {
        const bool is_placed =
            std::ranges::any_of(machine.children, [](const NodeSpec& state) { return state.canvas.has_value(); });
        arranged_machine_ = path;
        arranged_names_ = is_placed ? std::vector<std::string>{} : names;
        if (!is_placed) arranged_ = arrange_states(machine);
    }
    if (names == arranged_names_) return;

    // States keep their places when others come, go or are renamed.
    std::vector<std::optional<glm::vec2>> known(names.size());
    std::vector<glm::vec2> taken;
    for (std::size_t i = 0; i < names.size(); ++i) {
        int before = index_of(arranged_names_, names[i]);
        if (before < 0 && names.size() == arranged_names_.size()) before = static_cast<int>(i);
        if (before >= 0) known[i] = arranged_[before];
        if (i < machine.children.size() && machine.children[i].canvas) known[i] = machine.children[i].canvas;
        if (known[i]) taken.push_back(*known[i]);
    }
    arranged_.clear();
    for (const std::optional<glm::vec2>& place : known)
        arranged_.push_back(place ? *place : taken.emplace_back(free_place(taken)));
    arranged_names_ = std::move(names);
}

void GraphCanvas::place_boxes(const NodeSpec& machine, const NodePath& path, const Rect& area) {
    const int count = static_cast<int>(machine.children.size());
    arrange(machine, path);
    places_.clear();
    widths_.clear();
    for (int i = 0; i < count; ++i) {
        places_.push_back(machine.children[i].canvas.value_or(arranged_[i]));
        widths_.push_back(std::clamp(text_width(machine.children[i].name) + px(24), px(64), px(170)));
    }
    places_.push_back(arranged_.back());
    widths_.push_back(px(84));

    view_.area = area.inset(std::min(px(90), area.width() * 0.2f), std::min(px(24), area.height() * 0.2f));
    if (const Fit wanted{path, machine.children.size(), area.size()}; fitted_ != wanted) {
        fitted_ = wanted;
        view_.low = view_.high = flipped(places_.front());
        for (const glm::vec2& place : places_) {
            view_.low = glm::min(view_.low, flipped(place));
            view_.high = glm::max(view_.high, flipped(place));
        }
        // A few states stay close together, however large the canvas.
        const glm::vec2 min_span = glm::vec2(view_.area.size()) / px(1.6f);
        const glm::vec2 margin = 0.5f * glm::max(min_span - (view_.high - view_.low), 0.0f);
        view_.low -= margin;
        view_.high += margin;
    }
    if (drag_ == Drag::box && dragged_ <= count) places_[dragged_] += moved_;
}

Rect GraphCanvas::box(int index) const {
    return Rect::around(glm::round(glm::vec2(view_.to_screen(flipped(places_[index])))), {widths_[index], px(28)});
}

Rect GraphCanvas::port(int index) const {
    return Rect::around(box(index).at(1.0f, 0.5f), px(18, 22));
}

std::vector<std::optional<Link>> GraphCanvas::links(const NodeSpec& machine) const {
    std::vector<std::optional<Link>> all;
    std::map<std::pair<int, int>, float> lanes;
    for (const TransitionSpec& transition : machine.transitions()) {
        const int any = static_cast<int>(machine.children.size());
        const int from = transition.from == "*" ? any : find_state(machine, transition.from);
        const int to = find_state(machine, transition.to);
        all.emplace_back();
        if (from >= 0 && to >= 0) all.back().emplace(box(from), box(to), px(4.0f + 6.0f * lanes[{from, to}]++));
    }
    return all;
}

void GraphCanvas::find_hovered(const std::vector<std::optional<Link>>& links) {
    hovered_box_ = hovered_link_ = -1;
    if (!ImGui::IsItemHovered()) return;
    const Point mouse = ImGui::GetMousePos();
    for (int i = 0; i < std::ssize(places_); ++i) {
        if (box(i).contains(mouse) || port(i).contains(mouse)) hovered_box_ = i;
    }
    float nearest = px(6);
    for (int i = 0; i < std::ssize(links) && hovered_box_ < 0; ++i) {
        const float distance = links[i] ? distance_to_segment(mouse, links[i]->from, links[i]->to) : nearest;
        if (distance >= nearest) continue;
        nearest = distance;
        hovered_link_ = i;
    }
    if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0.0f) {
        const glm::vec2 pivot = view_.to_value(mouse);
        const float factor = std::pow(0.87f, wheel);
        view_.low = pivot + (view_.low - pivot) * factor;
        view_.high = pivot + (view_.high - pivot) * factor;
    }
}

void GraphCanvas::press(Workbench& bench) {
    dragged_ = hovered_box_;
    moved_ = glm::vec2(0.0f);
    drag_ = dragged_ < 0 ? Drag::view : port(dragged_).contains(ImGui::GetMousePos()) ? Drag::link : Drag::box;
    if (hovered_link_ >= 0) bench.inspect_transition(hovered_link_);
    if (drag_ != Drag::box || dragged_ >= std::ssize(bench.selected_machine()->children)) return;

    const NodePath state = bench.selection.machine.child(dragged_);
    bench.inspect_node(state);
    if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return;
    drag_ = Drag::none;
    if (bench.selected_node()->kind() != NodeKind::machine) return bench.show("Blend");
    bench.selection.machine = state;
}

void GraphCanvas::drag() {
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) return;
    const Point mouse = ImGui::GetMousePos();
    if (drag_ == Drag::box) {
        const Point start = mouse - Point(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0.0f));
        moved_ = flipped(view_.to_value(mouse) - view_.to_value(start));
    } else if (drag_ == Drag::view) {
        const glm::vec2 step = view_.to_value(mouse) - view_.to_value(mouse - Point(ImGui::GetIO().MouseDelta));
        view_.low -= step;
        view_.high -= step;
    }
}

void GraphCanvas::release(Workbench& bench) {
    const Drag finished = std::exchange(drag_, Drag::none);
    NodeSpec& machine = *bench.selected_machine();
    const int count = static_cast<int>(machine.children.size());
    if (dragged_ > count) return;
    if (finished == Drag::box && dragged_ == count) {
        arranged_.back() += moved_;
    } else if (finished == Drag::box && moved_ != glm::vec2(0.0f)) {
        for (int i = 0; i < count; ++i) machine.children[i].canvas = glm::round(places_[i]);
        bench.editor.changed("move state");
    } else if (finished == Drag::link && hovered_box_ >= 0 && hovered_box_ < count && hovered_box_ != dragged_) {
        bench.inspect_transition(connect_states(bench.editor.document().graph, machine,
                                                dragged_ == count ? "*" : machine.children[dragged_].name,
                                                machine.children[hovered_box_].name));
        bench.editor.changed("add transition");
    }
}

void GraphCanvas::draw_links(const Workbench& bench, const NodeSpec& machine, const MachineView& live) {
    const std::vector<std::optional<Link>> all = links(machine);
    for (int i = 0; i < std::ssize(all); ++i) {
        if (!all[i]) continue;
        const bool stands_out = i == bench.selection.transition || i == hovered_link_;
        const ImU32 ink = stands_out                        ? colour::text
                          : live.transitions[i].starts_here ? colour::dim
                                                            : colour::mix(colour::hovered, colour::faint, 0.5f);
        all[i]->draw(ink, i == live.transition ? live.progress : -1.0f);
        name_area(transition_title(machine.transitions()[i]),
                  Rect::around((all[i]->from + all[i]->to) * 0.5f, px(4, 4)));
    }
    if (drag_ == Drag::link && dragged_ < std::ssize(places_)) {
        draw_arrow(port(dragged_).centre(), ImGui::GetMousePos(), colour::accent, px(2));
    }
}

void GraphCanvas::draw_boxes(const Workbench& bench, const NodeSpec& machine, const MachineView& live) const {
    const int count = static_cast<int>(machine.children.size());
    for (int i = 0; i <= count; ++i) {
        const std::string name = i < count ? machine.children[i].name : "any state";
        const bool is_selected = bench.selection.node == bench.selection.machine.child(i);
        draw_state(box(i), name,
                   {colour::series(i), i < count ? live.weights[i] : 0.0f, is_selected, i == hovered_box_});
        const bool is_lit = i == hovered_box_ && drag_ != Drag::box;
        canvas().AddCircleFilled(port(i).centre(), px(is_lit ? 5.5f : 3.0f), is_lit ? colour::accent : colour::faint);
        name_area("Port of " + name, port(i));
    }
}

}  // namespace sinew::viewer
