// What `sinew/maths.h` has of the same names, in lanes. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_MATHS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_MATHS_INL_H
#undef SINEW_MODIFIERS_LANES_MATHS_INL_H
#else
#define SINEW_MODIFIERS_LANES_MATHS_INL_H
#endif

#include "modifiers/lanes/real-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

HWY_INLINE Real smooth_step(Real share) {
    share = clamp(share, 0.0f, 1.0f);
    return share * share * (3.0f - 2.0f * share);
}

HWY_INLINE Real smooth_step(float from, float to, Real value) {
    return smooth_step((value - from) * (1.0f / (to - from)));
}

HWY_INLINE Real wrap_angle(Real angle) {
    constexpr float whole_turn = 2.0f * std::numbers::pi_v<float>;
    return angle - Real(hn::Round((angle * (1.0f / whole_turn)).v)) * whole_turn;
}

HWY_INLINE Real soft_limit(Real value, Real start, Real limit) {
    const Flags is_over = value > start;
    if (!any(is_over)) return value;
    const Real room = limit - start;
    return select(is_over, select(room > 0.0f, limit - room * exp(min((start - value) / room, 0.0f)), start), value);
}

HWY_INLINE Vec3 unit_or(const Vec3& vector, const Vec3& fallback) {
    const Real size = length(vector);
    return select(size > 1e-7f, vector * (1.0f / size), fallback);
}

HWY_INLINE Vec3 mix(const Vec3& from, const Vec3& to, Real amount) {
    return from + (to - from) * amount;
}

HWY_INLINE Vec3 across(const Vec3& vector, const Vec3& unit) {
    return vector - unit * dot(vector, unit);
}

HWY_INLINE Vec3 unit_across(const Vec3& preferred, const Vec3& unit) {
    const Vec3 part = across(preferred, unit);
    const Vec3 result = normalize(part);
    const Flags is_rounding = !(dot(part, part) > 1e-10f + 0.01f * dot(preferred, preferred));
    if (HWY_LIKELY(!any(is_rounding))) return result;
    const Vec3 other = select(abs(unit.z) < 0.7f, Vec3{0.0f, 0.0f, 1.0f}, upwards(1.0f));
    return select(is_rounding, normalize(across(select(dot(part, part) > 1e-10f, result, other), unit)), result);
}

class SpringStep {
public:
    HWY_INLINE SpringStep(float settle_time, Real seconds)
        : rate_(4.0f / settle_time), seconds_(seconds), decay_(exp(seconds * (-4.0f / settle_time))) {}

    template <class Value>
    HWY_INLINE void pull(Value& value, Value& velocity, const std::type_identity_t<Value>& target) const {
        const Value error = value - target;
        const Real decay = select(dot(error, error) + dot(velocity, velocity) < 1e-12f, 0.0f, decay_);
        const Value push = (velocity + error * rate_) * seconds_;
        value = target + (error + push) * decay;
        velocity = (velocity - push * rate_) * decay;
    }

private:
    Real rate_;
    Real seconds_;
    Real decay_;
};

struct Quat {
    Vec3 axis;
    Real w;
};

HWY_INLINE Quat operator*(const Quat& a, const Quat& b) {
    return {b.axis * a.w + a.axis * b.w + cross(a.axis, b.axis), a.w * b.w - dot(a.axis, b.axis)};
}

HWY_INLINE Vec3 operator*(const Quat& turn, const Vec3& vector) {
    const Vec3 twice = cross(turn.axis + turn.axis, vector);
    return vector + twice * turn.w + cross(turn.axis, twice);
}

HWY_INLINE Quat identity() {
    return {upwards(0.0f), 1.0f};
}

HWY_INLINE Quat conjugate(const Quat& turn) {
    return {{-turn.axis.x, -turn.axis.y, -turn.axis.z}, turn.w};
}

HWY_INLINE Quat normalize(const Quat& turn) {
    const Real factor = 1.0f / sqrt(dot(turn.axis, turn.axis) + turn.w * turn.w);
    return {turn.axis * factor, turn.w * factor};
}

/// For an angle within a little over half a turn: half its sine over the angle, and half its cosine. Series in the
/// angle's square need no root, division or reduction.
HWY_INLINE Vec2 half_turn(Real angle_squared) {
    const Real x = -0.25f * angle_squared;
    const Real x2 = x * x;
    const auto series = [&](float c0, float c1, float c2, float c3, float c4, float c5, float c6)
                            HWY_ATTR { return (c0 + c1 * x) + x2 * ((c2 + c3 * x) + x2 * ((c4 + c5 * x) + x2 * c6)); };
    return {series(0.5f, 0.5f / 6, 0.5f / 120, 0.5f / 5040, 0.5f / 362880, 0.5f / 39916800.0f, 0.5f / 6227020800.0f),
            series(1.0f, 1.0f / 2, 1.0f / 24, 1.0f / 720, 1.0f / 40320, 1.0f / 3628800, 1.0f / 479001600.0f)};
}

HWY_INLINE Quat from_rotation_vector(const Vec3& vector) {
    const Vec2 half = half_turn(dot(vector, vector));
    return {vector * half.x, half.y};
}

/// `share` is from -1 to 1.
HWY_INLINE Quat part_of(const Quat& turn, Real share) {
    const Real sine = length(turn.axis) + 1e-12f;
    return from_rotation_vector(turn.axis * (share * copysign(2.0f * atan2(sine, abs(turn.w)) / sine, turn.w)));
}

