#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/viewer/editing/graph_edits.h"
#include "sinew/inspect.h"

// Panels show the document's graph, lit by the one that is playing. The two differ while an edit does not build, while
// a clip is previewed, and in scenes that add to the graph. What is not playing is left unlit.
namespace sinew::viewer {

class Workbench;

/// With the states and transitions numbered as in the document. `current` is -1 if the machine is not playing.
[[nodiscard]] MachineView live_machine(const Workbench& bench, const NodePath& path);

[[nodiscard]] std::optional<BlendView> live_blend(const Workbench& bench, const NodePath& path);

/// Such as "idle → walk".
[[nodiscard]] std::string transition_title(const TransitionSpec& transition);

/// Its name, its clip's or its kind's.
[[nodiscard]] std::string node_title(const NodeSpec& node);

[[nodiscard]] bool is_blend_space(const NodeSpec& node);

}  // namespace sinew::viewer
