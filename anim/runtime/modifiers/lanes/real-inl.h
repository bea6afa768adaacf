// Numbers and vectors with a value in each SIMD lane. Lanes must not affect each other, so a branch is a `select`, and
// `if (any(...))` only skips work that no lane would keep. A function that is not inline takes them by reference:
// otherwise g++ leaves out `vzeroupper`, and the scalar code that follows stalls.
// Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_REAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_REAL_INL_H
#undef SINEW_MODIFIERS_LANES_REAL_INL_H
#else
#define SINEW_MODIFIERS_LANES_REAL_INL_H
#endif

#include <concepts>
#include <numbers>

#include <hwy/contrib/math/math-inl.h>

#include "pose/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

struct Vec2;
struct Vec3;
struct Quat;

struct Real {
    using Two = Vec2;
    using Three = Vec3;
    using Rotation = Quat;

    Real() = default;  // On NEON even `Real{}` holds anything, so zeros are spelled out.
    HWY_INLINE Real(V values) : v(values) {}
    HWY_INLINE Real(float value) : v(all(value)) {}

    V v;
};

struct Flags {
    hn::Mask<Floats> mask;
};

/// Remembers its factors, so that adding to it is one fused step. The compiler is told to fuse nothing itself, since it
/// might choose differently for a batch and for one body.
template <class Value>
struct Product : Value {
    Value value;
    Real factor;
};

// clang-format off
HWY_INLINE Product<Real> operator*(Real a, Real b) { return {a.v * b.v, a, b}; }
HWY_INLINE Real operator+(Real a, Real b) { return a.v + b.v; }
HWY_INLINE Real operator+(Real a, const Product<Real>& b) { return hn::MulAdd(b.value.v, b.factor.v, a.v); }
HWY_INLINE Real operator+(const Product<Real>& a, Real b) { return b + a; }
HWY_INLINE Real operator+(const Product<Real>& a, const Product<Real>& b) { return Real(a.v) + b; }
HWY_INLINE Real operator-(Real a, Real b) { return a.v - b.v; }
HWY_INLINE Real operator-(Real a, const Product<Real>& b) { return hn::NegMulAdd(b.value.v, b.factor.v, a.v); }
HWY_INLINE Real operator-(const Product<Real>& a, Real b) { return hn::MulSub(a.value.v, a.factor.v, b.v); }
HWY_INLINE Real operator-(const Product<Real>& a, const Product<Real>& b) { return Real(a.v) - b; }
HWY_INLINE Real operator/(Real a, Real b) { return a.v / b.v; }
HWY_INLINE Real operator-(Real a) { return hn::Neg(a.v); }
HWY_INLINE Flags operator<(Real a, Real b) { return {hn::Lt(a.v, b.v)}; }
HWY_INLINE Flags operator>(Real a, Real b) { return {hn::Gt(a.v, b.v)}; }
HWY_INLINE Flags operator<=(Real a, Real b) { return {hn::Le(a.v, b.v)}; }
HWY_INLINE Flags operator>=(Real a, Real b) { return {hn::Ge(a.v, b.v)}; }
HWY_INLINE Flags operator==(Real a, Real b) { return {hn::Eq(a.v, b.v)}; }
HWY_INLINE Flags operator!=(Real a, Real b) { return {hn::Ne(a.v, b.v)}; }
HWY_INLINE Flags operator&&(Flags a, Flags b) { return {hn::And(a.mask, b.mask)}; }
HWY_INLINE Flags operator||(Flags a, Flags b) { return {hn::Or(a.mask, b.mask)}; }
HWY_INLINE Flags operator!(Flags a) { return {hn::Not(a.mask)}; }

HWY_INLINE Flags everywhere() { return Real(0.0f) == 0.0f; }
HWY_INLINE bool any(Flags flags) { return !hn::AllFalse(Floats(), flags.mask); }
HWY_INLINE Real select(Flags flags, Real yes, Real no) { return hn::IfThenElse(flags.mask, yes.v, no.v); }
// clang-format on

/// A wide type is a struct of nothing but `Real`s.
template <class Wide>
constexpr int reals_in = sizeof(Wide) / sizeof(Real);

template <class Wide>
requires(reals_in<Wide> > 1 && !std::is_arithmetic_v<Wide> && !std::derived_from<Wide, Real>) HWY_INLINE Wide
    select(Flags flags, const std::type_identity_t<Wide>& yes, const Wide& no) {
    Wide result;
#pragma GCC unroll 24
    for (int at = 0; at < reals_in<Wide>; ++at) {
        reinterpret_cast<Real*>(&result)[at] =
            select(flags, reinterpret_cast<const Real*>(&yes)[at], reinterpret_cast<const Real*>(&no)[at]);
    }
    return result;
}

