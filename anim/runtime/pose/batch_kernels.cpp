// The hierarchy and the palettes of a batch.
#include "pose/batch.h"
#include "pose/simd_targets.h"

#define SINEW_LANES batch_lanes
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/batch_kernels.cpp"
#include <hwy/foreach_target.h>

#include "pose/batch_matrix-inl.h"
#include "pose/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR
constexpr BatchKernels table;
#else
/// Joints come in fours, and so do palette slots, since four of those fill three cache lines.
constexpr int four = 4;

/// A joint's local transform.
struct Local {
    V rows[rows_per_group];  ///< By `GroupRow`.
    V factor;

    [[nodiscard]] HWY_INLINE V4 rotation() const { return {rows[0], rows[1], rows[2], rows[3]}; }
};

/// Stores each of the four at `place(index)`.
template <class Place>
HWY_INLINE void spread(const V4& vectors, const Place& place) {
    *place(0) = vectors.x;
    *place(1) = vectors.y;
    *place(2) = vectors.z;
    *place(3) = vectors.w;
}

HWY_INLINE void gather_rows(const Batch& batch, std::size_t first_joint, int first_row, int end_row, Local* out) {
    const auto* poses = reinterpret_cast<const float* const*>(batch.poses.data());
    const std::ptrdiff_t offset = first_joint / lanes * rows_per_group * lanes + first_joint % lanes;
#pragma GCC unroll 4
    for (int row = first_row; row < end_row; ++row)
        spread(load_across(poses, offset + row * lanes), [=](int joint) HWY_ATTR { return &out[joint].rows[row]; });
}

HWY_INLINE void gather_locals(const Batch& batch, std::size_t first_joint, bool is_scaled, Local* out) {
    gather_rows(batch, first_joint, rotation_row, translation_row, out);
    // The divisions go on while the other rows are gathered.
#pragma GCC unroll 4
    for (int at = 0; at < four; ++at) out[at].factor = matrix_factor(out[at].rotation());
    gather_rows(batch, first_joint, translation_row, scale_row, out);
    if (is_scaled) gather_rows(batch, first_joint, scale_row, rows_per_group, out);
}

template <bool is_scaled>
HWY_INLINE void place_joint(const Local& joint, BatchMatrix parent, BatchMatrix out) {
    const auto part = [&](int row) HWY_ATTR { return joint.rows[row]; };
    V axes[3][3];
    for_each_rotation_row(joint.rotation(), joint.factor, [&](int row, V3 turn) HWY_ATTR {
        axes[row][0] = is_scaled ? turn.x * part(scale_row) : turn.x;
        axes[row][1] = is_scaled ? turn.y * part(scale_row + 1) : turn.y;
        axes[row][2] = is_scaled ? turn.z * part(scale_row + 2) : turn.z;
    });
    const auto local = [&](int row, int column)
                           HWY_ATTR { return column < 3 ? axes[row][column] : part(translation_row + row); };
#pragma GCC unroll 3
    for (int row = 0; row < 3; ++row) out.set_row(row, product_row(parent.row(row), local));
}

template <bool has_scales>
HWY_INLINE void place_joints(const Batch& batch, std::span<const JointLink> joints) {
    float* const model_poses = batch.model_poses;
    Local locals[four];
    std::ptrdiff_t gathered = -1;
    for (const JointLink& link : joints) {
        const std::ptrdiff_t joint = link.joint;
        const bool is_scaled = has_scales && joint < batch.scaled_groups * lanes;
        const std::ptrdiff_t at = joint & (four - 1);
        if (joint - at != gathered) gather_locals(batch, gathered = joint - at, is_scaled, locals);
        const BatchMatrix parent(model_poses, link.parent);
        const BatchMatrix out(model_poses, joint);
        is_scaled ? place_joint<true>(locals[at], parent, out) : place_joint<false>(locals[at], parent, out);
    }
}

HWY_FLATTEN void hierarchy(const Batch& batch, std::span<const JointLink> joints) noexcept {
    const BatchMatrix identity(batch.model_poses, no_joint);
#pragma GCC unroll 12
    for (int at = 0; at < floats_in_affine; ++at) identity.set(at / 4, at % 4, all(at / 4 == at % 4 ? 1.0f : 0.0f));
    batch.scaled_groups > 0 ? place_joints<true>(batch, joints) : place_joints<false>(batch, joints);
}

/// One row of a slot's matrix. The first vector's blocks have that of members 0, 4, 8 and 12.
HWY_INLINE V4 palette_row(float* model_poses, const SkinSlot& slot, int row) {
    const auto bind = [&](int inner_row, int column)
                          HWY_ATTR { return all(slot.joint_from_bind.rows[inner_row][column]); };
    return transposed(product_row(BatchMatrix(model_poses, slot.joint).row(row), bind));
}

