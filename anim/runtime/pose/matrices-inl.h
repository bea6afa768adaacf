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

#if HWY_TARGET != HWY_SCALAR
/// Within each block of four lanes.
HWY_INLINE V4 transposed(const V4& a) {
    const Floats d;
    const V xz_low = hn::InterleaveLower(d, a.x, a.z);
    const V xz_high = hn::InterleaveUpper(d, a.x, a.z);
    const V yw_low = hn::InterleaveLower(d, a.y, a.w);
    const V yw_high = hn::InterleaveUpper(d, a.y, a.w);
    return {hn::InterleaveLower(d, xz_low, yw_low), hn::InterleaveUpper(d, xz_low, yw_low),
            hn::InterleaveLower(d, xz_high, yw_high), hn::InterleaveUpper(d, xz_high, yw_high)};
}
#endif

/// Turns one matrix row from a vector for each column into four floats for each joint.
HWY_INLINE void store_transposed(const V3& axes, V translation, Row* rows, int lane) {
#if HWY_TARGET == HWY_SCALAR
    float* out = rows[lane % 4].lane + lane / 4 * 4;
    out[0] = hn::GetLane(axes.x);
    out[1] = hn::GetLane(axes.y);
    out[2] = hn::GetLane(axes.z);
    out[3] = hn::GetLane(translation);
#else
    store(transposed({axes.x, axes.y, axes.z, translation}), rows, lane);
#endif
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

/// One group's local matrices.
template <bool is_scaled>
HWY_INLINE void store_matrices(const Row* group, V factor, Row* out, int lane) {
    for_each_rotation_row(load4(group + rotation_row, lane), factor, [&](int row, V3 axes) HWY_ATTR {
        if (is_scaled) {
            const V3 scale = load3(group + scale_row, lane);
            axes = {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z};
        }
        store_transposed(axes, load(group + translation_row + row, lane), out + row * 4, lane);
    });
}

HWY_FLATTEN inline void blend_to_matrices(std::span<const BlendSource> sources, PoseShape shape, Row* scratch_pose,
                                          Row* out_matrices, Row* out_channels) noexcept {
    const int scaled = average(sources, shape, scratch_pose);
    const int groups = shape.groups();
    for (int lane = 0; lane < lanes; lane += width) {
        const auto factor_of = [=](int group) HWY_ATTR {
            return matrix_factor(load4(scratch_pose + group * rows_per_group + rotation_row, lane));
        };
        // Each division is started a group early, so that nothing waits for it.
        V next = groups > 0 ? factor_of(0) : all(0.0f);
        for (int group = 0; group < groups; ++group) {
            const V factor = next;
            next = factor_of(std::min(group + 1, groups - 1));
            const Row* rows = scratch_pose + group * rows_per_group;
            Row* out = out_matrices + group * matrix_rows_per_group;
            group < scaled ? store_matrices<true>(rows, factor, out, lane)
                           : store_matrices<false>(rows, factor, out, lane);
        }
    }
    copy_channels(scratch_pose, shape, out_channels);
}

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
/// As many rows of a product as a vector of `D` holds. The inner matrix's rows are `stride` floats apart.
template <int stride, class D>
HWY_INLINE hn::Vec<D> product_rows(hn::Vec<D> outer, const float* inner) {
    alignas(16) static constexpr std::uint32_t last_lane[4] = {0, 0, 0, ~0u};
    const auto inner_row = [&](int row) HWY_ATTR { return hn::LoadDup128(Floats(), inner + row * stride); };
    const auto fit = [](V row) HWY_ATTR {
        if constexpr (std::is_same_v<hn::Vec<D>, V>) {
            return row;
        } else {
            return hn::LowerHalf(row);
        }
    };
    const V translation_lane = hn::BitCast(Floats(), hn::LoadDup128(hn::RebindToUnsigned<Floats>(), last_lane));
    hn::Vec<D> sum = hn::And(outer, fit(translation_lane));
    sum = hn::MulAdd(hn::Broadcast<0>(outer), fit(inner_row(0)), sum);
    sum = hn::MulAdd(hn::Broadcast<1>(outer), fit(inner_row(1)), sum);
    return hn::MulAdd(hn::Broadcast<2>(outer), fit(inner_row(2)), sum);
}

/// A matrix in registers: two rows to a vector where vectors are wide enough.
class Matrix {
public:
    HWY_INLINE explicit Matrix(const Affine& matrix) {
        const auto* values = reinterpret_cast<const float*>(&matrix);
        first_ = hn::LoadU(Floats(), values);
        if (width == 4) second_ = hn::LoadU(OneRow(), values + 4);
        last_ = hn::LoadU(OneRow(), values + 8);
    }

    /// Each vector has its row in every block of four lanes.
    HWY_INLINE Matrix(V first, V second, V last) {
#if HWY_MAX_BYTES >= 32
        first_ = hn::ConcatUpperLower(Floats(), second, first);
        last_ = hn::LowerHalf(last);
#else
        first_ = first;
        second_ = second;
        last_ = last;
#endif
    }

    template <int stride>
    [[nodiscard]] HWY_INLINE Matrix times(const float* inner) const {
        Matrix result = *this;
        result.first_ = product_rows<stride, Floats>(first_, inner);
        if (width == 4) result.second_ = product_rows<stride, OneRow>(second_, inner);
        result.last_ = product_rows<stride, OneRow>(last_, inner);
        return result;
    }

    HWY_INLINE void store(Affine& out) const {
        auto* values = reinterpret_cast<float*>(&out);
        hn::StoreU(first_, Floats(), values);
        if (width == 4) hn::StoreU(second_, OneRow(), values + 4);
        hn::StoreU(last_, OneRow(), values + 8);
    }

private:
    using OneRow = hn::FixedTag<float, 4>;

    V first_;
    hn::Vec<OneRow> second_ = hn::Zero(OneRow());
    hn::Vec<OneRow> last_;
};
#endif

HWY_INLINE Matrix skinned(const Matrix& model_from_joint, const Affine& joint_from_bind) {
    return model_from_joint.times<4>(reinterpret_cast<const float*>(&joint_from_bind));
}

constexpr int local_stride = 4 * lanes;  // Floats between the rows of a local matrix.

HWY_FLATTEN inline void hierarchy(const Row* matrices, std::span<const JointLink> joints, Affine* model_pose) noexcept {
    const auto* locals = reinterpret_cast<const float*>(matrices);
    for (const auto& [joint, parent, local] : joints)
        Matrix(model_pose[parent]).times<local_stride>(locals + local).store(model_pose[joint]);
}

inline void palette(const Affine* model_pose, std::span<const SkinSlot> skin, Affine* out_palette) noexcept {
    for (const SkinSlot& slot : skin)
        skinned(Matrix(model_pose[slot.joint]), slot.joint_from_bind).store(*out_palette++);
}

HWY_INLINE void move_joints(const Matrix& motion, std::span<const int> joints, Affine* model_pose) {
    for (const int joint : joints)
        motion.times<4>(reinterpret_cast<const float*>(model_pose + joint)).store(model_pose[joint]);
}

inline void move(const Affine& motion, std::span<const int> joints, Affine* model_pose) noexcept {
    move_joints(Matrix(motion), joints, model_pose);
}

HWY_FLATTEN inline void hierarchy_and_palette(const Row* matrices, const SkinnedJoints& rig, Affine* model_pose,
                                              Affine* out_palette) noexcept {
    const auto at = [](Affine* first, std::ptrdiff_t bytes) -> Affine& {
        return *reinterpret_cast<Affine*>(reinterpret_cast<std::byte*>(first) + bytes);
    };
    const auto* locals = reinterpret_cast<const float*>(matrices);
    for (const SkinnedJoints::Joint& joint : rig.joints) {
        const Matrix model = Matrix(at(model_pose, joint.parent_offset)).times<local_stride>(locals + joint.local);
        model.store(at(model_pose, joint.offset));
        if (joint.slot_offset >= 0) skinned(model, joint.joint_from_bind).store(at(out_palette, joint.slot_offset));
    }
    for (const auto& [index, slot] : rig.other_slots)
        skinned(Matrix(model_pose[slot.joint]), slot.joint_from_bind).store(out_palette[index]);
}

inline void stream(std::span<const Row> rows, Row* out) noexcept {
    for (const Row& row : rows) {
        for (int lane = 0; lane < lanes; lane += width) hn::Stream(load(&row, lane), Floats(), out->lane + lane);
        ++out;
    }
}

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
