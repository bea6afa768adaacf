#include "app/viewer/ui/text.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <string>

#include "app/viewer/ui/fonts.h"

namespace sinew::ui {
namespace {

constexpr std::string_view ellipsis = "…";

Point measure(std::string_view text) {
    return text.empty() ? Point(0.0f, ImGui::GetFontSize()) : Point(ImGui::CalcTextSize(text.data(), &text.back() + 1));
}

std::string shortened(std::string_view text, float width) {
    const char* end = text.data();
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(width - measure(ellipsis).x, 1.0f), 0.0f,
                                    text.data(), text.data() + text.size(), &end);
    return std::string(text.data(), end).append(ellipsis);
}

/// So that tooltips do not flash up as the mouse passes over, or cover what a click has just changed.
bool mouse_has_rested() {
    constexpr double seconds_of_rest = 0.35;
    static Point resting_at;
    static double shows_from = 0.0;
    const Point moved = Point(ImGui::GetMousePos()) - resting_at;
    if (std::hypot(moved.x, moved.y) > px(6)) {
        resting_at = ImGui::GetMousePos();
        shows_from = ImGui::GetTime() + seconds_of_rest;
    }
    if (ImGui::IsAnyMouseDown()) shows_from = DBL_MAX;
    return ImGui::GetTime() > shows_from;
}

void plain_text(std::string_view text, ImU32 colour) {
    need_glyphs(text);
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopStyleColor();
}

}  // namespace

float text_width(std::string_view text, ImFont* font) {
    ImGui::PushFont(font ? font : ImGui::GetFont());
    const float width = measure(text).x;
    ImGui::PopFont();
    return width;
}

bool draw_text(const Rect& area, std::string_view text, const TextStyle& style) {
    text = text.substr(0, text.find('\n'));
    if (text.empty() || area.width() < px(8)) return text.empty();
    need_glyphs(text);
    ImGui::PushFont(style.font ? style.font : ImGui::GetFont());
    const bool fits = measure(text).x <= area.width() + 0.5f;
    const std::string cut = fits ? std::string() : shortened(text, area.width());
    if (!fits) text = cut;
    const Point spare = area.size() - measure(text);
    const float share = style.align == Align::left ? 0.0f : style.align == Align::centre ? 0.5f : 1.0f;
    const ImVec2 corner(std::round(area.min.x + spare.x * share), std::round(area.min.y + spare.y * 0.5f));
    canvas().AddText(corner, ImGui::GetColorU32(style.colour), text.data(), text.data() + text.size());
    ImGui::PopFont();
    return fits;
}

void text(std::string_view text, ImU32 colour) {
    const float room = ImGui::GetContentRegionAvail().x;
    if (room < px(24) || measure(text).x <= room + 0.5f) return plain_text(text, colour);
    plain_text(shortened(text, room), colour);
    tooltip(text);
}

void paragraph(std::string_view text, ImU32 colour) {
    ImGui::PushTextWrapPos(0.0f);
    plain_text(text, colour);
    ImGui::PopTextWrapPos();
}

void title(std::string_view words) {
    ImGui::PushFont(bold_font());
    text(words);
    ImGui::PopFont();
}

void heading(std::string_view words) {
    if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY() + 1.0f) ImGui::Dummy(px(0, 1));
    ImGui::PushFont(small_font());
    text(words, colour::dim);
    ImGui::PopFont();
    const Rect item{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    const float y = std::round(item.centre().y);
    if (right > item.max.x + px(8)) {
        canvas().AddRectFilled({item.max.x + px(8), y}, {right, y + 1.0f}, colour::line);
    }
}

void tooltip(std::string_view text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && mouse_has_rested()) show_tooltip(text);
}

void show_tooltip(std::string_view text) {
    if (text.empty()) return;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1.0f);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 7));
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[0]);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(340));
    plain_text(text, colour::text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopFont();
    ImGui::PopStyleVar(2);
}

}  // namespace sinew::ui
