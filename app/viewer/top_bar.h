#pragma once

#include "app/viewer/shortcuts.h"
#include "app/viewer/ui/geometry.h"

namespace sinew::viewer {

/// The menus, the views and the workspaces, cut from the top of `area`. Says which screenshot, if any, was asked for.
[[nodiscard]] Screenshot draw_top_bar(Workbench& bench, Files& files, ui::Rect& area);

void browse_to_save_recording(Workbench& bench);

}  // namespace sinew::viewer
