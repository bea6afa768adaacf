#include <algorithm>
#include <cfloat>

#include <fmt/core.h>

#include "app/viewer/panels/forms.h"
#include "app/viewer/panels/live_graph.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "project/file/syntax.h"
#include "sinew/names.h"

namespace sinew::viewer {
namespace {

using namespace ui;

bool holds(const TransitionView& view, std::size_t condition) {
    return condition < view.conditions.size() && view.conditions[condition];
}

void draw_verdict(const Workbench& bench, const NodeSpec& machine, const MachineView& live) {
    const int index = bench.selection.transition;
    const TransitionSpec& transition = machine.transitions()[index];
    const TransitionView& view = live.transitions[index];
    std::string verdict = "Ready";
    ImU32 ink = colour::warning;
    std::size_t failing = 0;
    while (failing < transition.when.size() && holds(view, failing)) ++failing;

    if (live.current < 0) {
        verdict = "This machine is not playing";
        ink = colour::dim;
    } else if (live.transition == index) {
        verdict = fmt::format("Under way: {:.0f}%", live.progress * 100.0f);
        ink = colour::good;
    } else if (!view.starts_here) {
        verdict = fmt::format("Held back: the state is {}", machine.children[live.current].name);
    } else if (failing < transition.when.size()) {
        const ConditionSpec& condition = transition.when[failing];
        verdict = fmt::format("Held back by {} (it is {:.2f})", format_condition(condition),
                              bench.actor().get(condition.parameter));
    } else if (view.waits_for_exit) {
        verdict = fmt::format("Held back until {:.0f}% of the state", transition.exit_time.value_or(1.0f) * 100.0f);
    } else {
        ink = colour::good;
    }
    text(verdict, ink);
    name_last_item(verdict);
}

bool condition_row(const Workbench& bench, ConditionSpec& condition, bool is_met) {
    const std::vector<ParameterSpec>& parameters = bench.document().graph.parameters;
    ImGui::Dummy({px(8), ImGui::GetFrameHeight()});
    canvas().AddCircleFilled(last_item().centre(), px(4), is_met ? colour::good : colour::error);
    tooltip(fmt::format("{}: {} is {:.2f}", is_met ? "Holds" : "Does not hold", condition.parameter,
                        bench.actor().get(condition.parameter)));
    ImGui::SameLine();
    const bool has_value = condition.comparison != Comparison::on && condition.comparison != Comparison::off;
    ImGui::SetNextItemWidth(room().width() - px(has_value ? 136 : 76));
    bool changed = name_choice("Parameter", condition.parameter, names_of(parameters));
    if (changed) {
        const bool is_number =
            std::ranges::find(parameters, condition.parameter, &ParameterSpec::name)->kind == ParameterKind::number;
        if (is_number != has_value) condition.comparison = is_number ? Comparison::greater : Comparison::on;
    }
    ImGui::SameLine(0.0f, px(4));
    ImGui::SetNextItemWidth(px(52));
    changed |= enum_choice("Test", condition.comparison);
    if (has_value) {
        ImGui::SameLine(0.0f, px(4));
        ImGui::SetNextItemWidth(px(56));
        changed |= number_box("Value", condition.value, 0.01f, "%.2f");
    }
    return changed;
}

bool conditions_form(const Workbench& bench, TransitionSpec& transition, const TransitionView& view) {
    bool changed = false;
    for (std::size_t i = 0; i < transition.when.size(); ++i) {
        const Id row(i);
        changed |= condition_row(bench, transition.when[i], holds(view, i));
        ImGui::SameLine(0.0f, px(4));
        if (!remove_button("Remove this condition")) continue;
        transition.when.erase(transition.when.begin() + static_cast<std::ptrdiff_t>(i));
        return true;
    }
    const std::vector<ParameterSpec>& parameters = bench.document().graph.parameters;
    const Disabled disabled(parameters.empty());
    if (!button("Add condition", "All must hold for the transition to start")) return changed;
    const bool is_number = parameters.front().kind == ParameterKind::number;
    transition.when.push_back({parameters.front().name, is_number ? Comparison::greater : Comparison::on});
    return true;
}

bool exit_time_form(std::optional<float>& exit_time) {
    const Id scope("exit time");
    bool waits = exit_time.has_value();
    const bool switched = toggle("Exit time", waits, "Waits for a share of the old state; 1 is its end");
    if (switched) exit_time = waits ? std::optional(1.0f) : std::nullopt;
    if (!exit_time) return switched;
    ImGui::SameLine();
    return slider("Share of state", *exit_time) || switched;
}

bool routing_form(const NodeSpec& machine, TransitionSpec& transition) {
    const std::vector<std::string> states = names_of(machine.children);
    std::string from = transition.from == "*" ? "" : transition.from;
    caption("From");
    bool changed = name_choice("From", from, states, "any state");
    transition.from = from.empty() ? "*" : from;
    caption("To");
    changed |= name_choice("To", transition.to, states);
    caption("Via", "A transitional state that plays once on the way");
    changed |= name_choice("Via", transition.via, states, "none");
    caption("Priority", "Of the transitions that are ready, the highest starts");
    auto priority = static_cast<float>(transition.priority);
    changed |= number_box("Priority", priority, 0.05f, "%.0f");
    transition.priority = static_cast<int>(priority);
    return changed;
}

}  // namespace

void transition_form(Workbench& bench) {
    const NodeSpec& machine = *bench.selected_machine();
    TransitionSpec& transition = *bench.selected_transition();
    const MachineView live = live_machine(bench, bench.selection.machine);
    title(transition_title(transition));
    draw_verdict(bench, machine, live);
    bool changed = conditions_form(bench, transition, live.transitions[bench.selection.transition]);
    changed |= exit_time_form(transition.exit_time);

    heading("Fade");
    changed |= curve_button(transition.curve);
    ImGui::SameLine(0.0f, px(4));
    changed |= duration_slider("Duration", transition);
    caption("Kind",
            "smooth fades two moving poses, frozen fades from a still one, inertial carries the old motion "
            "into the new, and cut switches at once");
    changed |= enum_choice("Kind", transition.kind);

    heading("Route");
    changed |= routing_form(machine, transition);
    if (changed) bench.editor.changed("edit transition");
    if (button("Delete transition")) delete_selection(bench);
}

}  // namespace sinew::viewer
