#pragma once

#include <string>
#include <string_view>

#include "app/viewer/ui/geometry.h"

// Lets a script find widgets by name. If the environment's SINEW_WIDGET_MAP names a file, each frame replaces it with
// its number, then a line for each visible widget: left, top, right and bottom in pixels, and "Scope/Name".
namespace sinew::ui {

/// Prefixes the names of widgets made while it lives.
class NameScope {
public:
    explicit NameScope(std::string_view name);
    NameScope(const NameScope&) = delete;
    NameScope& operator=(const NameScope&) = delete;
    ~NameScope();

private:
    std::string outer_;
};

void name_area(std::string_view name, const Rect& area);
void name_last_item(std::string_view name);
void write_widget_map();

}  // namespace sinew::ui
