#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <glm/common.hpp>

#include "app/viewer/panels/live_graph.h"
#include "app/viewer/panels/panel.h"
#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {
namespace {

using namespace ui;

template <class Node>
auto& blend_of(Node& node) {
    return std::get<BlendNodeSpec>(node.settings);
}

std::optional<NodePath> first_space_under(const GraphSpec& graph, const NodePath& path) {
    const NodeSpec& node = *find_node(graph, path);
    if (is_blend_space(node)) return path;
    for (int child = 0; child < std::ssize(node.children); ++child) {
        if (std::optional<NodePath> space = first_space_under(graph, path.child(child))) return space;
    }
    return std::nullopt;
}

/// The first under the node, or else under the nearest of its ancestors that has one.
std::optional<NodePath> nearest_space(const GraphSpec& graph, NodePath path) {
    for (;; path = path.parent()) {
        std::optional<NodePath> space = first_space_under(graph, path);
        if (space || path.children.empty()) return space;
    }
}

/// As the graph has it, or else as the document does.
BlendView view_of(const Workbench& bench, const NodePath& path) {
    const NodeSpec& node = *find_node(bench.document().graph, path);
    BlendView view = live_blend(bench, path).value_or(BlendView{.weights = std::vector<float>(node.children.size())});
    if (view.points.size() != node.children.size()) {
        view.points.clear();
        view.triangles.clear();
        for (const NodeSpec& child : node.children) view.points.push_back(child.at);
    }
    if (!is_blend_space(node)) return view;
    // A state that is not playing keeps a stale query, which would not follow the mouse.
    const auto read = [&](const InputSpec& input) {
        return input.parameter.empty() ? input.value : bench.actor().get(input.parameter);
    };
    view.query = {read(blend_of(node).x), node.kind() == NodeKind::blend1d ? 0.0f : read(blend_of(node).y)};
    return view;
}

/// A blend space shows nothing until its state plays, so the flags that lead there are held too.
void hold_flags_to_enter(Workbench& bench, NodePath state) {
    const GraphSpec& graph = bench.document().graph;
    while (!state.children.empty() && find_node(graph, state.parent())->kind() != NodeKind::machine)
        state = state.parent();
    if (state.children.empty()) return;
    const std::vector<TransitionSpec>& transitions = find_node(graph, state.parent())->transitions();
    const auto way_in = std::ranges::find(transitions, find_node(graph, state)->name, &TransitionSpec::to);
    if (way_in == transitions.end()) return;
    for (const ConditionSpec& condition : way_in->when) {
        if (condition.comparison == Comparison::on) bench.hold(condition.parameter, 1.0f);
    }
}

class BlendPanel : public Panel {
    void draw(Workbench& bench) override {
        const GraphSpec& graph = bench.document().graph;
        const NodePath root{bench.selection.machine.layer};
        if (!find_node(graph, root)) return paragraph("This character has no graph.");

        const int current = live_machine(bench, bench.selection.machine).current;
        const NodePath focus = bench.selected_node() ? *bench.selection.node
                               : current >= 0        ? bench.selection.machine.child(current)
                                                     : root;
        region("tree", {std::min(px(320), room().width() * 0.45f), 0.0f}, [&] { draw_tree(bench, root, focus, 1.0f); });
        ImGui::SameLine();
        region("space", {}, [&] {
            if (const std::optional<NodePath> space = nearest_space(graph, focus)) return draw_space(bench, *space);
            paragraph(
                "This layer has no blend space. "
                "To make one, change a state's type in the Inspector.");
        });
    }

    /// Of a machine's states, only the one that holds `focus` is unfolded.
    static void draw_tree(Workbench& bench, const NodePath& path, const NodePath& focus, float weight) {
        const GraphSpec& graph = bench.document().graph;
        const NodeSpec& node = *find_node(graph, path);
        Rect row = reserve(px(20));
        row.min.x += px(12) * static_cast<float>(path.children.size());
        if (hot_spot("node", row)) bench.inspect_node(path);
        name_last_item(node_title(node));
        draw_node_row(row, node, weight, bench.selection.node == path);

        const bool is_state = !path.children.empty() && find_node(graph, path.parent())->kind() == NodeKind::machine;
        const bool holds_focus = focus.children.size() >= path.children.size() &&
                                 std::equal(path.children.begin(), path.children.end(), focus.children.begin());
        if (node.children.empty() || (is_state && !holds_focus)) return;
        const std::vector<float> shares =
            node.kind() == NodeKind::machine ? live_machine(bench, path).weights : view_of(bench, path).weights;
        for (int child = 0; child < std::ssize(node.children); ++child) {
            const Id id(child);
            draw_tree(bench, path.child(child), focus, weight * shares[child]);
        }
    }