// clang-format off
HWY_INLINE Real min(Real a, Real b) { return hn::Min(a.v, b.v); }
HWY_INLINE Real max(Real a, Real b) { return hn::Max(a.v, b.v); }
HWY_INLINE Real clamp(Real value, Real low, Real high) { return min(max(value, low), high); }
HWY_INLINE Real abs(Real a) { return hn::Abs(a.v); }
HWY_INLINE Real copysign(Real size, Real sign) { return hn::CopySign(size.v, sign.v); }
HWY_INLINE Real sqrt(Real a) { return hn::Sqrt(a.v); }
HWY_INLINE Real atan(Real a) { return hn::Atan(Floats(), a.v); }
HWY_INLINE Real mix(Real from, Real to, Real amount) { return from + (to - from) * amount; }
HWY_INLINE Real dot(Real a, Real b) { return a * b; }
// clang-format on

HWY_INLINE Real atan2(Real y, Real x) {
    return select(y == 0.0f, 0.0f, atan(y / select(x == 0.0f, 1e-20f, x))) +
           select(x < 0.0f, copysign(std::numbers::pi_v<float>, y), 0.0f);
}

/// For `a` up to 60, to about a float's precision. Highway's takes twice as long, and every spring would wait for it.
HWY_INLINE Real exp(Real a) {
    // Adding this rounds to a whole number, and leaves that in the low bits as an exponent.
    constexpr float rounder = 0x1.8p23f + 127.0f;
    const Real power = max(a, -60.0f) * std::numbers::log2e_v<float>;
    const Real whole = power + rounder;
    const Real x = power - (whole - rounder);
    const Real x2 = x * x;
    const Real fraction = (1.0f + 0.69314718f * x) + x2 * ((0.24022650f + 0.05550327f * x) +
                                                           x2 * ((0.00961813f + 0.00134004f * x) + x2 * 1.5403530e-4f));
    return fraction *
           Real(hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<Floats>(), whole.v))));
}

struct Vec2 {
    Real x, y;
};

HWY_INLINE Vec2 operator+(const Vec2& a, const Vec2& b) {
    return {a.x + b.x, a.y + b.y};
}
HWY_INLINE Vec2 operator-(const Vec2& a, const Vec2& b) {
    return {a.x - b.x, a.y - b.y};
}
HWY_INLINE Product<Vec2> operator*(const Vec2& a, Real factor) {
    return {{a.x * factor, a.y * factor}, a, factor};
}
HWY_INLINE Vec2 operator+(const Vec2& a, const Product<Vec2>& b) {
    return {a.x + b.value.x * b.factor, a.y + b.value.y * b.factor};
}
HWY_INLINE Vec2 operator-(const Vec2& a, const Product<Vec2>& b) {
    return {a.x - b.value.x * b.factor, a.y - b.value.y * b.factor};
}
HWY_INLINE Real dot(const Vec2& a, const Vec2& b) {
    return a.x * b.x + a.y * b.y;
}
HWY_INLINE Real length(const Vec2& a) {
    return sqrt(dot(a, a));
}

struct Vec3 {
    Real x, y, z;
};

HWY_INLINE Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Product<Vec3> operator*(const Vec3& a, Real factor) {
    return {{a.x * factor, a.y * factor, a.z * factor}, a, factor};
}
HWY_INLINE Vec3 operator+(const Vec3& a, const Product<Vec3>& b) {
    return {a.x + b.value.x * b.factor, a.y + b.value.y * b.factor, a.z + b.value.z * b.factor};
}
HWY_INLINE Vec3 operator-(const Vec3& a, const Product<Vec3>& b) {
    return {a.x - b.value.x * b.factor, a.y - b.value.y * b.factor, a.z - b.value.z * b.factor};
}
HWY_INLINE Real dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Real length(const Vec3& a) {
    return sqrt(dot(a, a));
}
HWY_INLINE Vec3 normalize(const Vec3& a) {
    return a * (1.0f / length(a));
}
HWY_INLINE Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Vec3 upwards(Real height) {
    return {0.0f, height, 0.0f};
}
HWY_INLINE Vec2 on_floor(const Vec3& point) {
    return {point.x, point.z};
}
HWY_INLINE Vec3 at_height(const Vec2& point, Real height) {
    return {point.x, height, point.y};
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
