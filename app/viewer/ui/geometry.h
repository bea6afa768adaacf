#pragma once

#include <imgui.h>
#include <glm/vec2.hpp>

namespace sinew::ui {

/// A point on the screen. It has GLM's arithmetic, and passes to and from Dear ImGui.
struct Point : glm::vec2 {
    constexpr Point() : glm::vec2(0.0f) {}
    constexpr Point(float across, float down) : glm::vec2(across, down) {}
    constexpr Point(const glm::vec2& point) : glm::vec2(point) {}
    Point(const ImVec2& point) : glm::vec2(point.x, point.y) {}
    operator ImVec2() const { return {x, y}; }

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
};

struct Rect {
    Point min;
    Point max;

    [[nodiscard]] static Rect around(Point centre, Point size) { return {centre - size * 0.5f, centre + size * 0.5f}; }

    [[nodiscard]] float width() const { return max.x - min.x; }
    [[nodiscard]] float height() const { return max.y - min.y; }
    [[nodiscard]] Point size() const { return max - min; }
    [[nodiscard]] Point centre() const { return (min + max) * 0.5f; }
    [[nodiscard]] bool is_empty() const { return !(width() >= 1.0f && height() >= 1.0f); }
    [[nodiscard]] bool contains(Point p) const { return p.x >= min.x && p.x < max.x && p.y >= min.y && p.y < max.y; }
    [[nodiscard]] Rect inset(float x, float y) const { return {min + Point(x, y), max - Point(x, y)}; }

    /// (0, 0) is the top left and (1, 1) the bottom right.
    [[nodiscard]] Point at(float across, float down) const { return min + Point(width() * across, height() * down); }

    // Each takes a strip off one side and returns it.
    Rect cut_top(float amount) {
        min.y += amount;
        return {{min.x, min.y - amount}, {max.x, min.y}};
    }
    Rect cut_bottom(float amount) {
        max.y -= amount;
        return {{min.x, max.y}, {max.x, max.y + amount}};
    }
    Rect cut_left(float amount) {
        min.x += amount;
        return {{min.x - amount, min.y}, {min.x, max.y}};
    }
    Rect cut_right(float amount) {
        max.x -= amount;
        return {{max.x, min.y}, {max.x + amount, max.y}};
    }
};

}  // namespace sinew::ui
