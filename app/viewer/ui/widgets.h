#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "app/viewer/ui/fonts.h"
#include "app/viewer/ui/keyboard.h"
#include "app/viewer/ui/text.h"
#include "app/viewer/ui/widget_map.h"

// A `const char*` label is the program's own and is also the widget's id. A `std::string_view` may come from a user's
// file: it is only ever drawn, and the caller tells such widgets apart with an `Id`. Those that edit return true on a
// change.
namespace sinew::ui {

class Id {
public:
    explicit Id(int index) { ImGui::PushID(index); }
    explicit Id(std::size_t index) : Id(static_cast<int>(index)) {}
    explicit Id(const char* label) { ImGui::PushID(label); }
    Id(const Id&) = delete;
    Id& operator=(const Id&) = delete;
    ~Id() { ImGui::PopID(); }
};

class Disabled {
public:
    explicit Disabled(bool when) { ImGui::BeginDisabled(when); }
    Disabled(const Disabled&) = delete;
    Disabled& operator=(const Disabled&) = delete;
    ~Disabled() { ImGui::EndDisabled(); }
};

[[nodiscard]] Rect last_item();

/// The rest of the window, from the cursor.
[[nodiscard]] Rect room();

/// Takes a strip of the window's width as an item. A height of 0 or less is counted from the window's bottom.
Rect reserve(float height);

/// An unseen button over `area`, with no effect on the layout. The first made wins where several overlap.
bool hot_spot(const char* id, const Rect& area, ImGuiButtonFlags buttons = ImGuiButtonFlags_MouseButtonLeft);

/// A scrolling part of the window. A size of 0 takes what is left.
void region(const char* id, Point size, const std::function<void()>& contents);

/// Calls `row`, under an `Id` of its own, for those of `count` equally high rows that are in view.
void for_visible_rows(std::size_t count, const std::function<void(int)>& row);

struct Column {
    const char* title;
    float width;  ///< Before scaling. A negative one is a share of what the others leave.
    const char* tip = "";
};

/// A table that scrolls under its headings. If this returns true, call `ImGui::EndTable`.
bool begin_table(const char* id, std::initializer_list<Column> columns, float height = 0.0f);

/// Moves on a cell, and gives all its width to the next widget.
void next_cell();

/// Draws into a part of the screen that has no frame and no background of its own.
void window_at(const char* id, const Rect& area, const std::function<void()>& contents);

/// Stays on this line if `width` fits there.
void same_line_if_room(float width);

bool button(const char* label, std::string_view tip = {});
bool primary_button(const char* label, std::string_view tip = {});

/// A small cross that removes something.
bool remove_button(std::string_view tip);

/// A button that stays lit while `on`.
bool chip(std::string_view text, bool on, ImU32 text_colour = 0);

/// Chips of which one is lit, wrapping as need be.
bool chip_row(std::span<const std::string> names, int& chosen);
bool toggle(const char* label, bool& on, std::string_view tip = {});
/// A switch with a name from a file, and a figure at the end of the line.
bool switch_row(std::string_view name, std::string_view figure, bool& on);
bool menu_item(std::string_view text, std::string_view shortcut = {}, bool ticked = false, bool enabled = true);
bool menu(const char* label, const std::function<void()>& items, bool enabled = true);

/// A line of a list. In a table it spans the row.
bool list_row(std::string_view text, bool selected, ImU32 text_colour = colour::text);

/// Starts a line with a caption, and leaves the rest of it to the next widget.
void caption(std::string_view text, std::string_view tip = {});

/// A caption and a figure.
void figure(std::string_view name, std::string_view value, std::string_view tip = {});

struct SliderStyle {
    float least = 0.0f;
    float most = 1.0f;
    const char* format = "%.2f";  ///< With the unit.
    ImU32 colour = colour::accent;
};

/// A bar with its name and value inside. Ctrl and a click types a value.
bool slider(std::string_view name, float& value, const SliderStyle& style = {}, std::string_view tip = {});

/// Looks like a slider, but only shows.
void meter(std::string_view name, float share, std::string_view value, ImU32 fill);

/// A drop-down list that can be searched when it is long. `none`, if given, is an entry that stands for no name.
bool name_choice(const char* id, std::string& name, std::span<const std::string> names, const char* none = nullptr);
bool choice(const char* id, int& index, std::span<const char* const> labels);

/// For any enum that has `enum_names`.
template <class Enum>
bool enum_choice(const char* id, Enum& value) {
    int index = static_cast<int>(value);
    if (!choice(id, index, enum_names(value))) return false;
    value = static_cast<Enum>(index);
    return true;
}

/// Drag it, or double-click it and type. `step` is the change for each pixel.
bool number_box(const char* id, float& value, float step, const char* format, float least = -1e6f, float most = 1e6f);

/// Changes `value` at every keystroke.
bool text_box(const char* id, std::string& value, const char* hint = "");

/// Changes `value` once, on Enter or on leaving the box.
bool name_box(const char* id, std::string& value, const char* hint = "");

/// Such as "12.3 kB".
[[nodiscard]] std::string bytes_text(std::size_t bytes);

/// Whether `text` holds `part`, in either case.
[[nodiscard]] bool matches(std::string_view text, std::string_view part);

/// Draws a key's cap with its left edge's middle at `left`, and returns its width.
float draw_key(Point left, std::string_view key, bool held = false);
[[nodiscard]] float key_width(std::string_view key);

/// Shows `contents` while the pop-up `id`, opened with `ImGui::OpenPopup`, is open.
void popup(const char* id, const std::function<void()>& contents);

/// Opens a dialog in the middle of the window, for as long as it is called each frame.
void dialog(const char* name, float width, const std::function<void()>& contents);

}  // namespace sinew::ui
