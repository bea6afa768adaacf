// Local matrices, the hierarchy and the palette. Highway includes this once for each instruction set.
#if defined(SINEW_POSE_MATRICES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_MATRICES_INL_H
#undef SINEW_POSE_MATRICES_INL_H
#else
#define SINEW_POSE_MATRICES_INL_H
#endif

#include "pose/affine-inl.h"
#include "pose/blend-inl.h"
#include "pose/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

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

inline void stream(std::span<const CacheLine> lines, CacheLine* out) noexcept {
    const auto* from = reinterpret_cast<const float*>(lines.data());
    for (std::size_t at = 0; at < lines.size_bytes() / sizeof(float); at += width)
        hn::Stream(hn::Load(Floats(), from + at), Floats(), reinterpret_cast<float*>(out) + at);
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
