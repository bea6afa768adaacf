#pragma once

#include "graph/graph.h"

namespace sinew {

/// Advances one instance's graph, and leaves its plan, events and root motion in `state`.
void update_graph(const Graph& graph, State state, double seconds) noexcept;

/// Writes the plan for the state as it stands.
void write_plan(const Graph& graph, State state) noexcept;

}  // namespace sinew
