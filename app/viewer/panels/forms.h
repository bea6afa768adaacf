#pragma once

#include <string>

#include "sinew/graph_spec.h"

// Editors for parts of the document that more than one panel shows. Those that return a bool say whether they changed
// their spec, and leave it to the caller to tell the editor.
namespace sinew::viewer {

class Workbench;

/// The fade's length, on a bar that carries `name`.
bool duration_slider(std::string_view name, TransitionSpec& transition, bool is_active = false);

/// A small picture of the curve, which opens a list of the others.
bool curve_button(Curve& curve);

/// The free keys, and `key` itself.
bool key_choice(const Workbench& bench, std::string& key);

/// A constant or a parameter, after a caption.
bool input_form(const Workbench& bench, const char* label, InputSpec& input, std::string_view tip);

/// The selected transition: what holds it back, and its settings.
void transition_form(Workbench& bench);

/// The selected node's settings; for a layer's root, the layer's too.
void node_form(Workbench& bench);

/// Removes the selected transition or node, if it can go.
void delete_selection(Workbench& bench);

/// Switches one of `setting::switches`. It is input, so it is recorded and not saved.
void setting_toggle(Workbench& bench, const char* label, const char* name, bool by_default, std::string_view tip);

}  // namespace sinew::viewer
