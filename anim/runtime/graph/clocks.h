#pragma once

#include "graph/graph.h"

namespace sinew {

/// Runs the clocks of the plan's players for `seconds` at their present weights, adding to the header's root
/// motion and events. `offset` is how far into the update this step begins.
void run_clocks(const Graph& graph, State state, double seconds, double offset) noexcept;

/// Writes each player's present time into the plan.
void stamp_times(const Graph& graph, State state) noexcept;

/// A player's seconds, running on from loop to loop.
[[nodiscard]] double clock_of(const Graph& graph, const ClipPlayer& player, State state) noexcept;

}  // namespace sinew
