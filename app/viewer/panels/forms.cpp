#include "app/viewer/panels/forms.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

constexpr std::array curve_titles{"Linear", "Ease in", "Ease out", "Ease in and out"};

void draw_curve_icon(const Rect& area, Curve curve, ImU32 ink) {
    const bool eases_in = curve == Curve::ease_in || curve == Curve::ease_in_out;
    const bool eases_out = curve == Curve::ease_out || curve == Curve::ease_in_out;
    canvas().AddBezierCubic(area.at(0, 1), area.at(eases_in ? 0.6f : 0.0f, 1), area.at(eases_out ? 0.4f : 1.0f, 0),
                            area.at(1, 0), ink, px(1.5f), 10);
}

}  // namespace

bool duration_slider(std::string_view name, TransitionSpec& transition, bool is_active) {
    if (transition.kind == TransitionKind::cut) {
        meter(name, 0.0f, "cut", colour::faint);
        return false;
    }
    const SliderStyle style{0.0f, 2.0f, "%.2f s", is_active ? colour::warning : colour::accent};
    if (!slider(name, transition.duration, style, "The fade's length in seconds. Ctrl and a click types one.")) {
        return false;
    }
    transition.duration = std::max(transition.duration, 0.0f);
    return true;
}

bool curve_button(Curve& curve) {
    const Curve before = curve;
    if (ImGui::Button("##curve", {px(32), 0.0f})) ImGui::OpenPopup("curves");
    draw_curve_icon(last_item().inset(px(8), px(5)), curve, colour::text);
    name_last_item("Curve");
    tooltip(std::string("Curve: ") + curve_titles[static_cast<std::size_t>(curve)]);
    popup("curves", [&] {
        for (std::size_t i = 0; i < curve_titles.size(); ++i) {
            const Id row(i);
            if (menu_item(curve_titles[i], "      ", Curve(i) == before)) curve = Curve(i);
            draw_curve_icon(last_item().cut_right(px(28)).inset(px(5), px(5)), Curve(i), colour::dim);
        }
    });
    return curve != before;
}

bool key_choice(const Workbench& bench, std::string& key) {
    std::vector<std::string> keys;
    for (const char letter : std::string_view("FEQRTGZXVBNMHKL1234567890")) keys.push_back({letter});
    for (const ParameterSpec& parameter : bench.document().graph.parameters) {
        if (parameter.key != key) std::erase(keys, parameter.key);
    }
    return name_choice("Key", key, keys, "none");
}

bool input_form(const Workbench& bench, const char* label, InputSpec& input, std::string_view tip) {
    const Id scope(label);
    caption(label, tip);
    ImGui::SetNextItemWidth(room().width() * 0.58f);
    bool changed = name_choice(label, input.parameter, names_of(bench.document().graph.parameters), "constant");
    ImGui::SameLine(0.0f, px(4));
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (input.parameter.empty()) return number_box("Value", input.value, 0.01f, "%.2f") || changed;
    changed |= number_box("Smoothing", input.smoothing, 0.005f, "%.2f s", 0.0f, 60.0f);
    tooltip("Smoothing: seconds to cover about nine tenths of a change");
    return changed;
}

void delete_selection(Workbench& bench) {
    Selection& selection = bench.selection;
    GraphSpec& graph = bench.editor.document().graph;
    if (bench.selected_transition()) {
        std::vector<TransitionSpec>& transitions = find_node(graph, selection.machine)->transitions();
        transitions.erase(transitions.begin() + selection.transition);
        selection.transition = -1;
        return bench.editor.changed("delete transition");
    }
    if (!bench.selected_node()) return;
    const NodePath path = *selection.node;
    if (path.children.empty()) {
        if (path.layer == 0) return;
        graph.layers.erase(graph.layers.begin() + path.layer);
        selection.machine = {};
        selection.node.reset();
        return bench.editor.changed("delete layer");
    }
    NodeSpec& parent = *find_node(graph, path.parent());
    if (parent.children.size() == 1) return bench.notify("The only state or input cannot be deleted.");
    if (parent.kind() == NodeKind::machine) {
        remove_state(parent, path.children.back());
    } else {
        parent.children.erase(parent.children.begin() + path.children.back());
    }
    selection.node.reset();
    bench.editor.changed(parent.kind() == NodeKind::machine ? "delete state" : "delete node");
}

void setting_toggle(Workbench& bench, const char* label, const char* name, bool by_default, std::string_view tip) {
    bool is_on = bench.input.value(name, by_default ? 1.0f : 0.0f) > 0.5f;
    if (!toggle(label, is_on, tip)) return;
    bench.input.values[name] = is_on ? 1.0f : 0.0f;
    if (is_on == by_default) bench.input.values.erase(name);
}

}  // namespace sinew::viewer
