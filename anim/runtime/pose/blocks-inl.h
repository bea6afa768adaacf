// A vector as blocks of four lanes, which is how floats turn between lanes and memory at least cost.
// Highway includes this once for each instruction set.
#if defined(SINEW_POSE_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_BLOCKS_INL_H
#undef SINEW_POSE_BLOCKS_INL_H
#else
#define SINEW_POSE_BLOCKS_INL_H
#endif

#include "pose/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
using Block = hn::FixedTag<float, 4>;

/// Within each block.
HWY_INLINE V4 transposed(const V4& a) {
    const Floats d;
    const V xz_low = hn::InterleaveLower(d, a.x, a.z);
    const V xz_high = hn::InterleaveUpper(d, a.x, a.z);
    const V yw_low = hn::InterleaveLower(d, a.y, a.w);
    const V yw_high = hn::InterleaveUpper(d, a.y, a.w);
    return {hn::InterleaveLower(d, xz_low, yw_low), hn::InterleaveUpper(d, xz_low, yw_low),
            hn::InterleaveLower(d, xz_high, yw_high), hn::InterleaveUpper(d, xz_high, yw_high)};
}

/// The block that starts at `lane` comes from `places[lane] + offset`.
template <class D = Floats>
HWY_INLINE hn::Vec<D> load_blocks(const float* const* places, std::ptrdiff_t offset) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        return hn::LoadU(D(), *places + offset);
    } else {
        using Half = hn::Half<D>;
        return hn::Combine(D(), load_blocks<Half>(places + hn::MaxLanes(Half()), offset),
                           load_blocks<Half>(places, offset));
    }
}

template <class D = Floats>
HWY_INLINE void store_blocks(hn::Vec<D> blocks, float* const* places, std::ptrdiff_t offset) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        hn::StoreU(blocks, D(), *places + offset);
    } else {
        using Half = hn::Half<D>;
        store_blocks<Half>(hn::LowerHalf(blocks), places, offset);
        store_blocks<Half>(hn::UpperHalf(Half(), blocks), places + hn::MaxLanes(Half()), offset);
    }
}

/// Four floats for each lane, from `places[lane] + offset`.
HWY_INLINE V4 load_across(const float* const* places, std::ptrdiff_t offset) {
    return transposed({load_blocks(places, offset), load_blocks(places + 1, offset), load_blocks(places + 2, offset),
                       load_blocks(places + 3, offset)});
}

HWY_INLINE void store_across(const V4& values, float* const* places, std::ptrdiff_t offset) {
    const V4 blocks = transposed(values);
    store_blocks(blocks.x, places, offset);
    store_blocks(blocks.y, places + 1, offset);
    store_blocks(blocks.z, places + 2, offset);
    store_blocks(blocks.w, places + 3, offset);
}
#endif

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
