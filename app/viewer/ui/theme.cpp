#include "app/viewer/ui/theme.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <initializer_list>

namespace sinew::ui {
namespace {

float current_scale = 1.0f;

void paint(std::initializer_list<ImGuiCol> parts, ImU32 with) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(with);
}

void set_colours() {
    using namespace colour;
    ImGui::StyleColorsDark();
    paint({ImGuiCol_Text}, colour::text);
    paint({ImGuiCol_TextDisabled}, faint);
    paint({ImGuiCol_WindowBg, ImGuiCol_TableHeaderBg}, panel);
    paint({ImGuiCol_PopupBg}, IM_COL32(35, 39, 47, 255));
    paint({ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive}, bar);
    paint({ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg, ImGuiCol_BorderShadow}, 0);
    paint({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong}, line);
    paint({ImGuiCol_FrameBg, ImGuiCol_Button}, IM_COL32(47, 52, 62, 255));
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
           ImGuiCol_ScrollbarGrab},
          hovered);
    paint({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg}, selected);
    paint({ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive}, faint);
    paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}, accent);
    paint({ImGuiCol_TableRowBgAlt}, IM_COL32(255, 255, 255, 6));
    paint({ImGuiCol_ModalWindowDimBg}, IM_COL32(8, 9, 12, 150));
}

}  // namespace

ImU32 colour::series(int index) {
    constexpr std::array<ImU32, 8> colours{IM_COL32(86, 166, 255, 255),  IM_COL32(88, 206, 158, 255),
                                           IM_COL32(250, 158, 82, 255),  IM_COL32(186, 142, 250, 255),
                                           IM_COL32(244, 120, 158, 255), IM_COL32(226, 206, 96, 255),
                                           IM_COL32(92, 208, 226, 255),  IM_COL32(172, 184, 204, 255)};
    return colours[static_cast<std::size_t>(std::abs(index)) % colours.size()];
}

ImU32 colour::faded(ImU32 colour, float opacity) {
    const auto alpha = static_cast<ImU32>(std::clamp(opacity, 0.0f, 1.0f) * 255.0f);
    return (colour & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

ImU32 colour::mix(ImU32 from, ImU32 to, float amount) {
    const ImVec4 a = ImGui::ColorConvertU32ToFloat4(from);
    const ImVec4 b = ImGui::ColorConvertU32ToFloat4(to);
    const float t = std::clamp(amount, 0.0f, 1.0f);
    return ImGui::ColorConvertFloat4ToU32(
        {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t});
}

void apply_theme(float scale) {
    current_scale = scale;
    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 3};
    style.ItemSpacing = {8, 5};
    style.ItemInnerSpacing = {6, 4};
    style.CellPadding = {4, 2};
    style.IndentSpacing = 12;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.WindowBorderSize = 0;
    style.WindowRounding = 0;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
    style.PopupRounding = 6;
    style.ScaleAllSizes(scale);
    style.WindowMinSize = {1, 1};
    set_colours();
}

float px(float length) {
    return length * current_scale;
}

ImVec2 px(float x, float y) {
    return {px(x), px(y)};
}

}  // namespace sinew::ui
