#include "app/viewer/panels/spec_form.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <fmt/core.h>

namespace sinew::viewer {

using namespace ui;

std::string SpecForm::title_of(std::string_view field) {
    std::string title(field);
    std::ranges::replace(title, '_', ' ');
    title.front() = static_cast<char>(title.front() - 'a' + 'A');
    return title;
}

bool SpecForm::item_heading(const std::string& title, std::size_t index, const char* tip) {
    ImGui::Separator();
    ImGui::Dummy({room().width() - px(26), ImGui::GetFrameHeight()});
    draw_text(last_item(), fmt::format("{} {}", title, index + 1), {.font = bold_font()});
    tooltip(tip);
    ImGui::SameLine();
    return remove_button("Remove");
}

bool SpecForm::draw_value(const char* field, bool& value) const {
    const bool changed = toggle("", value);
    name_last_item(field);
    return changed;
}

bool SpecForm::draw_value(const char* field, int& value) const {
    auto number = static_cast<float>(value);
    if (!number_box(field, number, 0.1f, "%.0f")) return false;
    value = static_cast<int>(number);
    return true;
}

bool SpecForm::draw_numbers(const char* field, std::span<float> values) {
    constexpr std::array<std::string_view, 10> angles{"rotation",      "facing",     "range",     "swing",
                                                      "most_turn",     "most_twist", "most_tilt", "arm_spacing",
                                                      "retarget_turn", "most_lean"};
    const bool is_angle = std::ranges::count(angles, field) > 0;
    const float width = std::floor((room().width() + px(4)) / static_cast<float>(values.size())) - px(4);
    bool changed = false;
    for (std::size_t axis = 0; axis < values.size(); ++axis) {
        if (axis > 0) ImGui::SameLine(0.0f, px(4));
        ImGui::SetNextItemWidth(width);
        const std::string name = values.size() == 1 ? field : fmt::format("{} {}", field, "XYZ"[axis]);
        changed |= number_box(name.c_str(), values[axis], is_angle ? 0.5f : 0.002f, is_angle ? "%.1f°" : "%.3f");
    }
    return changed;
}

bool SpecForm::draw_value(const char* field, std::string& value) const {
    const std::vector<std::string> names = choices ? choices(field) : std::vector<std::string>();
    return names.empty() ? name_box(field, value) : name_choice(field, value, names, "none");
}

bool SpecForm::draw_value(const char* field, std::vector<std::string>& values) const {
    // A last, empty box adds to the list, and emptying any other takes it out.
    bool changed = false;
    values.emplace_back();
    ImGui::BeginGroup();
    for (std::size_t index = 0; index < values.size(); ++index) {
        const Id id(index);
        ImGui::SetNextItemWidth(-FLT_MIN);
        changed |= name_choice(field, values[index], choices(field), index + 1 < values.size() ? "Remove" : "Add…");
    }
    ImGui::EndGroup();
    std::erase(values, "");
    return changed;
}

}  // namespace sinew::viewer
