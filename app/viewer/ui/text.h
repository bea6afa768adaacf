#pragma once

#include <string_view>

#include "app/viewer/ui/geometry.h"
#include "app/viewer/ui/theme.h"

// Any text may come from a user's file. None of it is read as a format string, and "##" in it hides nothing.
namespace sinew::ui {

enum class Align { left, centre, right };

struct TextStyle {
    ImU32 colour = colour::text;
    Align align = Align::left;
    ImFont* font = nullptr;  ///< The current one by default.
};

[[nodiscard]] float text_width(std::string_view text, ImFont* font = nullptr);

/// One line, centred in the height of `area` and ending in an ellipsis if it is too wide. Returns whether it fitted.
bool draw_text(const Rect& area, std::string_view text, const TextStyle& style = {});

/// One line as an item. If it is cut short, its tooltip has the whole.
void text(std::string_view text, ImU32 colour = colour::text);
void paragraph(std::string_view text, ImU32 colour = colour::dim);
void title(std::string_view text);
void heading(std::string_view text);

/// For the last item.
void tooltip(std::string_view text);
void show_tooltip(std::string_view text);

}  // namespace sinew::ui
