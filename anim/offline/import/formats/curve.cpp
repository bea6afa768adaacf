#include "import/formats/curve.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// Seconds. A time that misses a key by less is on it, which decides the side of a step.
constexpr double key_rounding = 1e-7;

double bezier(double first, double second, double third, double fourth, double t) {
    const double u = 1.0 - t;
    return u * u * u * first + 3.0 * u * t * (u * second + t * third) + t * t * t * fourth;
}

float on_bezier(const KeyCurve::Key& from, const KeyCurve::Key& to, double share) {
    // Handles that stay within the segment keep time running forwards.
    const double gap = to.time - from.time;
    const double second = std::clamp(from.out.x / gap, 0.0, 1.0);
    const double third = 1.0 - std::clamp(to.in.x / gap, 0.0, 1.0);
    double t = share;
    if (std::abs(second - 1.0 / 3.0) + std::abs(third - 2.0 / 3.0) > 1e-5) {
        t = 0.5;
        for (int halving = 2; halving < 26; ++halving) {
            t += std::ldexp(bezier(0.0, second, third, 1.0, t) < share ? 1.0 : -1.0, -halving);
        }
    }
    return static_cast<float>(
        bezier(from.value, double{from.value} + from.out.y, double{to.value} - to.in.y, to.value, t));
}

}  // namespace

float KeyCurve::at(double time) const noexcept {
    const bool is_inside = time >= keys.front().time - key_rounding && time <= keys.back().time + key_rounding;
    return is_inside ? between_keys(time) : beyond_keys(time);
}

bool KeyCurve::moves() const noexcept {
    for (std::size_t index = 1; index < keys.size(); ++index) {
        const Key& from = keys[index - 1];
        const Key& to = keys[index];
        if (from.value != to.value || (from.segment == Segment::bezier && (from.out.y != 0.0f || to.in.y != 0.0f)))
            return true;
    }
    return false;
}

float KeyCurve::between_keys(double time) const noexcept {
    const auto to = std::ranges::upper_bound(keys, time + key_rounding, {}, &Key::time);
    if (to == keys.begin()) return to->value;
    const Key& from = to[-1];
    if (to == keys.end() || time <= from.time + key_rounding) return from.value;
    const double share = (time - from.time) / (to->time - from.time);
    switch (from.segment) {
        case Segment::hold: return from.value;
        case Segment::take_next: return to->value;
        case Segment::bezier: return on_bezier(from, *to, share);
        case Segment::linear: break;
    }
    return static_cast<float>(from.value + (double{to->value} - from.value) * share);
}

float KeyCurve::beyond_keys(double time) const noexcept {
    const bool is_before = time < keys.front().time;
    const Key& end = is_before ? keys.front() : keys.back();
    const auto [kind, repeats] = is_before ? before : after;
    const double length = keys.back().time - keys.front().time;
    if (kind == Beyond::constant || !(length > 0.0)) return end.value;
    if (kind == Beyond::slope) {
        const glm::vec2 handle = is_before ? end.out : end.in;
        return end.value + (handle.x > 0.0f ? static_cast<float>(time - end.time) * handle.y / handle.x : 0.0f);
    }
    if (repeats == 0) return end.value;

    // Counted outwards from the end: which repeat this is, and how far into it.
    const double distance = std::abs(time - end.time);
    double repeat = std::floor((distance + key_rounding) / length);
    if (repeats > 0) repeat = std::min(repeat, repeats - 1.0);
    double into = std::clamp(distance - repeat * length, 0.0, length);
    if (kind == Beyond::mirror && std::fmod(repeat, 2.0) == 0.0) into = length - into;
    const float value = between_keys(is_before ? keys.back().time - into : keys.front().time + into);
    if (kind != Beyond::repeat_with_offset) return value;
    const float gain = (keys.back().value - keys.front().value) * static_cast<float>(repeat + 1.0);
    return is_before ? value - gain : value + gain;
}

}  // namespace sinew
