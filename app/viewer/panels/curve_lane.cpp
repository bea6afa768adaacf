#include "app/viewer/panels/curve_lane.h"

#include <algorithm>

#include <fmt/core.h>

#include "app/viewer/gizmo.h"
#include "app/viewer/ui/widgets.h"
#include "app/viewer/workbench.h"
#include "project/queries.h"
#include "sinew/maths.h"

namespace sinew::viewer {

using namespace ui;

void CurveLane::sample(const Project& project, int clip, int joint) {
    constexpr std::size_t most_curves = 12;
    const Description& description = project.character.description();
    const RawClip raw = raw_clip(project, clip);
    curves_.clear();
    range_ = {0.0f, 1.0f};
    const auto add = [&](std::string name, ImU32 ink, const auto& value_at) {
        Curve curve{std::move(name), ink};
        for (int frame = 0; frame < raw.frame_count; ++frame)
            curve.points.emplace_back(raw.time_of(frame), value_at(frame));
        const auto [low, high] = std::ranges::minmax(curve.points, {}, [](const glm::vec2& point) { return point.y; });
        if (joint < 0 && (low.y == high.y || curves_.size() == most_curves)) return;
        range_ = {std::min(range_.x, low.y), std::max(range_.y, high.y)};
        curves_.push_back(std::move(curve));
    };
    for (int axis = 0; axis < 3 && joint >= 0; ++axis) {
        const glm::quat rest =
            description.clips[clip].is_additive() ? no_rotation : description.skeleton.rest[joint].rotation;
        add(fmt::format("{} {}°", description.skeleton.names[joint], "XYZ"[axis]), axis_colour(axis), [&](int frame) {
            return glm::degrees(to_rotation_vector(glm::conjugate(rest) * raw.pose(frame)[joint].rotation)[axis]);
        });
    }
    // The character file's curves come last among the channels, and matter most here.
    for (int channel = raw.channel_count - 1; channel >= 0 && joint < 0; --channel)
        add(description.skeleton.channel_names[channel], colour::series(channel),
            [&](int frame) { return raw.channels(frame)[channel]; });
}

void CurveLane::draw(const Workbench& bench, int clip, Plot plot) {
    const Project& project = bench.project();
    const std::shared_ptr<const void> samples = project.character.description().clips[clip].samples;
    if (std::exchange(sampled_, {samples, bench.look.joint}) != std::pair(samples, bench.look.joint))
        sample(project, clip, bench.look.joint);

    Rect key = Rect(plot.area).cut_top(px(15));
    if (plot.area.height() > px(40)) plot.area.min.y += px(14);
    plot = {plot.area.inset(0.0f, px(2)), {plot.low.x, range_.x}, {plot.high.x, range_.y}};
    draw_text(key.cut_right(px(90)), fmt::format("{:.3g} to {:.3g}", range_.x, range_.y),
              {colour::faint, Align::right, small_font()});
    for (const Curve& curve : curves_) {
        draw_curve(plot, curve.points, curve.ink);
        const float width = text_width(curve.name, small_font()) + px(10);
        if (width > key.width()) continue;
        const Rect label = key.cut_left(width);
        draw_text(label, curve.name, {curve.ink, {}, small_font()});
        name_area("Curve " + curve.name, label);
    }
    if (curves_.empty()) draw_text(key, "Select a joint to see how it turns", {colour::faint, {}, small_font()});
}

}  // namespace sinew::viewer
