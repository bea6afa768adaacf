#include "app/viewer/panels/state_box.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/ui/plots.h"
#include "app/viewer/ui/widgets.h"

namespace sinew::viewer {
namespace {

using namespace ui;

/// Where a ray from `start`, inside `box`, leaves it.
Point exit_point(const Rect& box, Point start, Point direction) {
    const auto reach = [](float from, float low, float high, float step) {
        return std::abs(step) < 1e-6f ? 1e9f : ((step > 0.0f ? high : low) - from) / step;
    };
    const float distance =
        std::min(reach(start.x, box.min.x, box.max.x, direction.x), reach(start.y, box.min.y, box.max.y, direction.y));
    return start + direction * (std::max(distance, 0.0f) + px(2));
}

}  // namespace

void draw_state(const Rect& box, std::string_view name, const StateLook& look) {
    const ImU32 base = look.is_hovered ? colour::hovered : colour::control;
    const ImU32 rim = look.is_selected ? colour::text : colour::mix(colour::hovered, look.colour, look.weight);
    const Rect face = box.inset(px(1.5f), px(1.5f));
    canvas().AddRectFilled(box.min, box.max, rim, px(7));
    canvas().AddRectFilled(face.min, face.max, colour::mix(base, look.colour, 0.55f * look.weight), px(5.5f));
    draw_text(box.inset(px(5), 0.0f), name, {.align = Align::centre});
    name_area(name, box);
}

Link::Link(const Rect& from_box, const Rect& to_box, float lane) {
    const Point line = to_box.centre() - from_box.centre();
    const float length = std::hypot(line.x, line.y);
    if (length < 1.0f) {  // A state that enters itself gets a short arrow along its top.
        from = from_box.at(0.3f, 0.0f) - Point(0.0f, px(3) + lane);
        to = from_box.at(0.7f, 0.0f) - Point(0.0f, px(3) + lane);
        return;
    }
    const Point along = line * (1.0f / length);
    const Point aside = Point(-along.y, along.x) * lane;
    from = exit_point(from_box, from_box.centre() + aside, along);
    to = exit_point(to_box, to_box.centre() + aside, along * -1.0f);
}

void Link::draw(ImU32 ink, float progress) const {
    draw_arrow(from, to, progress < 0.0f ? ink : colour::warning, px(progress < 0.0f ? 1.25f : 2.0f));
    if (progress >= 0.0f) canvas().AddCircleFilled(from + (to - from) * progress, px(4), colour::text);
}

}  // namespace sinew::viewer