HWY_INLINE Quat turn_by(Real heading) {
    if (!any(heading != 0.0f)) return identity();
    const Vec2 half = half_turn(heading * heading);
    return {upwards(heading * half.x), half.y};
}

HWY_INLINE Quat rotation_between(const Vec3& from, const Vec3& to) {
    const Real lengths = sqrt(dot(from, from) * dot(to, to));
    Quat turn{cross(from, to), lengths + dot(from, to)};
    const Vec3 other = select(abs(from.x) < 0.7f * length(from), Vec3{1.0f, 0.0f, 0.0f}, upwards(1.0f));
    turn = select(turn.w < 1e-6f * lengths, Quat{cross(from, other), 0.0f}, turn);
    return select(lengths > 1e-18f, normalize(turn), identity());
}

struct FloorTurn {
    FloorTurn() = default;
    HWY_INLINE explicit FloorTurn(const Quat& turn)
        : sine(2.0f * turn.axis.y * turn.w), cosine(1.0f - 2.0f * turn.axis.y * turn.axis.y) {}
    HWY_INLINE explicit FloorTurn(Real angle) : FloorTurn(turn_by(angle)) {}

    [[nodiscard]] HWY_INLINE Vec2 operator()(const Vec2& vector) const {
        return {cosine * vector.x + sine * vector.y, cosine * vector.y - sine * vector.x};
    }
    [[nodiscard]] HWY_INLINE Vec2 undo(const Vec2& vector) const {
        return {cosine * vector.x - sine * vector.y, cosine * vector.y + sine * vector.x};
    }

    Real sine;
    Real cosine;
};

/// By columns.
struct Mat3 {
    Vec3 x, y, z;
};

HWY_INLINE Vec3 operator*(const Mat3& turn, const Vec3& vector) {
    return turn.x * vector.x + turn.y * vector.y + turn.z * vector.z;
}

HWY_INLINE Mat3 no_turn() {
    return {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};
}

HWY_INLINE Mat3 to_matrix(const Quat& rotation) {
    const Vec3& q = rotation.axis;
    const Vec3 twice = q + q;
    const Vec3 real = twice * rotation.w;
    const Real one_less_xx = 1.0f - twice.x * q.x;
    return {{1.0f - twice.y * q.y - twice.z * q.z, twice.x * q.y + real.z, twice.x * q.z - real.y},
            {twice.x * q.y - real.z, one_less_xx - twice.z * q.z, twice.y * q.z + real.x},
            {twice.x * q.z + real.y, twice.y * q.z - real.x, one_less_xx - twice.y * q.y}};
}

/// An `Affine`.
struct Frame {
    struct Line {
        Vec3 axes;
        Real shift;
    };

    Line x, y, z;

    [[nodiscard]] HWY_INLINE Vec3 translation() const { return {x.shift, y.shift, z.shift}; }
};

HWY_INLINE Vec3 transform_vector(const Frame& frame, const Vec3& vector) {
    return {dot(frame.x.axes, vector), dot(frame.y.axes, vector), dot(frame.z.axes, vector)};
}

HWY_INLINE Vec3 transform_point(const Frame& frame, const Vec3& point) {
    const auto line = [&](const Frame::Line& own) HWY_ATTR {
        return own.shift + own.axes.x * point.x + own.axes.y * point.y + own.axes.z * point.z;
    };
    return {line(frame.x), line(frame.y), line(frame.z)};
}

/// As `decompose` gives it.
HWY_INLINE Quat rotation_of(const Frame& frame) {
    const Real handedness = copysign(1.0f, dot(frame.x.axes, cross(frame.y.axes, frame.z.axes)));
    const Vec3 x = unit_or(Vec3{frame.x.axes.x, frame.y.axes.x, frame.z.axes.x} * handedness, {1.0f, 0.0f, 0.0f});
    const Vec3 y = unit_or(across({frame.x.axes.y, frame.y.axes.y, frame.z.axes.y}, x), upwards(1.0f));
    const Vec3 z = cross(x, y);
    // Each is the rotation times one of its own parts. A large one is chosen, which rounds least.
    const Quat by_x{{1.0f + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y};
    const Quat by_y{{x.y + y.x, 1.0f - x.x + y.y - z.z, y.z + z.y}, z.x - x.z};
    const Quat by_z{{z.x + x.z, y.z + z.y, 1.0f - x.x - y.y + z.z}, x.y - y.x};
    const Quat by_w{{y.z - z.y, z.x - x.z, x.y - y.x}, 1.0f + x.x + y.y + z.z};
    return normalize(select(z.z < 0.0f, select(x.x > y.y, by_x, by_y), select(x.x < -y.y, by_z, by_w)));
}

HWY_INLINE Frame to_frame(const Mat3& turn, const Vec3& shift) {
    return {{{turn.x.x, turn.y.x, turn.z.x}, shift.x},
            {{turn.x.y, turn.y.y, turn.z.y}, shift.y},
            {{turn.x.z, turn.y.z, turn.z.z}, shift.z}};
}

HWY_INLINE Frame rigid_move(const Vec3& from, const Mat3& turn, const Vec3& to) {
    return to_frame(turn, to - turn.x * from.x - turn.y * from.y - turn.z * from.z);
}

HWY_INLINE V4 vectors_of(const Frame::Line& line) {
    return {line.axes.x.v, line.axes.y.v, line.axes.z.v, line.shift.v};
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
