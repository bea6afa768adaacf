// Local matrices, the hierarchy and the palette. Highway includes this once for each instruction set.
#if defined(SINEW_POSE_MATRICES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_MATRICES_INL_H
#undef SINEW_POSE_MATRICES_INL_H
#else
#define SINEW_POSE_MATRICES_INL_H
#endif

#include "pose/blend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

/// Turns one matrix row from a vector for each column into four floats for each joint.
HWY_INLINE void store_transposed(const V3& axes, V translation, Row* rows, int lane) {
#if HWY_TARGET == HWY_SCALAR
    float* out = rows[lane % 4].lane + lane / 4 * 4;
    out[0] = hn::GetLane(axes.x);
    out[1] = hn::GetLane(axes.y);
    out[2] = hn::GetLane(axes.z);
    out[3] = hn::GetLane(translation);
#else
    const Floats d;
    const V xz_low = hn::InterleaveLower(d, axes.x, axes.z);
    const V xz_high = hn::InterleaveUpper(d, axes.x, axes.z);
    const V yt_low = hn::InterleaveLower(d, axes.y, translation);
    const V yt_high = hn::InterleaveUpper(d, axes.y, translation);
    store(V4{hn::InterleaveLower(d, xz_low, yt_low), hn::InterleaveUpper(d, xz_low, yt_low),
             hn::InterleaveLower(d, xz_high, yt_high), hn::InterleaveUpper(d, xz_high, yt_high)},
          rows, lane);
#endif
}

struct MatrixSink {
    Row* matrices;

    HWY_INLINE void operator()(int group, int lane, const V4& q, const V3& translation, const V3* scale) const {
        // Dividing by the squared length here does the work of normalising.
        const V3 twice = scaled(V3{q.x, q.y, q.z}, all(2.0f) / dot(q, q));
        const V3 real = scaled(twice, q.w);
        const V one_less_xx = hn::NegMulAdd(twice.x, q.x, all(1.0f));
        const V one_less_yy = hn::NegMulAdd(twice.y, q.y, all(1.0f));
        const auto put = [&](int row, const V3& axes, V offset) HWY_ATTR {
            const V3 sized = scale ? V3{axes.x * scale->x, axes.y * scale->y, axes.z * scale->z} : axes;
            store_transposed(sized, offset, matrices + group * matrix_rows_per_group + row * 4, lane);
        };
        put(0,
            {hn::NegMulAdd(twice.z, q.z, one_less_yy), hn::MulSub(twice.x, q.y, real.z),
             hn::MulAdd(twice.x, q.z, real.y)},
            translation.x);
        put(1,
            {hn::MulAdd(twice.x, q.y, real.z), hn::NegMulAdd(twice.z, q.z, one_less_xx),
             hn::MulSub(twice.y, q.z, real.x)},
            translation.y);
        put(2,
            {hn::MulSub(twice.x, q.z, real.y), hn::MulAdd(twice.y, q.z, real.x),
             hn::NegMulAdd(twice.y, q.y, one_less_xx)},
            translation.z);
    }
};

HWY_FLATTEN inline void blend_to_matrices(std::span<const BlendSource> sources, PoseShape shape, Row* out_matrices,
                                          Row* out_channels) noexcept {
    average(sources, shape, MatrixSink{out_matrices}, out_channels);
}

#if HWY_TARGET != HWY_SCALAR
/// As many rows of a product as `d` holds, given the inner matrix's rows in each 128-bit block.
template <class D, class Vector>
HWY_INLINE Vector product_rows(D d, const float* outer, Vector inner0, Vector inner1, Vector inner2) {
    alignas(16) static constexpr std::uint32_t last_lane[4] = {0, 0, 0, ~0u};
    const Vector rows = hn::LoadU(d, outer);
    Vector sum = hn::And(rows, hn::BitCast(d, hn::LoadDup128(hn::RebindToUnsigned<D>(), last_lane)));
    sum = hn::MulAdd(hn::Broadcast<0>(rows), inner0, sum);
    sum = hn::MulAdd(hn::Broadcast<1>(rows), inner1, sum);
    return hn::MulAdd(hn::Broadcast<2>(rows), inner2, sum);
}
#endif

/// The inner matrix's rows are `stride` floats apart.
template <int stride>
HWY_INLINE void multiply(const Affine& outer_matrix, const float* inner, Affine& out_matrix) {
    const auto* outer = reinterpret_cast<const float*>(&outer_matrix);
    auto* out = reinterpret_cast<float*>(&out_matrix);
#if HWY_TARGET == HWY_SCALAR
    for (int row = 0; row < 12; row += 4) {
        for (int column = 0; column < 4; ++column) {
            out[row + column] = outer[row] * inner[column] + outer[row + 1] * inner[stride + column] +
                                outer[row + 2] * inner[2 * stride + column] + (column == 3 ? outer[row + 3] : 0.0f);
        }
    }
#else
    const Floats d;
    const V a = hn::LoadDup128(d, inner);
    const V b = hn::LoadDup128(d, inner + stride);
    const V c = hn::LoadDup128(d, inner + 2 * stride);
    hn::StoreU(product_rows(d, outer, a, b, c), d, out);
#if HWY_MAX_BYTES >= 32
    const hn::Half<Floats> half;
    hn::StoreU(product_rows(half, outer + 8, hn::LowerHalf(a), hn::LowerHalf(b), hn::LowerHalf(c)), half, out + 8);
#else
    hn::StoreU(product_rows(d, outer + 4, a, b, c), d, out + 4);
    hn::StoreU(product_rows(d, outer + 8, a, b, c), d, out + 8);
#endif
#endif
}

inline void hierarchy(const Row* matrices, std::span<const int> parents, Affine* model_pose) noexcept {
    const std::size_t joints = parents.size();
    for (std::size_t first = 0; first < joints; first += lanes, matrices += matrix_rows_per_group) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            if (first + lane == joints) return;
            multiply<4 * lanes>(model_pose[parents[first + lane]], matrices[lane % 4].lane + lane / 4 * 4,
                                model_pose[first + lane]);
        }
    }
}

inline void palette(const Affine* model_pose, std::span<const SkinSlot> skin, Affine* out_palette) noexcept {
    for (const SkinSlot& slot : skin) {
        multiply<4>(model_pose[slot.joint], reinterpret_cast<const float*>(&slot.joint_from_bind), *out_palette++);
    }
}

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
