#pragma once

#include <vector>

#include "sinew/graph_spec.h"

namespace sinew::viewer {

/// Canvas points for a machine's states, and then one for "any state". They keep transitions short, clear of other
/// states, and seldom crossing. The same machine always gives the same points.
[[nodiscard]] std::vector<glm::vec2> arrange_states(const NodeSpec& machine);

/// A point for one more state, as far left as it can be while clear of the `taken` ones.
[[nodiscard]] glm::vec2 free_place(const std::vector<glm::vec2>& taken);

}  // namespace sinew::viewer
