#include <algorithm>
#include <array>
#include <cfloat>

#include "app/viewer/ui/widgets.h"

namespace sinew::ui {
namespace {

constexpr std::size_t longest_unsearched_list = 12;

/// Shows a closed drop-down list, and returns whether it is open. If so, the caller ends it.
template <class Names>
bool begin_list(const char* id, std::string_view shown, ImU32 shown_colour, const Names& entries) {
    const Point corner = ImGui::GetCursorScreenPos();
    const Rect box{corner, corner + Point(std::max(ImGui::CalcItemWidth(), 1.0f), ImGui::GetFrameHeight())};
    const bool pressed = ImGui::InvisibleButton(id, box.size());
    canvas().AddRectFilled(box.min, box.max,
                           ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg),
                           px(4));
    Rect words = box.inset(px(7), 0.0f);
    const Rect arrow = Rect::around(words.cut_right(px(10)).centre(), px(7, 4));
    canvas().AddTriangleFilled(arrow.min, arrow.at(1, 0), arrow.at(0.5f, 1), colour::dim);
    if (!draw_text(words, shown, {shown_colour})) tooltip(shown);
    name_last_item(id);

    if (pressed) ImGui::OpenPopup(id);
    if (!ImGui::IsPopupOpen(id)) return false;
    const Point screen = ImGui::GetIO().DisplaySize;
    const bool opens_upwards = box.max.y > screen.y * 0.6f;
    float width = std::max(box.width(), px(120));
    for (const auto& entry : entries) width = std::max(width, std::min(text_width(entry) + px(40), px(440)));
    ImGui::SetNextWindowPos({std::min(box.min.x, screen.x - width), opens_upwards ? box.min.y : box.max.y},
                            ImGuiCond_Always, {0.0f, opens_upwards ? 1.0f : 0.0f});
    const float max_height = std::min(px(320), opens_upwards ? box.min.y : screen.y - box.max.y);
    ImGui::SetNextWindowSizeConstraints({width, 0.0f}, {width, max_height});
    if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove)) return false;
    if (was_pressed("Escape")) ImGui::CloseCurrentPopup();
    return true;
}

}  // namespace

bool name_choice(const char* id, std::string& name, std::span<const std::string> names, const char* none) {
    static std::string search;  // Only one list is open at a time.
    const std::string_view shown = name.empty() && none ? std::string_view(none) : name;
    if (!begin_list(id, shown, name.empty() ? colour::dim : colour::text, names)) return false;
    const NameScope scope("List");
    if (ImGui::IsWindowAppearing()) search.clear();
    bool takes_first = false;
    if (names.size() > longest_unsearched_list) {
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-FLT_MIN);
        text_box("Search", search, "Search");
        takes_first = was_pressed("Enter") && !search.empty();
    }
    const std::string before = name;
    if (none && search.empty() && list_row(none, name.empty(), colour::dim)) name.clear();
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!matches(names[i], search)) continue;
        const Id row(i);
        if (list_row(names[i], names[i] == before) || takes_first) {
            name = names[i];
            takes_first = false;
            ImGui::CloseCurrentPopup();
        }
    }
    ImGui::EndPopup();
    return name != before;
}

bool choice(const char* id, int& index, std::span<const char* const> labels) {
    if (!begin_list(id, labels[static_cast<std::size_t>(index)], colour::text, labels)) return false;
    const NameScope scope("List");
    const int before = index;
    for (int i = 0; i < static_cast<int>(labels.size()); ++i) {
        const Id row(i);
        if (list_row(labels[static_cast<std::size_t>(i)], i == before)) index = i;
    }
    ImGui::EndPopup();
    return index != before;
}

bool text_box(const char* id, std::string& value, const char* hint) {
    need_glyphs(value);
    std::array<char, 4096> buffer{};
    value.copy(buffer.data(), buffer.size() - 1);
    const Id scope(id);
    const bool changed =
        ImGui::InputTextWithHint("##text", hint, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll);
    name_last_item(id);
    if (changed) value = buffer.data();
    return changed;
}

bool name_box(const char* id, std::string& value, const char* hint) {
    static ImGuiID edited_box = 0;
    static std::string typed;
    const ImGuiID box = ImGui::GetID(id);
    std::string shown = edited_box == box ? typed : value;
    if (text_box(id, shown, hint)) {
        edited_box = box;
        typed = shown;
    }
    if (edited_box != box || ImGui::IsItemActive()) return false;
    edited_box = 0;
    if (!ImGui::IsItemDeactivated() || typed == value) return false;
    value = typed;
    return true;
}

}  // namespace sinew::ui