    static void draw_node_row(Rect row, const NodeSpec& node, float weight, bool is_selected) {
        const ImU32 base = is_selected ? colour::hovered : ImGui::IsItemHovered() ? colour::control : colour::well;
        canvas().AddRectFilled(row.min, row.max, base, px(4));
        if (weight > 0.005f) {
            canvas().AddRectFilled(row.min, row.at(std::min(weight, 1.0f), 1), colour::faded(colour::accent, 0.35f),
                                   px(4));
        }
        row = row.inset(px(6), 0.0f);
        draw_text(row.cut_right(px(36)), fmt::format("{:.2f}", weight), {.align = Align::right});
        const std::string name = node_title(node);
        const std::string kind = node.kind() == NodeKind::clip ? node.clip() : node_title({.settings = node.settings});
        draw_text(row.cut_left(std::min(text_width(name), row.width())), name);
        if (kind != name) draw_text(row.inset(px(8), 0.0f), kind, {colour::dim, {}, small_font()});
    }

    void frame_points(const BlendView& view, const Rect& area, bool is_line) {
        plot_.area = area.inset(px(50), px(24));
        if (ImGui::IsAnyItemActive()) return;  // The view holds still during a drag.
        plot_.low = plot_.high = view.points.front();
        for (const glm::vec2& point : view.points) {
            plot_.low = glm::min(plot_.low, point);
            plot_.high = glm::max(plot_.high, point);
        }
        const glm::vec2 margin = 0.5f * glm::max(0.5f - (plot_.high - plot_.low), 0.0f);
        plot_.low -= margin;
        plot_.high += margin;
        if (!is_line)
            plot_.area = Rect::around(area.centre(),
                                      {std::min(plot_.area.width(), plot_.area.height() * 2.6f), plot_.area.height()});
    }

    void draw_space(Workbench& bench, const NodePath& path) {
        NodeSpec& node = *find_node(bench.editor.document().graph, path);
        if (node.children.empty()) return;
        const BlendView view = view_of(bench, path);
        const Rect area = room();
        const bool is_line = node.kind() == NodeKind::blend1d;
        x_runs_left_ = blend_of(node).x.parameter == "velocity_x";
        draw_well(area);
        frame_points(view, area, is_line);
        draw_mesh(view, is_line);

        const Point query = on_screen(glm::clamp(view.query, plot_.low, plot_.high));
        hot_spot("query", Rect::around(query, px(10, 10)));
        name_last_item("Query");
        bool moves_query = ImGui::IsItemActive();
        for (int sample = 0; sample < std::ssize(view.points); ++sample) draw_sample(bench, path, view, sample);
        hot_spot("space", area);
        moves_query |= ImGui::IsItemActive();
        if (moves_query) {
            set_query(bench, node, mouse_value(is_line));
            hold_flags_to_enter(bench, path);
        }

        canvas().AddCircle(query, px(8), colour::warning, 0, px(2));
        draw_diamond(query, px(3), colour::warning);
        const auto axis = [](const InputSpec& input, const char* letter, float value) {
            return fmt::format("{} {:.2f}", input.parameter.empty() ? letter : input.parameter, value);
        };
        Rect words = area.inset(px(8), px(4));
        draw_text(words.cut_top(px(16)), axis(blend_of(node).x, "x", view.query.x),
                  {colour::warning, {}, small_font()});
        draw_text(area.inset(px(8), px(4)).cut_top(px(16)), node_title(node),
                  {colour::dim, Align::right, small_font()});
        if (is_line) return;
        draw_text(words.cut_top(px(16)), axis(blend_of(node).y, "y", view.query.y),
                  {colour::warning, {}, small_font()});
    }