/// Calls `put` with each block's first lane, and a vector of that block of each of `rows`.
template <class D = Floats>
HWY_INLINE void for_each_block(const hn::Vec<D>* rows, const auto& put) {
    const D d;
    if constexpr (width == 4) {
        put(0, rows[0]);
    } else if constexpr (width == 8) {
        put(0, hn::ConcatLowerLower(d, rows[1], rows[0]));
        put(4, hn::ConcatUpperUpper(d, rows[1], rows[0]));
    } else {
        const auto put_two = [&](int lane, hn::Vec<D> even, hn::Vec<D> odd) HWY_ATTR {
            put(lane, hn::OddEvenBlocks(hn::SwapAdjacentBlocks(odd), even));
            put(lane + 4, hn::OddEvenBlocks(odd, hn::SwapAdjacentBlocks(even)));
        };
        put_two(0, hn::ConcatLowerLower(d, rows[2], rows[0]), hn::ConcatLowerLower(d, rows[3], rows[1]));
        put_two(8, hn::ConcatUpperUpper(d, rows[2], rows[0]), hn::ConcatUpperUpper(d, rows[3], rows[1]));
    }
}

/// One of the three cache lines that four slots fill, in every palette.
template <bool streams>
HWY_INLINE void write_line(const Batch& batch, std::span<const SkinSlot> skin, std::size_t first_slot, int line) {
    const int first_row = four * line;
    V rows[four][four];
#pragma GCC unroll 4
    for (int at = 0; at < four; ++at) {
        const SkinSlot& slot = skin[std::min(first_slot + (first_row + at) / 3, skin.size() - 1)];
        spread(palette_row(batch.model_poses, slot, (first_row + at) % 3),
               [&](int member) HWY_ATTR { return &rows[member][at]; });
    }
#pragma GCC unroll 4
    for (int member = 0; member < four; ++member) {
#pragma GCC unroll 4
        for (int at = 0; at < four; at += width / 4) {
            for_each_block(rows[member] + at, [&](int lane, V part) HWY_ATTR {
                float* out =
                    reinterpret_cast<float*>(batch.palettes[member + lane] + first_slot) + 4 * (first_row + at);
                streams ? hn::Stream(part, Floats(), out) : hn::Store(part, Floats(), out);
            });
        }
    }
}

/// The batch is a copy, so that no store can be taken to change it.
template <bool streams>
HWY_INLINE void write_by_line(const Batch batch, std::span<const SkinSlot> skin) {
    // A palette ends at a whole cache line, which for up to three slots is one line for each.
    for (std::size_t first = 0; first < skin.size(); first += four) {
        write_line<streams>(batch, skin, first, 0);
        if (first + 1 < skin.size()) write_line<streams>(batch, skin, first, 1);
        if (first + 2 < skin.size()) write_line<streams>(batch, skin, first, 2);
    }
}

HWY_INLINE void write_by_slot(const Batch& batch, std::span<const SkinSlot> skin) {
    float* const model_poses = batch.model_poses;
    std::array<float*, width> palettes;
    for (int member = 0; member < width; ++member) palettes[member] = reinterpret_cast<float*>(batch.palettes[member]);
    for (std::size_t index = 0; index < skin.size(); ++index) {
        const V4 rows[3] = {palette_row(model_poses, skin[index], 0), palette_row(model_poses, skin[index], 1),
                            palette_row(model_poses, skin[index], 2)};
        const auto put = [&](int member, V V4::*blocks) HWY_ATTR {
#pragma GCC unroll 3
            for (int row = 0; row < 3; ++row)
                store_blocks(rows[row].*blocks, &palettes[member], index * floats_in_affine + 4 * row);
        };
        put(0, &V4::x);
        put(1, &V4::y);
        put(2, &V4::z);
        put(3, &V4::w);
    }
}

HWY_FLATTEN void palettes(const Batch& batch, std::span<const SkinSlot> skin) noexcept {
    if (batch.streams) return write_by_line<true>(batch, skin);
    // Lines are the quicker only where a vector is a whole one.
    sizeof(V) == cache_line ? write_by_line<false>(batch, skin) : write_by_slot(batch, skin);
}

constexpr BatchKernels table{width, hierarchy, palettes};
#endif

const BatchKernels* batch_table() {
    return &table;
}

}  // namespace
}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {
namespace {

using namespace SINEW_LANES;
HWY_EXPORT(batch_table);

}  // namespace

const BatchKernels& batch_kernels() noexcept {
    return *HWY_DYNAMIC_DISPATCH(batch_table)();
}

}  // namespace sinew
#endif
