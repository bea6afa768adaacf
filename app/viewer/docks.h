#pragma once

#include <map>
#include <memory>
#include <string>

#include "app/viewer/panels/panel.h"

namespace sinew::viewer {

/// The panels of one workbench, in their docks. A panel is made when it is first seen.
class Docks {
public:
    /// `area` is what the tiles were cut from.
    void draw(Workbench& bench, const Tiles& tiles, const ui::Rect& area);
    void decorate(const Workbench& bench, DrawList& list);
    void overlay(Workbench& bench, const DrawList& list, const ui::Rect& view);

private:
    void draw_dock(Workbench& bench, Dock dock, const ui::Rect& tile, const ui::Rect& area);

    std::map<std::string, std::unique_ptr<Panel>> panels_;
};

}  // namespace sinew::viewer
