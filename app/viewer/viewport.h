#pragma once

#include <optional>
#include <string>

#include "app/viewer/job.h"
#include "app/viewer/ui/geometry.h"
#include "renderer/draw_list.h"

namespace sinew::viewer {

class Files;
class Workbench;

/// The mouse's work over the picture: orbiting, panning, zooming, dragging targets and picking joints.
class ViewportMouse {
public:
    void update(Workbench& bench, const ui::Rect& view, const Camera& camera);

private:
    void drag_handle(Workbench& bench, const ui::Rect& view, const Camera& camera) const;

    std::string handle_;  ///< The one being dragged.
    ui::Point grab_offset_;
    bool has_dragged_ = false;
};

/// The scene's labels, in the viewer's own font.
void draw_labels(const DrawList& list, const ui::Rect& view);

/// The mode, the progress of a load, and notices, along the top and bottom of the view.
void draw_status(Workbench& bench, Files& files, ui::Rect view, float seconds);

/// The scene's keys, lit while they are held.
void draw_key_strip(const Workbench& bench, const ui::Rect& strip);

/// All that shows until the first character has loaded.
void draw_splash(const ui::Rect& area, const Progress::Report& progress);

}  // namespace sinew::viewer
