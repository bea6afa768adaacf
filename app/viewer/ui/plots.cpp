#include "app/viewer/ui/plots.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "app/viewer/ui/fonts.h"
#include "app/viewer/ui/text.h"

namespace sinew::ui {
namespace {

std::vector<Point> thinned(const Plot& plot, std::span<const glm::vec2> points) {
    const float column = px(2);
    std::vector<Point> kept;
    for (const glm::vec2& value : points) {
        if (!std::isfinite(value.y)) continue;
        const Point point = plot.to_screen(glm::clamp(value, plot.low, plot.high));
        if (kept.empty() || point.x - kept.back().x >= column) {
            kept.push_back(point);
        } else {
            kept.back().y = std::min(kept.back().y, point.y);
        }
    }
    // The inner points of a level run add only triangles.
    std::vector<Point> corners;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const bool is_inner = i > 0 && i + 1 < kept.size() && kept[i - 1].y == kept[i].y && kept[i + 1].y == kept[i].y;
        if (!is_inner) corners.push_back(kept[i]);
    }
    return corners;
}

}  // namespace

Point Plot::to_screen(glm::vec2 value) const {
    const glm::vec2 share = (value - low) / glm::max(high - low, 1e-6f);
    return area.at(share.x, 1.0f - share.y);
}

glm::vec2 Plot::to_value(Point point) const {
    const glm::vec2 share((point.x - area.min.x) / std::max(area.width(), 1.0f),
                          (area.max.y - point.y) / std::max(area.height(), 1.0f));
    return low + share * (high - low);
}

void draw_well(const Rect& area) {
    canvas().AddRectFilled(area.min, area.max, colour::well, px(4));
}

void draw_curve(const Plot& plot, std::span<const glm::vec2> points, ImU32 ink, float fill_opacity) {
    const std::vector<Point> corners = thinned(plot, points);
    const float floor = plot.area.max.y;
    const ImDrawListFlags flags = canvas().Flags;
    canvas().Flags &= ~ImDrawListFlags_AntiAliasedFill;  // Soft edges would show as seams.
    for (std::size_t i = 1; i < corners.size(); ++i) {
        const Point from = corners[i - 1];
        const Point to = corners[i];
        if (from.y > floor - 0.1f && to.y > floor - 0.1f) continue;
        if (fill_opacity > 0.0f) {
            canvas().AddQuadFilled(from, to, {to.x, floor}, {from.x, floor}, colour::faded(ink, fill_opacity));
        }
        canvas().AddLine(from, to, ink, px(1.5f));
    }
    canvas().Flags = flags;
}

float tick_step(float span, float pixels, float spacing) {
    const float least = std::max(span * spacing / std::max(pixels, 1.0f), 1e-6f);
    const float decade = std::pow(10.0f, std::floor(std::log10(least)));
    for (const float factor : {1.0f, 2.0f, 5.0f}) {
        if (decade * factor >= least) return decade * factor;
    }
    return decade * 10.0f;
}

void draw_ruler(const Plot& plot, float frame_rate) {
    const float span = plot.high.x - plot.low.x;
    const float step = frame_rate > 0.0f
                           ? std::max(tick_step(span * frame_rate, plot.area.width(), px(36)), 1.0f) / frame_rate
                           : tick_step(span, plot.area.width(), px(60));
    const int decimals = std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-4f)));
    for (auto tick = static_cast<long>(std::ceil(plot.low.x / step)); static_cast<float>(tick) * step <= plot.high.x;
         ++tick) {
        const float seconds = static_cast<float>(tick) * step;
        const float x = std::round(plot.x_of(seconds));
        canvas().AddRectFilled({x, plot.area.centre().y}, {x + 1.0f, plot.area.max.y}, colour::faint);
        const Rect label{{x + px(4), plot.area.min.y}, plot.area.max};
        const std::string words = frame_rate > 0.0f ? fmt::format("{:.0f}", seconds * frame_rate)
                                                    : fmt::format("{:.{}f} s", seconds, decimals);
        if (text_width(words, small_font()) < label.width()) draw_text(label, words, {colour::dim, {}, small_font()});
    }
}

void draw_playhead(const Rect& area, float x, ImU32 ink) {
    canvas().AddRectFilled({x - px(0.75f), area.min.y}, {x + px(0.75f), area.max.y}, ink);
    canvas().AddTriangleFilled({x - px(5), area.min.y}, {x + px(5), area.min.y}, {x, area.min.y + px(7)}, ink);
}

void draw_arrow(Point from, Point to, ImU32 ink, float width) {
    const float length = glm::length(glm::vec2(to - from));
    if (length < 1.0f) return;
    const Point along = (to - from) * (1.0f / length);
    const Point across(-along.y, along.x);
    const float head = std::min(px(5) + 2.0f * width, length);
    const Point neck = to - along * head;
    canvas().AddLine(from - Point(0.5f, 0.5f), neck - Point(0.5f, 0.5f), ink, width);
    canvas().AddTriangleFilled(to, neck + across * (head * 0.45f), neck - across * (head * 0.45f), ink);
}

void draw_diamond(Point centre, float radius, ImU32 ink) {
    canvas().AddQuadFilled(centre - Point(0, radius), centre + Point(radius, 0), centre + Point(0, radius),
                           centre - Point(radius, 0), ink);
}

float distance_to_segment(Point point, Point from, Point to) {
    const glm::vec2 line = to - from;
    const glm::vec2 offset = point - from;
    const float share = glm::dot(offset, line) / std::max(glm::dot(line, line), 1e-6f);
    return glm::length(offset - line * std::clamp(share, 0.0f, 1.0f));
}

}  // namespace sinew::ui
