// What the kernels share. Highway includes this once for each instruction set, so the guard toggles.
#if defined(SINEW_POSE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_VECTORS_INL_H
#undef SINEW_POSE_VECTORS_INL_H
#else
#define SINEW_POSE_VECTORS_INL_H
#endif

#include <algorithm>

#include <hwy/highway.h>

#include "pose/pose.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// How many lanes a vector has.
constexpr int width = HWY_TARGET == HWY_SCALAR ? 1 : std::min(HWY_MAX_BYTES / 4, max_width);

using Floats = hn::FixedTag<float, width>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;

struct V3 {
    V x, y, z;
};

struct V4 {
    V x, y, z, w;
};

HWY_INLINE V all(float value) {
    return hn::Set(Floats(), value);
}

HWY_INLINE V load(const Row* row, int lane) {
    return hn::Load(Floats(), row->lane + lane);
}

HWY_INLINE V3 load3(const Row* rows, int lane) {
    return {load(rows, lane), load(rows + 1, lane), load(rows + 2, lane)};
}

HWY_INLINE V4 load4(const Row* rows, int lane) {
    return {load(rows, lane), load(rows + 1, lane), load(rows + 2, lane), load(rows + 3, lane)};
}

HWY_INLINE void store(V value, Row* row, int lane) {
    hn::Store(value, Floats(), row->lane + lane);
}

HWY_INLINE void store(const V3& value, Row* rows, int lane) {
    store(value.x, rows, lane);
    store(value.y, rows + 1, lane);
    store(value.z, rows + 2, lane);
}

HWY_INLINE void store(const V4& value, Row* rows, int lane) {
    store(V3{value.x, value.y, value.z}, rows, lane);
    store(value.w, rows + 3, lane);
}

HWY_INLINE V mix(V from, V to, V amount) {
    return hn::MulAdd(to - from, amount, from);
}

HWY_INLINE V3 mix(const V3& from, const V3& to, V amount) {
    return {mix(from.x, to.x, amount), mix(from.y, to.y, amount), mix(from.z, to.z, amount)};
}

HWY_INLINE V4 mix(const V4& from, const V4& to, V amount) {
    return {mix(from.x, to.x, amount), mix(from.y, to.y, amount), mix(from.z, to.z, amount), mix(from.w, to.w, amount)};
}

HWY_INLINE V3 scaled(const V3& a, V factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}

HWY_INLINE V4 scaled(const V4& a, V factor) {
    return {a.x * factor, a.y * factor, a.z * factor, a.w * factor};
}

HWY_INLINE V3 add_scaled(const V3& sum, const V3& a, V factor) {
    return {hn::MulAdd(a.x, factor, sum.x), hn::MulAdd(a.y, factor, sum.y), hn::MulAdd(a.z, factor, sum.z)};
}

HWY_INLINE V4 add_scaled(const V4& sum, const V4& a, V factor) {
    return {hn::MulAdd(a.x, factor, sum.x), hn::MulAdd(a.y, factor, sum.y), hn::MulAdd(a.z, factor, sum.z),
            hn::MulAdd(a.w, factor, sum.w)};
}

HWY_INLINE V dot(const V4& a, const V4& b) {
    return hn::MulAdd(a.x, b.x, a.y * b.y) + hn::MulAdd(a.z, b.z, a.w * b.w);
}

/// Adds `weight` of a rotation, or of its negation if that is nearer to `sum`.
HWY_INLINE V4 add_rotation(const V4& sum, const V4& rotation, V weight) {
    return add_scaled(sum, rotation, hn::CopySignToAbs(weight, dot(sum, rotation)));
}

HWY_INLINE V4 normalised(const V4& a) {
    return scaled(a, all(1.0f) / hn::Sqrt(dot(a, a)));
}

#if HWY_TARGET != HWY_SCALAR
using Shorts = hn::Repartition<std::int16_t, Floats>;

/// Each pair of neighbours times the two halves of `weights`, summed: one instruction on x86.
HWY_INLINE hn::Vec<Ints> weigh_pairs(hn::Vec<Shorts> pairs, std::int32_t weights) {
    auto odd = hn::Zero(Ints());
    const auto even = hn::ReorderWidenMulAccumulate(Ints(), pairs, hn::BitCast(Shorts(), hn::Set(Ints(), weights)),
                                                    hn::Zero(Ints()), odd);
    return hn::RearrangeToOddPlusEven(even, odd);
}
#endif

/// The quaternion product.
HWY_INLINE V4 product(const V4& a, const V4& b) {
    return {hn::MulAdd(a.w, b.x, a.x * b.w) + hn::MulSub(a.y, b.z, a.z * b.y),
            hn::MulAdd(a.w, b.y, a.y * b.w) + hn::MulSub(a.z, b.x, a.x * b.z),
            hn::MulAdd(a.w, b.z, a.z * b.w) + hn::MulSub(a.x, b.y, a.y * b.x),
            hn::MulSub(a.w, b.w, a.x * b.x) - hn::MulAdd(a.y, b.y, a.z * b.z)};
}

/// Does the work of normalising a rotation on its way to a matrix.
HWY_INLINE V matrix_factor(const V4& rotation) {
    return all(2.0f) / dot(rotation, rotation);
}

/// Calls `put` with the index and the values of each row of a rotation's matrix.
template <class Put>
HWY_INLINE void for_each_rotation_row(const V4& q, V factor, const Put& put) {
    const V3 twice = scaled(V3{q.x, q.y, q.z}, factor);
    const V3 real = scaled(twice, q.w);
    const V one_less_xx = hn::NegMulAdd(twice.x, q.x, all(1.0f));
    const V one_less_yy = hn::NegMulAdd(twice.y, q.y, all(1.0f));
    put(0,
        {hn::NegMulAdd(twice.z, q.z, one_less_yy), hn::MulSub(twice.x, q.y, real.z), hn::MulAdd(twice.x, q.z, real.y)});
    put(1,
        {hn::MulAdd(twice.x, q.y, real.z), hn::NegMulAdd(twice.z, q.z, one_less_xx), hn::MulSub(twice.y, q.z, real.x)});
    put(2,
        {hn::MulSub(twice.x, q.z, real.y), hn::MulAdd(twice.y, q.z, real.x), hn::NegMulAdd(twice.y, q.y, one_less_xx)});
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
