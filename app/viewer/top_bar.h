#pragma once

#include "app/viewer/ui/geometry.h"

namespace sinew::viewer {

class Files;
class Workbench;

enum class Screenshot { none, viewport, window };

/// The menus, the views and the workspaces. Both say which screenshot, if any, was asked for.
[[nodiscard]] Screenshot draw_top_bar(Workbench& bench, Files& files, ui::Rect& area);
[[nodiscard]] Screenshot take_shortcuts(Workbench& bench);

/// Call it after the panels, which may have had an edit to finish.
void take_file_shortcuts(Files& files);

/// The list that F1 opens.
void draw_key_list(Workbench& bench);

void browse_to_save_recording(Workbench& bench);

}  // namespace sinew::viewer
