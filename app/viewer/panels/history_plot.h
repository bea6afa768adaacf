#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/viewer/ui/plots.h"

namespace sinew {
struct FrameLog;
class Timeline;
}  // namespace sinew

namespace sinew::viewer {

class Workbench;

/// The last frame along `plot`, whose times are floats and may fall just short of it.
[[nodiscard]] long last_frame_along(const Timeline& timeline, const ui::Plot& plot);

/// The logged frames whose times lie along `plot`, with one figure for each.
[[nodiscard]] std::vector<glm::vec2> history(const Timeline& timeline, const ui::Plot& plot,
                                             const std::function<float(const FrameLog&)>& figure);

/// The clips that have any weight along `plot`, in order of their first appearance.
[[nodiscard]] std::vector<std::string> clips_played(const Timeline& timeline, const ui::Plot& plot,
                                                    std::size_t layer = 0);

[[nodiscard]] float weight_of(const FrameLog& frame, const std::string& clip, std::size_t layer = 0);

/// A curve for each clip, in its colour. The base layer's are filled.
void draw_weight_history(const Workbench& bench, const ui::Plot& plot);

}  // namespace sinew::viewer
