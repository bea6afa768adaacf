#pragma once

#include <algorithm>
#include <vector>

#include "sinew/maths.h"

namespace sinew {

enum class Interpolation { linear, step, cubic };

/// Keys as a file has them. A track of one key is a constant.
template <class Value>
struct Track {
    std::vector<double> times;  ///< Seconds, ascending. Keys may lie outside the clip.
    std::vector<Value> values;
    std::vector<Value> tangents;  ///< For a cubic track: each key's slope coming in, then going out.
    Interpolation interpolation = Interpolation::linear;

    [[nodiscard]] static Track constant(const Value& value) { return {{0.0}, {value}}; }
    [[nodiscard]] bool moves() const noexcept { return values.size() > 1; }

    void add(double time, const Value& value) {
        times.push_back(time);
        values.push_back(value);
    }

    /// A step that is due within `slack` seconds has been taken.
    [[nodiscard]] Value at(double time, double slack = 0.0) const noexcept {
        if (!moves()) return values.front();
        const bool steps = interpolation == Interpolation::step;
        const std::size_t next =
            std::upper_bound(times.begin(), times.end(), time + (steps ? slack : 0.0)) - times.begin();
        if (next == 0) return values.front();
        if (next == times.size() || steps) return values[next - 1];
        const auto gap = static_cast<float>(times[next] - times[next - 1]);
        const float t = static_cast<float>(time - times[next - 1]) / gap;
        if (interpolation == Interpolation::linear) return between(values[next - 1], values[next], t);
        const float u = 1.0f - t;
        return finished(values[next - 1] * (u * u * (1.0f + 2.0f * t)) + tangents[2 * next - 1] * (gap * t * u * u) +
                        values[next] * (t * t * (1.0f + 2.0f * u)) + tangents[2 * next] * (-gap * t * t * u));
    }

private:
    static Value between(const Value& from, const Value& to, float amount) noexcept {
        if constexpr (std::is_same_v<Value, glm::quat>) return glm::normalize(glm::slerp(from, to, amount));
        return from * (1.0f - amount) + to * amount;
    }

    static Value finished(const Value& value) noexcept {
        if constexpr (std::is_same_v<Value, glm::quat>) return glm::normalize(value);
        return value;
    }
};

}  // namespace sinew
