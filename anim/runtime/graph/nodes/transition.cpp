#include "graph/nodes/transition.h"

#include <algorithm>
#include <cmath>

#include "core/failure.h"
#include "sinew/names.h"

namespace sinew {
namespace {

int find_state(std::span<const std::string> states, const std::string& name, const Origin& origin) {
    const int index = index_of(states, name);
    if (index < 0) raise_error(SpecError(origin, unknown_name("state", name, states)));
    return index;
}

}  // namespace

bool Condition::holds(State state) const noexcept {
    const float now = state[parameter.value];
    switch (comparison) {
        case Comparison::greater: return now > value;
        case Comparison::at_least: return now >= value;
        case Comparison::less: return now < value;
        case Comparison::at_most: return now <= value;
        case Comparison::equal: return now == value;
        case Comparison::not_equal: return now != value;
        case Comparison::on: return now > 0.5f;
        case Comparison::off: break;
    }
    return now <= 0.5f;
}

Transition::Transition(const TransitionSpec& source, std::span<const std::string> states, const Compiler& compiler)
    : spec(&source),
      from(source.from == "*" ? no_state : find_state(states, source.from, source.origin)),
      to(find_state(states, source.to, source.origin)),
      via(source.via.empty() ? no_state : find_state(states, source.via, source.origin)) {
    require_within(source.duration, 0.0f, largest_number, "duration", source.origin);
    require_within(source.exit_time.value_or(0.0f), 0.0f, largest_number, "exit_time", source.origin);
    if (via == to)
        raise_error(SpecError(source.origin, "a transition cannot go to \"" + source.to + "\" by way of itself"));
    for (const ConditionSpec& condition : source.when) {
        conditions.push_back(
            {compiler.parameter(condition.parameter, source.origin), condition.comparison, condition.value});
        has_trigger |= conditions.back().parameter.is_trigger;
    }
}

bool Transition::conditions_hold(State state) const noexcept {
    return std::all_of(conditions.begin(), conditions.end(),
                       [state](const Condition& each) { return each.holds(state); });
}

void Transition::mark_triggers(State state, TriggerUse use) const noexcept {
    for (const Condition& each : conditions) {
        if (each.parameter.is_trigger) state[each.parameter.use] = std::max(state[each.parameter.use], use);
    }
}

double seconds_to_exit(const Playhead& now, double cycles_before, double cycles_at_entry, double exit_time) noexcept {
    constexpr double rounding = 1e-6;
    if (now.goes_on) return std::numeric_limits<double>::infinity();
    double target = exit_time;
    if (now.repeats) {
        // Up to 1, it is a point in every cycle. Past 1, it counts cycles from the one in which the state began.
        target += exit_time <= 1.0 ? std::floor(cycles_before - exit_time + rounding) + 1.0
                                   : std::floor(cycles_at_entry + rounding);
    } else {
        target = std::min(target, 1.0);
    }
    if (now.cycles >= target - rounding) return 0.0;
    return now.per_second > 0.0 ? (target - now.cycles) / now.per_second : std::numeric_limits<double>::infinity();
}

}  // namespace sinew
