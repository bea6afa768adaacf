#include "app/viewer/ui/widgets.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>
#include <imgui_internal.h>

namespace sinew::ui {
namespace {

void draw_bar(const Rect& area, std::string_view name, float share, std::string_view value, ImU32 fill) {
    const float rounding = ImGui::GetStyle().FrameRounding;
    if (share > 0.002f) {
        canvas().PushClipRect(area.min, area.at(std::min(share, 1.0f), 1.0f), true);
        canvas().AddRectFilled(area.min, area.max, ImGui::GetColorU32(colour::mix(colour::control, fill, 0.5f)),
                               rounding);
        canvas().PopClipRect();
    }
    Rect words = area.inset(px(8), 0.0f);
    draw_text(words.cut_right(std::min(text_width(value), words.width())), value, {.align = Align::right});
    words.max.x -= px(6);
    draw_text(words, name);
}

bool finish_button(bool pressed, const char* label, std::string_view tip) {
    name_last_item(label);
    tooltip(tip);
    return pressed;
}

}  // namespace

Rect last_item() {
    return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

Rect room() {
    const Point corner = ImGui::GetCursorScreenPos();
    const Point size = ImGui::GetContentRegionAvail();
    return {corner, corner + Point(std::max(size.x, 1.0f), std::max(size.y, 1.0f))};
}

Rect reserve(float height) {
    const Rect rest = room();

    ImGui::Dummy({rest.width(), height > 0.0f ? height : std::max(rest.height() + height, px(40))});
    return last_item();
}

bool hot_spot(const char* id, const Rect& area, ImGuiButtonFlags buttons) {
    const ImRect box(area.min, area.max);
    const ImGuiID item = ImGui::GetID(id);
    return ImGui::ItemAdd(box, item) && ImGui::ButtonBehavior(box, item, nullptr, nullptr, buttons);
}

void region(const char* id, Point size, const std::function<void()>& contents) {
    if (ImGui::BeginChild(id, size)) contents();
    ImGui::EndChild();
}

void for_visible_rows(std::size_t count, const std::function<void(int)>& row) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Id id(i);
            row(i);
        }
    }
}

bool begin_table(const char* id, std::initializer_list<Column> columns, float height) {
    const int count = static_cast<int>(columns.size());
    if (!ImGui::BeginTable(id, count, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg, {0.0f, height})) return false;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const Column& column : columns) {
        const bool is_fixed = column.width > 0.0f;
        ImGui::TableSetupColumn(nullptr,
                                is_fixed ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
                                is_fixed ? px(column.width) : -column.width);
    }
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    for (const Column& column : columns) {
        ImGui::TableNextColumn();
        draw_text(reserve(px(16)), column.title, {colour::dim, {}, small_font()});
        tooltip(column.tip);
    }
    return true;
}

void next_cell() {
    ImGui::TableNextColumn();
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void window_at(const char* id, const Rect& area, const std::function<void()>& contents) {
    if (area.is_empty()) return;
    ImGui::SetNextWindowPos(area.min);
    ImGui::SetNextWindowSize(area.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    const bool is_visible =
        ImGui::Begin(id, nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                         ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar();
    if (is_visible) contents();
    ImGui::End();
}

void same_line_if_room(float width) {
    if (last_item().max.x + ImGui::GetStyle().ItemSpacing.x + width <= room().max.x) ImGui::SameLine();
}

bool button(const char* label, std::string_view tip) {
    return finish_button(ImGui::Button(label), label, tip);
}

bool primary_button(const char* label, std::string_view tip) {
    ImGui::PushStyleColor(ImGuiCol_Button, colour::mix(colour::selected, colour::accent, 0.35f));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour::mix(colour::selected, colour::accent, 0.6f));
    const bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    return finish_button(pressed, label, tip);
}

bool remove_button(std::string_view tip) {
    const bool pressed = ImGui::InvisibleButton("remove", {px(16), ImGui::GetFrameHeight()});
    const Rect cross = Rect::around(last_item().centre(), px(7, 7));
    const ImU32 ink = ImGui::IsItemHovered() ? colour::error : colour::dim;
    canvas().AddLine(cross.min, cross.max, ink, px(1.3f));
    canvas().AddLine(cross.at(0, 1), cross.at(1, 0), ink, px(1.3f));
    name_last_item(tip);
    tooltip(tip);
    return pressed;
}

bool chip(std::string_view text, bool on, ImU32 text_colour) {
    const bool pressed = ImGui::InvisibleButton("chip", {text_width(text) + px(14), ImGui::GetFrameHeight()});
    const Rect area = last_item();
    if (on || ImGui::IsItemHovered()) {
        canvas().AddRectFilled(area.min, area.max, on ? colour::selected : colour::control, px(4));
    }
    draw_text(area, text, {text_colour ? text_colour : on ? colour::text : colour::dim, Align::centre});
    name_last_item(text);
    return pressed;
}

bool chip_row(std::span<const std::string> names, int& chosen) {
    const int before = chosen;
    const Id row(names.front().c_str());
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(2), ImGui::GetStyle().ItemSpacing.y});
    for (int index = 0; index < std::ssize(names); ++index) {
        const Id id(index);
        if (index > 0) same_line_if_room(text_width(names[index]) + px(14));
        if (chip(names[index], index == before)) chosen = index;
    }
    ImGui::PopStyleVar();
    return chosen != before;
}

