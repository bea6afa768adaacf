#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/ui/widgets.h"
#include "sinew/character_file.h"

namespace sinew::viewer {

/// A form for any spec, made from its list of fields, with their descriptions as tooltips.
class SpecForm {
public:
    /// The names that a field's text is chosen among; none for free text.
    std::function<std::vector<std::string>(std::string_view field)> choices;
    /// Fields to leave out.
    std::vector<std::string_view> skipped;

    /// Returns whether it changed.
    template <class Spec>
    bool draw(Spec& spec) const {
        bool changed = false;
        Spec::fields([&](const char* field, auto member, const char* tip) {
            if (std::ranges::count(skipped, field) > 0) return;
            const ui::Id id(field);
            changed |= draw_field(field, tip, spec.*member);
        });
        return changed;
    }

    /// "most_drift" becomes "Most drift".
    [[nodiscard]] static std::string title_of(std::string_view field);

private:
    bool draw_value(const char* field, bool& value) const;
    bool draw_value(const char* field, int& value) const;
    bool draw_value(const char* field, float& value) const { return draw_numbers(field, {&value, 1}); }
    bool draw_value(const char* field, glm::vec2& value) const { return draw_numbers(field, {&value.x, 2}); }
    bool draw_value(const char* field, glm::vec3& value) const { return draw_numbers(field, {&value.x, 3}); }
    bool draw_value(const char* field, std::string& value) const;
    bool draw_value(const char* field, std::vector<std::string>& values) const;
    static bool draw_numbers(const char* field, std::span<float> values);

    template <class Enum>
    requires std::is_enum_v<Enum>
    bool draw_value(const char* field, Enum& value) const { return ui::enum_choice(field, value); }

    template <class Value>
    bool draw_value(const char* field, std::optional<Value>& value) const {
        const bool is_switched = ui::chip("auto", !value);
        ui::name_last_item(std::string(field) + " auto");
        if (is_switched)
            value = value ? std::nullopt : std::optional(Value(field == std::string_view("scale") ? 1 : 0));
        if (!value) return is_switched;
        ImGui::SameLine();
        return draw_value(field, *value) || is_switched;
    }

    /// A file is chosen in a browser.
    static bool draw_field(const char*, const char*, SourceSpec&) { return false; }

    template <class Value>
    bool draw_field(const char* field, const char* tip, Value& value) const {
        ui::caption(title_of(field), tip);
        return draw_value(field, value);
    }

    template <class Item>
    requires(!std::is_same_v<Item, std::string>) bool draw_field(const char* field, const char* tip,
                                                                 std::vector<Item>& items) const {
        bool changed = false;
        for (std::size_t index = 0; index < items.size(); ++index) {
            const ui::Id id(index);
            const ui::NameScope scope(std::string(field) + " " + std::to_string(index + 1));
            if (item_heading(title_of(field), index, tip)) {
                items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
                return true;
            }
            changed |= draw(items[index]);
        }
        if (!ui::button(("Add to " + std::string(field)).c_str(), tip)) return changed;
        items.emplace_back();
        return true;
    }

    /// Returns whether its cross was clicked.
    static bool item_heading(const std::string& title, std::size_t index, const char* tip);
};

}  // namespace sinew::viewer
