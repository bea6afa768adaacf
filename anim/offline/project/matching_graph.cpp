#include <algorithm>

#include "analysis/capture/survey.h"
#include "project/capture.h"

namespace sinew {
namespace {

constexpr const char* matching_state = "move";

void declare(GraphSpec& graph, ParameterSpec parameter) {
    if (std::ranges::count(graph.parameters, parameter.name, &ParameterSpec::name) == 0)
        graph.parameters.push_back(std::move(parameter));
}

void remove_states(NodeSpec& machine, std::string_view prefix) {
    std::erase_if(machine.children, [prefix](const NodeSpec& state) { return state.name.starts_with(prefix); });
    std::erase_if(machine.transitions(), [prefix](const TransitionSpec& each) {
        return each.from.starts_with(prefix) || each.to.starts_with(prefix);
    });
}

/// The matching state takes over a gait's transitions. It stops when its takes have.
void absorb(NodeSpec& machine, const std::string& gait) {
    std::erase_if(machine.children, [&gait](const NodeSpec& state) { return state.name == gait; });
    std::vector<TransitionSpec> kept;
    for (TransitionSpec each : machine.transitions()) {
        if (each.from == gait && each.to == "idle")
            each = {each.from, each.to, each.when, each.kind, 0.5f, each.curve, 1.0f};
        if (each.from == "idle" && each.to == gait) each.duration = 0.25f;
        for (std::string* end : {&each.from, &each.to}) *end = *end == gait ? matching_state : *end;
        if (each.from != each.to && std::ranges::count(kept, each) == 0) kept.push_back(std::move(each));
    }
    machine.transitions() = std::move(kept);
}

}  // namespace

void match_over(const Capture& capture, GraphSpec& graph) {
    if (capture.takes.empty() || graph.layers.empty()) return;
    NodeSpec& machine = graph.layers[0].root;
    if (capture.walks) absorb(machine, "walk");
    if (capture.runs) absorb(machine, "run");
    const MatchingNodeSpec matching{{"speed"}, {"turn"}, {"turn_rate"}, {"distance"}, {}, 0.1f, 0.25f, capture.takes};
    machine.children.insert(machine.children.begin() + 1, {.name = matching_state, .settings = matching});
    declare(graph, {.name = "turn", .range = {-180.0f, 180.0f}});
    declare(graph, {.name = "turn_rate", .range = {-180.0f, 180.0f}});
    declare(graph, {.name = "distance", .range = {0.0f, 3.0f}});

    for (const std::string tag : {crouch_tag, jump_tag, stumble_tag}) {
        if (std::ranges::count(capture.takes, tag, &TakeSpec::tag) == 0) continue;
        remove_states(machine, tag);
        if (tag == jump_tag) {
            remove_states(machine, "leap");
            std::erase_if(graph.parameters, [](const ParameterSpec& each) { return each.name == "grounded"; });
            for (TransitionSpec& each : machine.transitions())
                std::erase_if(each.when, [](const ConditionSpec& when) { return when.parameter == "grounded"; });
        }
        declare(graph, {.name = tag,
                        .kind = tag == crouch_tag ? ParameterKind::flag : ParameterKind::trigger,
                        .key = tag == stumble_tag ? "K" : ""});
        machine.transitions().push_back(
            {.from = "idle", .to = matching_state, .when = {{tag}}, .duration = tag == crouch_tag ? 0.45f : 0.25f});
    }
}

}  // namespace sinew
