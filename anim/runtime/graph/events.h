#pragma once

#include "graph/graph.h"

// An event fires when its clock leaves it: forwards over [from, to), and backwards over (to, from]. So no split
// of an interval into steps loses or repeats one. A clock that stops at an end fires what is on that end too.
namespace sinew {

/// A stretch of an update, in seconds.
struct Interval {
    double offset;
    double seconds;
};

/// For a player on its own clock, which went from `from` to `to` during `interval`.
void fire_player_events(const Graph& graph, State state, const PlanStep& step, double from, double to,
                        const Interval& interval) noexcept;

/// For a sync group whose phase did. Footsteps come from the phase itself. Other events come from one leader,
/// which changes only at a footstep, so that an event which several clips hold fires once.
void fire_group_events(const Graph& graph, State state, int group, double from, double to,
                       const Interval& interval) noexcept;

}  // namespace sinew
