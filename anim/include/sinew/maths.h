#pragma once

#include <numbers>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "sinew/transform.h"

namespace sinew {

constexpr float pi = std::numbers::pi_v<float>;
constexpr glm::vec3 left_axis{1.0f, 0.0f, 0.0f};
constexpr glm::vec3 up_axis{0.0f, 1.0f, 0.0f};
constexpr glm::vec3 forward_axis{0.0f, 0.0f, 1.0f};
constexpr glm::quat no_rotation{1.0f, 0.0f, 0.0f, 0.0f};

[[nodiscard]] inline glm::vec3 transform_vector(const Affine& matrix, const glm::vec3& vector) noexcept {
    const auto row = [&](int index) { return glm::dot(glm::vec3(matrix.rows[index]), vector); };
    return {row(0), row(1), row(2)};
}
[[nodiscard]] float determinant(const Affine& matrix) noexcept;

/// Not finite if `matrix` is singular.
[[nodiscard]] Affine inverse(const Affine& matrix) noexcept;
[[nodiscard]] Placement inverse(const Placement& placement) noexcept;

[[nodiscard]] glm::mat4 to_mat4(const Affine& matrix) noexcept;
[[nodiscard]] Affine to_affine(const glm::mat4& matrix) noexcept;

/// Drops any shear. A mirror becomes a negative X scale. Finite even when an axis has collapsed.
[[nodiscard]] Transform decompose(const Affine& matrix) noexcept;

/// Geometric while the signs agree, and linear when they differ or one is zero.
[[nodiscard]] float blend_scale(float from, float to, float amount) noexcept;

/// Takes the short way round.
[[nodiscard]] Transform blend(const Transform& from, const Transform& to, float amount) noexcept;

/// The shortest rotation that turns one direction into another. Neither need have unit length.
[[nodiscard]] glm::quat rotation_between(const glm::vec3& from, const glm::vec3& to) noexcept;

/// Axis times angle, the short way round.
[[nodiscard]] glm::vec3 to_rotation_vector(const glm::quat& rotation) noexcept;
[[nodiscard]] glm::quat from_rotation_vector(const glm::vec3& vector) noexcept;

/// Into [-pi, pi].
[[nodiscard]] inline float wrap_angle(float radians) noexcept {
    return std::abs(radians) <= pi ? radians : std::remainder(radians, 2.0f * pi);
}

/// By the inverse transpose. Of unit length, and finite even when an axis has collapsed.
[[nodiscard]] glm::vec3 transform_normal(const Affine& matrix, const glm::vec3& normal) noexcept;

/// Radians from +Z towards +X.
[[nodiscard]] float heading_of(const glm::vec3& direction) noexcept;
[[nodiscard]] glm::quat turn_by(float heading) noexcept;

/// 0 up to `from` and 1 from `to`, with no corner at either.
[[nodiscard]] inline float smooth_step(float from, float to, float value) noexcept {
    if (from < to && (value <= from || value >= to)) return value >= to ? 1.0f : 0.0f;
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
    return length > 1e-7f ? vector * (1.0f / length) : fallback;
}

/// The part of `vector` at right angles to `unit`.
[[nodiscard]] inline glm::vec3 across(const glm::vec3& vector, const glm::vec3& unit) noexcept {
    return vector - unit * glm::dot(vector, unit);
}

/// A unit vector at right angles to `unit`, as near to `preferred` as can be.
[[nodiscard]] inline glm::vec3 unit_across(const glm::vec3& preferred, const glm::vec3& unit) noexcept {
    const glm::vec3 part = across(preferred, unit);
    if (glm::dot(part, part) > 1e-10f + 0.01f * glm::dot(preferred, preferred)) return glm::normalize(part);
    // What is left of a vector that is nearly along `unit` is mostly rounding, so it is taken across again.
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
        // Left to decay for ever, it would reach denormal numbers, which some processors are very slow with.
        if (glm::dot(error, error) + glm::dot(velocity, velocity) < 1e-16f) {
            value = target;
            velocity = Value(0.0f);
            return;
        }
        const Value push = (velocity + error * rate_) * seconds_;
        value = target + (error + push) * decay_;
        velocity = (velocity - push * rate_) * decay_;
    }

private:
    float rate_;
    float seconds_;
    float decay_;
};

/// A turn about +Y, for (x, z) vectors.
struct FloorTurn {
    explicit FloorTurn(float angle) noexcept {
        if (angle == 0.0f) return;
        sine = std::sin(angle);
        cosine = std::cos(angle);
    }

    [[nodiscard]] glm::vec2 operator()(const glm::vec2& vector) const noexcept {
        return {cosine * vector.x + sine * vector.y, cosine * vector.y - sine * vector.x};
    }
    [[nodiscard]] glm::vec2 undo(const glm::vec2& vector) const noexcept {
        return {cosine * vector.x - sine * vector.y, cosine * vector.y + sine * vector.x};
    }

    float sine = 0.0f;
    float cosine = 1.0f;
};

}  // namespace sinew
