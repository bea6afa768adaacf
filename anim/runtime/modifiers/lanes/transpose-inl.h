// Between a struct of floats for each lane, and one struct of `Real`s with the same fields.
// Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H
#undef SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H
#else
#define SINEW_MODIFIERS_LANES_TRANSPOSE_INL_H
#endif

#include "modifiers/lanes/real-inl.h"
#include "pose/matrices-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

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

template <class Wide>
HWY_INLINE Wide load_rows(const Row* rows, int first_lane) {
    Wide result;
#pragma GCC unroll 24
    for (int at = 0; at < reals_in<Wide>; ++at) reinterpret_cast<Real*>(&result)[at] = load(rows + at, first_lane);
    return result;
}

#if HWY_TARGET == HWY_SCALAR
template <class Wide, int count, class Find>
HWY_INLINE Wide gather(const Find& find) {
    return broadcast<Wide>(find(0));
}

template <int count, class Wide, class Find>
HWY_INLINE void scatter(const Wide& value, const Find& find) {
    float* out = floats_of<Wide>(find(0));
    for (int at = 0; at < reals_in<Wide>; ++at) out[at] = hn::GetLane(reinterpret_cast<const Real*>(&value)[at].v);
}
#else
using Block = hn::FixedTag<float, 4>;

/// Fields go four at a time, and the last four may overlap those before.
template <class Wide>
constexpr int block_start(int block) {
    static_assert(reals_in<Wide> >= 4);
    return std::min(4 * block, reals_in<Wide> - 4);
}

/// From `find(lane)` for `count` lanes, which is four or all. Further lanes repeat those.
template <class Wide, int count, class Find>
HWY_INLINE Wide gather(const Find& find) {
    const float* from[count];
#pragma GCC unroll 8
    for (int lane = 0; lane < count; ++lane) from[lane] = floats_of<Wide>(find(lane));
    Wide result;
#pragma GCC unroll 6
    for (int block = 0; 4 * block < reals_in<Wide>; ++block) {
        const int first = block_start<Wide>(block);
        const auto row = [&](int lane) HWY_ATTR {
#if HWY_MAX_BYTES >= 32
            if constexpr (count > 4) {
                return hn::Combine(Floats(), hn::LoadU(Block(), from[lane + 4] + first),
                                   hn::LoadU(Block(), from[lane] + first));
            }
#endif
            return hn::LoadDup128(Floats(), from[lane] + first);
        };
        const V4 fields = transposed({row(0), row(1), row(2), row(3)});
        Real* out = reinterpret_cast<Real*>(&result) + first;
        out[0] = fields.x;
        out[1] = fields.y;
        out[2] = fields.z;
        out[3] = fields.w;
    }
    return result;
}

/// Writes each of the first `count` lanes to `find(lane)`.
template <int count, class Wide, class Find>
HWY_INLINE void scatter(const Wide& value, const Find& find) {
    float* to[count];
#pragma GCC unroll 8
    for (int lane = 0; lane < count; ++lane) to[lane] = floats_of<Wide>(find(lane));
#pragma GCC unroll 6
    for (int block = 0; 4 * block < reals_in<Wide>; ++block) {
        const int first = block_start<Wide>(block);
        const Real* in = reinterpret_cast<const Real*>(&value) + first;
        const V4 fields = transposed({in[0].v, in[1].v, in[2].v, in[3].v});
        const V rows[4] = {fields.x, fields.y, fields.z, fields.w};
#pragma GCC unroll 8
        for (int lane = 0; lane < count; ++lane) {
#if HWY_MAX_BYTES >= 32
            const auto row = lane < 4 ? hn::LowerHalf(rows[lane % 4]) : hn::UpperHalf(Block(), rows[lane % 4]);
#else
            const V row = rows[lane];
#endif
            hn::StoreU(row, Block(), to[lane] + first);
        }
    }
}
#endif

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
