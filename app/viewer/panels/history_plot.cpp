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

static std::span<const ClipWeight> weights_on(const FrameLog& frame, std::size_t layer) {
    if (layer > frame.layers.size()) return {};
    return layer == 0 ? frame.weights : frame.layers[layer - 1].weights;
}

std::vector<std::string> clips_played(const Timeline& timeline, const ui::Plot& plot, std::size_t layer) {
    std::vector<std::string> clips;
    for (long frame = timeline.frame_at(plot.low.x), last = last_frame_along(timeline, plot); frame <= last; ++frame) {
        for (const ClipWeight& playing : weights_on(timeline.log(frame), layer)) {
            if (playing.weight > 0.005f && std::ranges::count(clips, playing.clip) == 0) clips.push_back(playing.clip);
        }
    }
    return clips;
}

float weight_of(const FrameLog& frame, const std::string& clip, std::size_t layer) {
    const std::span<const ClipWeight> weights = weights_on(frame, layer);
    const auto found = std::ranges::find(weights, clip, &ClipWeight::clip);
    return found == weights.end() ? 0.0f : found->weight;
}

void draw_weight_history(const Workbench& bench, const ui::Plot& plot) {
    const Timeline& timeline = bench.player.timeline();
    for (std::size_t layer = 0; layer <= timeline.log(timeline.frame()).layers.size(); ++layer) {
        for (const std::string& clip : clips_played(timeline, plot, layer)) {
            const auto weight = [&](const FrameLog& frame) { return weight_of(frame, clip, layer); };
            ui::draw_curve(plot, history(timeline, plot, weight), ui::colour::series(clip_colour(bench, clip)),
                           layer == 0 ? 0.16f : 0.0f);
        }
    }
}

}  // namespace sinew::viewer