bool toggle(const char* label, bool& on, std::string_view tip) {
    const bool pressed = ImGui::InvisibleButton(label, {px(33) + text_width(label), ImGui::GetFrameHeight()});
    if (pressed) on = !on;
    Rect area = last_item();
    const Rect track = Rect::around(area.cut_left(px(26)).centre(), px(26, 14));
    const ImU32 off = ImGui::IsItemHovered() ? colour::faint : colour::hovered;
    canvas().AddRectFilled(track.min, track.max, ImGui::GetColorU32(on ? colour::accent : off), px(7));
    canvas().AddCircleFilled({on ? track.max.x - px(7) : track.min.x + px(7), track.centre().y}, px(5),
                             ImGui::GetColorU32(colour::text));
    draw_text(area, label, {.align = Align::right});
    return finish_button(pressed, label, tip);
}

bool switch_row(std::string_view name, std::string_view figure, bool& on) {
    const bool pressed = toggle("", on);
    name_last_item(name);
    ImGui::SameLine(0.0f, 0.0f);
    Rect words = reserve(ImGui::GetFrameHeight());
    draw_text(words.cut_right(text_width(figure, small_font()) + px(8)), figure,
              {colour::dim, Align::right, small_font()});
    if (!draw_text(words, name, {on ? colour::text : colour::dim})) tooltip(name);
    return pressed;
}

bool menu_item(std::string_view text, std::string_view shortcut, bool ticked, bool enabled) {
    const Disabled disabled(!enabled);
    const float width = std::min(px(44) + text_width(text) + text_width(shortcut), px(520));
    ImGui::Dummy({width, 0.0f});
    ImGui::SameLine(ImGui::GetCursorStartPos().x);
    const bool pressed = ImGui::Selectable("##item");
    Rect area = last_item().inset(px(4), 0.0f);
    const Point tick = area.cut_left(px(16)).centre() - Point(px(3, 0));
    if (ticked) canvas().AddCircleFilled(tick, px(3), colour::accent);
    draw_text(area.cut_right(text_width(shortcut)), shortcut, {colour::dim});
    draw_text(area, text);
    name_last_item(text);
    return pressed;
}

bool menu(const char* label, const std::function<void()>& items, bool enabled) {
    const Point corner = ImGui::GetCursorScreenPos();
    const bool is_open = ImGui::BeginMenu(label, enabled);
    name_area(label, {corner, corner + Point(text_width(label), ImGui::GetFontSize())});
    if (!is_open) return false;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 7));
    items();
    if (was_pressed("Escape")) ImGui::CloseCurrentPopup();
    ImGui::PopStyleVar();
    ImGui::EndMenu();
    return true;
}

bool list_row(std::string_view text, bool selected, ImU32 text_colour) {
    Rect words = room();
    words.max.y = words.min.y + ImGui::GetTextLineHeight();
    const bool pressed = ImGui::Selectable("##row", selected, ImGuiSelectableFlags_SpanAllColumns);
    if (!ImGui::IsItemVisible()) return pressed;
    if (!draw_text(words, text, {text_colour})) tooltip(text);
    name_area(text, words);
    return pressed;
}

