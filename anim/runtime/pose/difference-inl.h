// Differences of poses, which add and scale like vectors. A rotation's is four times its stereographic projection,
// which is nearly its axis times its angle and needs no trigonometry.
#if defined(SINEW_POSE_DIFFERENCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_DIFFERENCE_INL_H
#undef SINEW_POSE_DIFFERENCE_INL_H
#else
#define SINEW_POSE_DIFFERENCE_INL_H
#endif

#include "pose/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

HWY_INLINE bool is_rotation_row(int row, PoseShape shape) {
    return row < shape.first_channel_row() && row % rows_per_group < translation_row;
}

inline void subtract_poses(const Row* to, const Row* from, float factor, PoseShape shape, Row* out) noexcept {
    for (int lane = 0; lane < lanes; lane += width) {
        for (int row = 0; row < shape.rows(); ++row) {
            if (!is_rotation_row(row, shape)) {
                store((load(to + row, lane) - load(from + row, lane)) * all(factor), out + row, lane);
                continue;
            }
            const V4 start = load4(from + row, lane);
            const V4 turn =
                product(load4(to + row, lane), {hn::Neg(start.x), hn::Neg(start.y), hn::Neg(start.z), start.w});
            const V scale = all(4.0f * factor) / (hn::CopySignToAbs(all(1.0f), turn.w) + turn.w);
            store(V4{turn.x * scale, turn.y * scale, turn.z * scale, all(0.0f)}, out + row, lane);
            row += translation_row - 1;
        }
    }
}

inline void sum_differences(const Row* a, float a_factor, const Row* b, float b_factor, PoseShape shape,
                            Row* out) noexcept {
    for (int row = 0; row < shape.rows(); ++row) {
        for (int lane = 0; lane < lanes; lane += width)
            store(hn::MulAdd(load(a + row, lane), all(a_factor), load(b + row, lane) * all(b_factor)), out + row, lane);
    }
}

inline void apply_difference(Row* pose, const Row* difference, PoseShape shape) noexcept {
    for (int lane = 0; lane < lanes; lane += width) {
        for (int row = 0; row < shape.rows(); ++row) {
            if (!is_rotation_row(row, shape)) {
                store(load(pose + row, lane) + load(difference + row, lane), pose + row, lane);
                continue;
            }
            const V3 half = scaled(load3(difference + row, lane), all(0.5f));
            const V square = hn::MulAdd(half.x, half.x, hn::MulAdd(half.y, half.y, half.z * half.z));
            const V4 turn{half.x, half.y, half.z, hn::NegMulAdd(square, all(0.25f), all(1.0f))};
            store(normalised(product(turn, load4(pose + row, lane))), pose + row, lane);
            row += translation_row - 1;
        }
    }
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
