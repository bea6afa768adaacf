#pragma once

#include <string_view>

struct ImFont;

namespace sinew::ui {

/// Loads Inter, or the system's sans-serif, and any other font that the text shown so far needs.
/// Call between frames; it does nothing unless the scale or the needed characters have changed.
void update_fonts(float scale, float pixel_ratio);

/// Asks for the characters of some UTF-8 text. Those that are new show from the next frame.
void need_glyphs(std::string_view text);

[[nodiscard]] ImFont* bold_font();
[[nodiscard]] ImFont* small_font();

}  // namespace sinew::ui