void caption(std::string_view text, std::string_view tip) {
    const float width = std::clamp(room().width() * 0.32f, px(64), px(110));
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    const bool fits = draw_text(last_item(), text, {colour::dim});
    tooltip(tip.empty() && !fits ? text : tip);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void figure(std::string_view name, std::string_view value, std::string_view tip) {
    Rect area = reserve(ImGui::GetTextLineHeight());
    draw_text(area.cut_right(std::min(text_width(value), area.width() * 0.7f)), value, {.align = Align::right});
    draw_text(area, name, {colour::dim});
    tooltip(tip);
}

bool slider(std::string_view name, float& value, const SliderStyle& style, std::string_view tip) {
    // Dear ImGui's slider does the work unseen, except while it is a text box.
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID("##slider");
    ImGui::PushStyleColor(ImGuiCol_Text, storage.GetBool(id) ? colour::text : 0);
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0);
    ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0);
    ImGui::SetNextItemWidth(-FLT_MIN);
    float edited = value;
    const bool moved = ImGui::SliderFloat("##slider", &edited, style.least, style.most, style.format);
    ImGui::PopStyleColor(3);
    const bool typing = ImGui::IsItemActive() && ImGui::GetIO().WantTextInput;
    storage.SetBool(id, typing);
    const bool changed = moved && std::isfinite(edited);
    if (changed) value = edited;

    if (!typing && ImGui::IsItemVisible()) {
        std::array<char, 64> shown{};
        std::snprintf(shown.data(), shown.size(), style.format, static_cast<double>(value));
        const float span = style.most - style.least;
        draw_bar(last_item(), name, span > 0.0f ? (value - style.least) / span : 0.0f, shown.data(), style.colour);
    }
    name_last_item(name);
    tooltip(tip);
    return changed;
}

void meter(std::string_view name, float share, std::string_view value, ImU32 fill) {
    const Rect area = reserve(ImGui::GetFrameHeight());
    if (!ImGui::IsItemVisible()) return;
    canvas().AddRectFilled(area.min, area.max, colour::well, ImGui::GetStyle().FrameRounding);
    draw_bar(area, name, share, value, fill);
    name_last_item(name);
}

bool number_box(const char* id, float& value, float step, const char* format, float least, float most) {
    const Id scope(id);
    float edited = value;
    const bool moved = ImGui::DragFloat("##number", &edited, step, least, most, format, ImGuiSliderFlags_AlwaysClamp);
    name_last_item(id);
    if (!moved || !std::isfinite(edited)) return false;
    value = edited;
    return true;
}

std::string bytes_text(std::size_t bytes) {
    const auto amount = static_cast<double>(bytes);
    if (amount < 1e3) return fmt::format("{} B", bytes);
    return amount < 1e6 ? fmt::format("{:.1f} kB", amount / 1e3) : fmt::format("{:.1f} MB", amount / 1e6);
}

bool matches(std::string_view text, std::string_view part) {
    const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return part.empty() || std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

float key_width(std::string_view key) {
    return std::max(text_width(viewer::key_label(key), small_font()) + px(12), px(20));
}

float draw_key(Point left, std::string_view key, bool held) {
    const Rect cap{left - Point(0.0f, px(10)), left + Point(key_width(key), px(10))};
    canvas().AddRectFilled(cap.min, cap.max, held ? colour::accent : colour::hovered, px(4));
    name_area("Cap " + viewer::key_label(key), cap);
    draw_text(cap, viewer::key_label(key), {held ? colour::bar : colour::text, Align::centre, small_font()});
    return cap.width();
}

void popup(const char* id, const std::function<void()>& contents) {
    if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove)) return;
    const NameScope scope("Popup");
    // Escape closes only the innermost pop-up.
    const bool is_dismissed = was_pressed("Escape") && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId);
    contents();
    if (is_dismissed) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void dialog(const char* name, float width, const std::function<void()>& contents) {
    const Point screen = ImGui::GetIO().DisplaySize;
    if (!ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
    ImGui::SetNextWindowPos(screen * 0.5f, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({std::min(px(width), screen.x), 0.0f});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 16));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
    const bool is_open = ImGui::BeginPopupModal(
        name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (!is_open) return;
    const NameScope scope(name);
    title(name);
    ImGui::Spacing();
    contents();
    ImGui::EndPopup();
}

}  // namespace sinew::ui
