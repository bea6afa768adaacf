// Products of one instance's matrices. Highway includes this once for each instruction set.
#if defined(SINEW_POSE_AFFINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_AFFINE_INL_H
#undef SINEW_POSE_AFFINE_INL_H
#else
#define SINEW_POSE_AFFINE_INL_H
#endif

#include "pose/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
/// A matrix in registers.
class Matrix {
public:
    explicit Matrix(const Affine& matrix) : matrix_(matrix) {}

    /// The inner matrix's rows are `stride` floats apart.
    template <int stride>
    [[nodiscard]] Matrix times(const float* inner) const {
        const auto row = [inner](int index) {
            const float* at = inner + index * stride;
            return glm::vec4(at[0], at[1], at[2], at[3]);
        };
        return Matrix(matrix_ * Affine{{row(0), row(1), row(2)}});
    }

    void store(Affine& out) const { out = matrix_; }

private:
    Affine matrix_;
};
#else
constexpr bool has_pairs = HWY_MAX_BYTES >= 32;
using SomeRows = hn::FixedTag<float, has_pairs ? 8 : 4>;

/// As many rows of a product as a vector of `D` holds. The inner matrix's rows are `stride` floats apart.
template <int stride, class D>
HWY_INLINE hn::Vec<D> product_rows(hn::Vec<D> outer, const float* inner) {
    alignas(16) static constexpr std::uint32_t last_lane[4] = {0, 0, 0, ~0u};
    const auto fit = [](hn::Vec<SomeRows> row) HWY_ATTR {
        if constexpr (std::is_same_v<D, SomeRows>) {
            return row;
        } else {
            return hn::LowerHalf(row);
        }
    };
    const auto inner_row = [&](int row) HWY_ATTR { return fit(hn::LoadDup128(SomeRows(), inner + row * stride)); };
    const auto translation_lane = hn::BitCast(SomeRows(), hn::LoadDup128(hn::RebindToUnsigned<SomeRows>(), last_lane));
    hn::Vec<D> sum = hn::And(outer, fit(translation_lane));
    sum = hn::MulAdd(hn::Broadcast<0>(outer), inner_row(0), sum);
    sum = hn::MulAdd(hn::Broadcast<1>(outer), inner_row(1), sum);
    return hn::MulAdd(hn::Broadcast<2>(outer), inner_row(2), sum);
}

/// A matrix in registers: two rows to a vector where vectors are wide enough.
class Matrix {
public:
    HWY_INLINE explicit Matrix(const Affine& matrix) {
        const auto* values = reinterpret_cast<const float*>(&matrix);
        first_ = hn::LoadU(SomeRows(), values);
        if (!has_pairs) second_ = hn::LoadU(Block(), values + 4);
        last_ = hn::LoadU(Block(), values + 8);
    }

    HWY_INLINE Matrix(hn::Vec<Block> first, hn::Vec<Block> second, hn::Vec<Block> last) : last_(last) {
#if HWY_MAX_BYTES >= 32
        first_ = hn::Combine(SomeRows(), second, first);
#else
        first_ = first;
        second_ = second;
#endif
    }

    template <int stride>
    [[nodiscard]] HWY_INLINE Matrix times(const float* inner) const {
        Matrix result = *this;
        result.first_ = product_rows<stride, SomeRows>(first_, inner);
        if (!has_pairs) result.second_ = product_rows<stride, Block>(second_, inner);
        result.last_ = product_rows<stride, Block>(last_, inner);
        return result;
    }

    HWY_INLINE void store(Affine& out) const {
        auto* values = reinterpret_cast<float*>(&out);
        hn::StoreU(first_, SomeRows(), values);
        if (!has_pairs) hn::StoreU(second_, Block(), values + 4);
        hn::StoreU(last_, Block(), values + 8);
    }

private:
    hn::Vec<SomeRows> first_;
    hn::Vec<Block> second_ = hn::Zero(Block());
    hn::Vec<Block> last_;
};
#endif

HWY_INLINE void move_joints(const Matrix& motion, std::span<const int> joints, Affine* model_pose) {
    for (const int joint : joints)
        motion.times<4>(reinterpret_cast<const float*>(model_pose + joint)).store(model_pose[joint]);
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
