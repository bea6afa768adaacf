#pragma once

#include <algorithm>
#include <cmath>

#include "sinew/maths.h"

namespace sinew {

/// 0 up to `from` and 1 from `to`, with no corner at either.
[[nodiscard]] inline float smooth_step(float from, float to, float value) noexcept {
    const float share = std::clamp((value - from) / (to - from), 0.0f, 1.0f);
    return share * share * (3.0f - 2.0f * share);
}

/// `value` up to `start`; beyond that it nears `limit` and never passes it.
[[nodiscard]] inline float soft_limit(float value, float start, float limit) noexcept {
    if (value <= start) return value;
    const float room = limit - start;
    return room > 0.0f ? limit - room * std::exp((start - value) / room) : start;
}

[[nodiscard]] inline glm::vec3 unit_or(const glm::vec3& vector, const glm::vec3& fallback) noexcept {
    const float length = glm::length(vector);
    return length > 1e-7f ? vector / length : fallback;
}

/// The part of `vector` at right angles to `unit`.
[[nodiscard]] inline glm::vec3 across(const glm::vec3& vector, const glm::vec3& unit) noexcept {
    return vector - unit * glm::dot(vector, unit);
}

/// A unit vector at right angles to `unit`, as near to `preferred` as can be.
[[nodiscard]] inline glm::vec3 unit_across(const glm::vec3& preferred, const glm::vec3& unit) noexcept {
    const glm::vec3 part = across(preferred, unit);
    if (glm::dot(part, part) > 1e-10f) return glm::normalize(across(glm::normalize(part), unit));
    return glm::normalize(across(std::abs(unit.z) < 0.7f ? forward_axis : up_axis, unit));
}

[[nodiscard]] inline glm::quat part_of(const glm::quat& rotation, float share) noexcept {
    return from_rotation_vector(share * to_rotation_vector(rotation));
}

/// One step of a critically damped spring. It is exact, so two half steps equal one whole step.
class SpringStep {
public:
    /// The spring covers about nine tenths of a change in `settle_time`.
    SpringStep(float settle_time, float seconds) noexcept
        : rate_(4.0f / settle_time), seconds_(seconds), decay_(std::exp(-rate_ * seconds)) {}

    template <class Value>
    void pull(Value& value, Value& velocity, const Value& target) const noexcept {
        const Value error = value - target;
        const Value push = (velocity + error * rate_) * seconds_;
        value = target + (error + push) * decay_;
        velocity = (velocity - push * rate_) * decay_;
    }

private:
    float rate_;
    float seconds_;
    float decay_;
};

}  // namespace sinew
