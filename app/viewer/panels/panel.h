#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "app/viewer/layout.h"

namespace sinew {
struct DrawList;
}  // namespace sinew

namespace sinew::viewer {

class Workbench;

/// Reads the playing instance, and edits the document or the input. Only a panel that can be seen is ever called.
class Panel {
public:
    virtual ~Panel() = default;

    virtual void draw(Workbench& bench) = 0;

    /// Adds to the viewport's picture, or changes it.
    virtual void decorate(const Workbench& /*bench*/, DrawList& /*list*/) {}

    /// Draws over the finished picture, and may take the mouse before the camera does.
    virtual void overlay(Workbench& /*bench*/, const DrawList& /*list*/, const ui::Rect& /*view*/) {}
};

struct PanelEntry {
    const char* name;
    const char* summary;
    Dock home;
    const char* workspace;  ///< The button in the top bar that opens it with its fellows, or null.
    std::unique_ptr<Panel> (*make)();
};

[[nodiscard]] std::span<const PanelEntry> panel_table();

/// Null if there is none.
[[nodiscard]] const PanelEntry* find_panel(std::string_view name);

/// Each is in the file of its name, except `springs` (motion.cpp) and `body`, `feet`, `goals` and `attach_points`
/// (settings.cpp).
namespace panels {
std::unique_ptr<Panel> weights();
std::unique_ptr<Panel> transitions();
std::unique_ptr<Panel> scene();
std::unique_ptr<Panel> clips();
std::unique_ptr<Panel> timeline();
std::unique_ptr<Panel> graph();
std::unique_ptr<Panel> matrix();
std::unique_ptr<Panel> matching();
std::unique_ptr<Panel> blend();
std::unique_ptr<Panel> parameters();
std::unique_ptr<Panel> inspector();
std::unique_ptr<Panel> joints();
std::unique_ptr<Panel> morphs();
std::unique_ptr<Panel> retarget();
std::unique_ptr<Panel> decisions();
std::unique_ptr<Panel> body();
std::unique_ptr<Panel> feet();
std::unique_ptr<Panel> motion();
std::unique_ptr<Panel> springs();
std::unique_ptr<Panel> goals();
std::unique_ptr<Panel> attach_points();
std::unique_ptr<Panel> meshes();
std::unique_ptr<Panel> materials();
std::unique_ptr<Panel> props();
std::unique_ptr<Panel> pose();
std::unique_ptr<Panel> rewind();
std::unique_ptr<Panel> explain();
std::unique_ptr<Panel> problems();
std::unique_ptr<Panel> compression();
std::unique_ptr<Panel> timing();
}  // namespace panels

}  // namespace sinew::viewer
