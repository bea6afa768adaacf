#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/viewer/window.h"

// Shortcuts come from GLFW, because Dear ImGui's own key codes differ between its releases.
namespace sinew::ui {

void set_key_presses(std::vector<viewer::KeyPress> presses);

/// Whether a chord such as "F1" or "Ctrl+Shift+Z" went down on this frame.
[[nodiscard]] bool was_pressed(std::string_view chord, bool counts_repeats = false);

/// Whether a text box, a menu or a dialog has the keyboard.
[[nodiscard]] bool keyboard_is_taken();

/// The keys or chords of a hint such as "A D", which has spaces between them.
[[nodiscard]] std::vector<std::string> split_keys(const std::string& hint);

}  // namespace sinew::ui
