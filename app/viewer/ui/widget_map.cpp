#include "app/viewer/ui/widget_map.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include <fmt/core.h>

namespace sinew::ui {
namespace {

struct WidgetMap {
    const char* file = std::getenv("SINEW_WIDGET_MAP");
    std::string scope;
    std::string lines;
};

WidgetMap& map() {
    static WidgetMap only;
    return only;
}

}  // namespace

NameScope::NameScope(std::string_view name) : outer_(std::exchange(map().scope, std::string(name))) {}

NameScope::~NameScope() {
    map().scope = std::move(outer_);
}

void name_area(std::string_view name, const Rect& area) {
    if (!map().file) return;
    map().lines += fmt::format("{:.0f} {:.0f} {:.0f} {:.0f} {}/{}\n", area.min.x, area.min.y, area.max.x, area.max.y,
                               map().scope, name);
}

void name_last_item(std::string_view name) {
    if (map().file && ImGui::IsItemVisible()) name_area(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
}

void write_widget_map() {
    if (!map().file) return;
    if (ImGui::GetIO().WantTextInput) map().lines += "0 0 0 0 Keyboard/Typing\n";  // A text box has it.
    // Renamed into place so that a reader never sees half of it. It is not worth a flush to disk.
    const std::string draft = std::string(map().file) + ".new";
    std::ofstream(draft) << ImGui::GetFrameCount() << '\n' << map().lines;
    std::error_code ignored;
    std::filesystem::rename(draft, map().file, ignored);
    map().lines.clear();
}

}  // namespace sinew::ui
