// Between a struct of floats for each lane, and one struct of `Real`s with the same fields.
// Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H
#undef SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H
#else
#define SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H
#endif

#include "modifiers/lanes/real-inl.h"
#include "pose/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

template <class Wide, class Narrow>
HWY_INLINE auto* floats_of(Narrow& value) {
    static_assert(sizeof(Narrow) == reals_in<Wide> * sizeof(float));
    return reinterpret_cast<std::conditional_t<std::is_const_v<Narrow>, const float, float>*>(&value);
}

template <class Wide, class Narrow>
HWY_INLINE Wide broadcast(const Narrow& value) {
    Wide result;
#pragma GCC unroll 24
    for (int at = 0; at < reals_in<Wide>; ++at) reinterpret_cast<Real*>(&result)[at] = floats_of<Wide>(value)[at];
    return result;
}

/// Writes the first lane.
template <class Wide, class Narrow>
HWY_INLINE void store_first(const Wide& value, Narrow& out) {
#pragma GCC unroll 24
    for (int at = 0; at < reals_in<Wide>; ++at)
        floats_of<Wide>(out)[at] = hn::GetLane(reinterpret_cast<const Real*>(&value)[at].v);
}

#if HWY_TARGET == HWY_SCALAR
template <class Wide>
HWY_INLINE Wide gather(const auto& find) {
    return broadcast<Wide>(find(0));
}

HWY_INLINE void scatter(const auto& value, const auto& find) {
    store_first(value, find(0));
}
#else
/// Fields go four at a time, and the last four may overlap those before.
template <class Wide>
constexpr int block_start(int block) {
    static_assert(reals_in<Wide> >= 4);
    return std::min(4 * block, reals_in<Wide> - 4);
}

/// From `find(lane)`.
template <class Wide>
HWY_INLINE Wide gather(const auto& find) {
    const float* from[width];
#pragma GCC unroll 16
    for (int lane = 0; lane < width; ++lane) from[lane] = floats_of<Wide>(find(lane));
    Wide result;
#pragma GCC unroll 6
    for (int block = 0; 4 * block < reals_in<Wide>; ++block) {
        const V4 fields = load_across(from, block_start<Wide>(block));
        Real* out = reinterpret_cast<Real*>(&result) + block_start<Wide>(block);
        out[0] = fields.x;
        out[1] = fields.y;
        out[2] = fields.z;
        out[3] = fields.w;
    }
    return result;
}

/// Writes each lane to `find(lane)`.
template <class Wide>
HWY_INLINE void scatter(const Wide& value, const auto& find) {
    float* to[width];
#pragma GCC unroll 16
    for (int lane = 0; lane < width; ++lane) to[lane] = floats_of<Wide>(find(lane));
#pragma GCC unroll 6
    for (int block = 0; 4 * block < reals_in<Wide>; ++block) {
        const Real* in = reinterpret_cast<const Real*>(&value) + block_start<Wide>(block);
        store_across({in[0].v, in[1].v, in[2].v, in[3].v}, to, block_start<Wide>(block));
    }
}
#endif

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
