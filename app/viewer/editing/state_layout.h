#pragma once

#include <vector>

#include "graph/graph_spec.h"

namespace sinew::viewer {

/// Canvas points for a machine's states, and then one for "any state". They keep transitions short, clear of other
/// states, and seldom crossing. The same machine always gives the same points.
[[nodiscard]] std::vector<glm::vec2> arrange_states(const NodeSpec& machine);

}  // namespace sinew::viewer
