// The matrices of a batch, with an instance in each lane, whose products are nothing but multiply-adds.
// Highway includes this once for each instruction set.
#if defined(SINEW_POSE_BATCH_MATRIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_BATCH_MATRIX_INL_H
#undef SINEW_POSE_BATCH_MATRIX_INL_H
#else
#define SINEW_POSE_BATCH_MATRIX_INL_H
#endif

#include "pose/batch.h"
#include "pose/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

/// One row of a product, summed in the order of `product_rows` so that both round alike.
template <class Inner>
HWY_INLINE V4 product_row(const V4& outer, const Inner& inner) {
    const auto column = [&](int at, V first) HWY_ATTR {
        return hn::MulAdd(outer.z, inner(2, at), hn::MulAdd(outer.y, inner(1, at), first));
    };
    return {column(0, outer.x * inner(0, 0)), column(1, outer.x * inner(0, 1)), column(2, outer.x * inner(0, 2)),
            column(3, hn::MulAdd(outer.x, inner(0, 3), outer.w))};
}

/// A joint's matrix in a batch's model poses: a vector for each of its numbers.
class BatchMatrix {
public:
    HWY_INLINE BatchMatrix(float* model_poses, std::ptrdiff_t joint)
        : numbers_(model_poses + joint * (floats_in_affine * width)) {}

    [[nodiscard]] HWY_INLINE V at(int row, int column) const {
        return hn::Load(Floats(), numbers_ + (4 * row + column) * width);
    }
    [[nodiscard]] HWY_INLINE V4 row(int row) const { return {at(row, 0), at(row, 1), at(row, 2), at(row, 3)}; }

    HWY_INLINE void set(int row, int column, V values) const {
        hn::Store(values, Floats(), numbers_ + (4 * row + column) * width);
    }
    HWY_INLINE void set_row(int row, const V4& values) const {
        set(row, 0, values.x);
        set(row, 1, values.y);
        set(row, 2, values.z);
        set(row, 3, values.w);
    }

private:
    float* numbers_;
};

/// Multiplies each of `joints` by `motion`, from the left.
HWY_INLINE void move_batch(const std::array<V4, 3>& motion, std::span<const int> joints, float* model_poses) {
    for (const int joint : joints) {
        const BatchMatrix matrix(model_poses, joint);
#pragma GCC unroll 4
        for (int column = 0; column < 4; ++column) {
            const V3 old{matrix.at(0, column), matrix.at(1, column), matrix.at(2, column)};
#pragma GCC unroll 3
            for (int row = 0; row < 3; ++row) {
                const V4& outer = motion[row];
                const V first = column < 3 ? outer.x * old.x : hn::MulAdd(outer.x, old.x, outer.w);
                matrix.set(row, column, hn::MulAdd(outer.z, old.z, hn::MulAdd(outer.y, old.y, first)));
            }
        }
    }
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
