#pragma once

#include <imgui.h>

namespace sinew::ui {

namespace colour {
constexpr ImU32 bar = IM_COL32(20, 22, 27, 255);
constexpr ImU32 panel = IM_COL32(28, 31, 37, 255);
constexpr ImU32 well = IM_COL32(19, 21, 26, 255);  ///< Behind plots and canvases.
constexpr ImU32 control = IM_COL32(44, 49, 58, 255);
constexpr ImU32 hovered = IM_COL32(57, 63, 75, 255);
constexpr ImU32 line = IM_COL32(50, 55, 65, 255);
constexpr ImU32 text = IM_COL32(228, 231, 237, 255);
constexpr ImU32 dim = IM_COL32(150, 158, 172, 255);
constexpr ImU32 faint = IM_COL32(98, 106, 121, 255);
constexpr ImU32 accent = IM_COL32(86, 166, 255, 255);
constexpr ImU32 selected = IM_COL32(43, 78, 122, 255);
constexpr ImU32 good = IM_COL32(104, 211, 145, 255);
constexpr ImU32 warning = IM_COL32(244, 190, 88, 255);
constexpr ImU32 error = IM_COL32(255, 118, 112, 255);

/// Tells clips, states and feet apart. Any index will do.
[[nodiscard]] ImU32 series(int index);
[[nodiscard]] ImU32 faded(ImU32 colour, float opacity);
[[nodiscard]] ImU32 mix(ImU32 from, ImU32 to, float amount);
}  // namespace colour

/// The current window's, to draw on.
[[nodiscard]] inline ImDrawList& canvas() {
    return *ImGui::GetWindowDrawList();
}

/// Sets Dear ImGui's style, and the scale that `px` applies.
void apply_theme(float scale);

/// A length designed for an ordinary screen, on this one.
[[nodiscard]] float px(float length);
[[nodiscard]] ImVec2 px(float x, float y);

}  // namespace sinew::ui