    [[nodiscard]] Point mirrored(Point point) const {
        return {x_runs_left_ ? plot_.area.min.x + plot_.area.max.x - point.x : point.x, point.y};
    }

    [[nodiscard]] Point on_screen(glm::vec2 value) const { return mirrored(plot_.to_screen(value)); }

    [[nodiscard]] glm::vec2 mouse_value(bool is_line) const {
        const glm::vec2 value = glm::round(plot_.to_value(mirrored(ImGui::GetMousePos())) * 100.0f) / 100.0f;
        return {value.x, is_line ? 0.0f : value.y};
    }

    void draw_mesh(const BlendView& view, bool is_line) const {
        if (is_line) {
            canvas().AddLine(on_screen({plot_.low.x, 0}), on_screen({plot_.high.x, 0}), colour::faint, px(1));
        }
        for (const std::array<int, 3>& corners : view.triangles) {
            const auto corner = [&](int i) { return on_screen(view.points[corners[i]]); };
            const float share = view.weights[corners[0]] + view.weights[corners[1]] + view.weights[corners[2]];
            const bool is_lit =
                share > 0.999f && std::ranges::all_of(corners, [&](int i) { return view.weights[i] > 0; });
            if (is_lit)
                canvas().AddTriangleFilled(corner(0), corner(1), corner(2), colour::faded(colour::accent, 0.2f));
            for (int i = 0; i < 3; ++i) canvas().AddLine(corner(i), corner((i + 1) % 3), colour::hovered, px(1));
        }
    }

    void draw_sample(Workbench& bench, const NodePath& path, const BlendView& view, int sample) const {
        NodeSpec& node = *find_node(bench.editor.document().graph, path);
        const Id id(sample);
        const Point centre = on_screen(view.points[sample]);
        const std::string name = node_title(node.children[sample]);
        hot_spot("sample", Rect::around(centre, px(20, 20)));
        name_last_item("Sample " + name);
        tooltip(
            fmt::format("{} at {:.2f}, {:.2f}: weight {:.2f}{}", name, view.points[sample].x, view.points[sample].y,
                        view.weights[sample],
                        blend_of(node).by_velocity ? "\nDragging a sample stops them being placed by velocity." : ""));
        const ImU32 ink = ImGui::IsItemHovered() ? colour::text : colour::accent;
        canvas().AddCircleFilled(centre, px(4.0f + 7.0f * view.weights[sample]), ink);
        draw_sample_name(view, centre, name);
        if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) return;

        for (int i = 0; i < std::ssize(view.points); ++i) node.children[i].at = view.points[i];
        blend_of(node).by_velocity = false;
        node.children[sample].at = mouse_value(node.kind() == NodeKind::blend1d);
        bench.editor.changed("move sample");
    }

    /// Under its point, or beside it if that would crowd another.
    void draw_sample_name(const BlendView& view, Point centre, const std::string& name) const {
        const Point size(std::min(text_width(name, small_font()) + px(2), px(130)), px(14));
        const Rect under = Rect::around(centre + Point(0.0f, px(16)), size);
        const bool is_crowded = std::ranges::any_of(view.points, [&](const glm::vec2& point) {
            const Point other = on_screen(point);
            return other.y > centre.y + 1.0f && under.inset(-px(6), -px(10)).contains(other);
        });
        const Rect beside = Rect::around(centre + Point(px(14) + size.x * 0.5f, 0.0f), size);
        draw_text(is_crowded ? beside : under, name, {colour::dim, Align::centre, small_font()});
    }

    static void set_query(Workbench& bench, NodeSpec& node, glm::vec2 query) {
        const auto set = [&](InputSpec& input, float value) {
            if (!input.parameter.empty()) return bench.hold(input.parameter, value);
            input.value = value;
            bench.editor.changed("move query point");
        };
        set(blend_of(node).x, query.x);
        if (node.kind() != NodeKind::blend1d) set(blend_of(node).y, query.y);
    }

    Plot plot_;
    bool x_runs_left_ = false;  ///< Velocities are shown from above, and a character's +X is its left.
};

}  // namespace

std::unique_ptr<Panel> panels::blend() {
    return std::make_unique<BlendPanel>();
}

}  // namespace sinew::viewer
