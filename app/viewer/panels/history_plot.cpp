#include "app/viewer/panels/history_plot.h"

#include <algorithm>

#include "app/viewer/ui/theme.h"
#include "app/viewer/workbench.h"

namespace sinew::viewer {

long last_frame_along(const Timeline& timeline, const ui::Plot& plot) {
    return timeline.frame_at(plot.high.x * (1.0 + 1e-6));
}

std::vector<glm::vec2> history(const Timeline& timeline, const ui::Plot& plot,
                               const std::function<float(const FrameLog&)>& figure) {
    std::vector<glm::vec2> points;
    for (long frame = timeline.frame_at(plot.low.x), last = last_frame_along(timeline, plot); frame <= last; ++frame) {
        points.emplace_back(timeline.log(frame).time, figure(timeline.log(frame)));
    }
    return points;
}

std::vector<std::string> clips_played(const Timeline& timeline, const ui::Plot& plot) {
    std::vector<std::string> clips;
    for (long frame = timeline.frame_at(plot.low.x), last = last_frame_along(timeline, plot); frame <= last; ++frame) {
        for (const ClipWeight& playing : timeline.log(frame).weights) {
            if (playing.weight > 0.005f && std::ranges::count(clips, playing.clip) == 0) clips.push_back(playing.clip);
        }
    }
    return clips;
}

float weight_of(const FrameLog& frame, const std::string& clip) {
    const auto found = std::ranges::find(frame.weights, clip, &ClipWeight::clip);
    return found == frame.weights.end() ? 0.0f : found->weight;
}

void draw_weight_history(const Workbench& bench, const ui::Plot& plot) {
    const Timeline& timeline = bench.player.timeline();
    for (const std::string& clip : clips_played(timeline, plot)) {
        ui::draw_curve(plot, history(timeline, plot, [&](const FrameLog& frame) { return weight_of(frame, clip); }),
                       ui::colour::series(clip_colour(bench, clip)), 0.16f);
    }
}

}  // namespace sinew::viewer
