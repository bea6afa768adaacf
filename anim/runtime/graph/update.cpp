#include "graph/update.h"

#include <algorithm>
#include <utility>

#include "graph/clocks.h"

namespace sinew {
namespace {

/// While weights change, clocks run in steps no longer than this, at the weights of each step's middle.
/// It is a little over a sixtieth so that the usual frame is one step.
constexpr double longest_step = 1.0 / 56.0;

/// Whatever is left after this many steps is taken as one, so that an update always ends.
constexpr int max_substeps = 4096;

void write_weights(const Graph& graph, State state) {
    PlanWriter plan(state.at(graph.plan));
    graph.root->weigh(state, {}, plan);
    plan.close({});
    state[header_slot].step_count = static_cast<std::uint16_t>(plan.size());
}

Decisions decide(const Graph& graph, State state) {
    Decisions decisions;
    graph.root->decide(state, decisions);
    for (const Parameter& trigger : graph.triggers) {
        if (state[trigger.use] != TriggerUse::wanted && state[trigger.value] != 0.0f) {
            state[trigger.value] = 0.0f;
            decisions.is_waiting = true;  // Its going off may free a transition.
        }
        state[trigger.use] = TriggerUse::none;
    }
    return decisions;
}

/// Takes transitions, then plays for as long as nothing else can happen. Returns the seconds played.
double step(const Graph& graph, State state, double left, double offset, bool is_last) {
    Header& header = state[header_slot];
    const bool is_easing = std::exchange(header.outlook, Outlook::open) == Outlook::easing;
    const Decisions decisions = is_easing ? Decisions{} : decide(graph, state);
    header.was_watched = !is_easing;
    const bool is_changing = is_easing || graph.root->advance(state, 0.0f, true);
    const double limit = std::min(std::max(decisions.horizon, 1e-7), is_changing ? longest_step : left);
    const double seconds = is_last ? left : std::min(left, limit);
    if (graph.journal) {
        write_plan(graph, state);
        graph.journal->before_step(graph, state, seconds);
    }
    const auto half = static_cast<float>(0.5 * seconds);

    if (is_changing) graph.root->advance(state, half, true);
    write_weights(graph, state);
    run_clocks(graph, state, seconds, offset);
    const bool eases_on = is_changing && graph.root->advance(state, half, true);
    if (is_changing && (seconds == left || graph.journal)) write_plan(graph, state);
    if (graph.journal) graph.journal->after_step(graph, state);
    if (!decisions.is_waiting && is_changing == eases_on)
        header.outlook = eases_on ? Outlook::easing : Outlook::settled;
    return seconds;
}

}  // namespace

void write_plan(const Graph& graph, State state) noexcept {
    write_weights(graph, state);
    stamp_times(graph, state);
}

void update_graph(const Graph& graph, State state, double seconds) noexcept {
    Header& header = state[header_slot];
    header.event_count = 0;
    if (header.outlook == Outlook::settled || seconds < 0.0) {
        header.was_watched = false;
        if (graph.journal) graph.journal->before_step(graph, state, seconds);
        run_clocks(graph, state, seconds, 0.0);
        if (graph.journal) graph.journal->after_step(graph, state);
        return;
    }
    double left = seconds;
    for (int count = 1; count == 1 || left > 0.0; ++count) {
        left -= step(graph, state, left, seconds - left, count == max_substeps);
    }
}

}  // namespace sinew
