#pragma once

#include <span>

#include "app/viewer/ui/geometry.h"

namespace sinew::ui {

/// Maps values onto a part of the screen, with y upwards.
struct Plot {
    Rect area;
    glm::vec2 low{0.0f};
    glm::vec2 high{1.0f};

    [[nodiscard]] Point to_screen(glm::vec2 value) const;
    [[nodiscard]] glm::vec2 to_value(Point point) const;
    [[nodiscard]] float x_of(float value) const { return to_screen({value, 0.0f}).x; }
};

void draw_well(const Rect& area);

/// Joins points that are in order of x. Where several share a pixel the highest is kept, so no spike is lost.
void draw_curve(const Plot& plot, std::span<const glm::vec2> points, ImU32 colour, float fill_opacity = 0.0f);

/// A round step that puts marks at least `spacing` pixels apart.
[[nodiscard]] float tick_step(float span, float pixels, float spacing);

/// Marks and labels along `plot`'s x axis, in seconds; or in frames, given their rate.
void draw_ruler(const Plot& plot, float frame_rate = 0.0f);

/// A vertical line with a head.
void draw_playhead(const Rect& area, float x, ImU32 colour);

void draw_arrow(Point from, Point to, ImU32 colour, float width);
void draw_diamond(Point centre, float radius, ImU32 colour);

[[nodiscard]] float distance_to_segment(Point point, Point from, Point to);

}  // namespace sinew::ui
