// The hierarchy and the palette for a batch: several instances of one character, one in each lane. A matrix product
// is then nothing but multiply-adds. Highway includes this once for each instruction set, so the guard toggles.
#if defined(SINEW_POSE_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_POSE_BATCH_INL_H
#undef SINEW_POSE_BATCH_INL_H
#else
#define SINEW_POSE_BATCH_INL_H
#endif

#include "pose/matrices-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

/// One row of a product, summed in the order of `product_rows` so that both round alike.
template <class Inner>
HWY_INLINE V4 product_row(const V4& outer, const Inner& inner) {
    const auto column = [&](int at, V first) HWY_ATTR {
        return hn::MulAdd(outer.z, inner(2, at), hn::MulAdd(outer.y, inner(1, at), first));
    };
    return {column(0, outer.x * inner(0, 0)), column(1, outer.x * inner(0, 1)), column(2, outer.x * inner(0, 2)),
            column(3, hn::MulAdd(outer.x, inner(0, 3), outer.w))};
}

/// Multiplies each of `joints` by `motion`, from the left.
HWY_INLINE void move_batch(const std::array<V4, 3>& motion, std::span<const int> joints, Row* model_rows, int lane) {
    for (const std::ptrdiff_t joint : joints) {
        Row* rows = model_rows + joint * batch_matrix_rows;
#pragma GCC unroll 4
        for (int column = 0; column < 4; ++column) {
            const V3 old{load(rows + column, lane), load(rows + 4 + column, lane), load(rows + 8 + column, lane)};
#pragma GCC unroll 3
            for (int row = 0; row < 3; ++row) {
                const V4& outer = motion[row];
                const V first = column < 3 ? outer.x * old.x : hn::MulAdd(outer.x, old.x, outer.w);
                store(hn::MulAdd(outer.z, old.z, hn::MulAdd(outer.y, old.y, first)), rows + 4 * row + column, lane);
            }
        }
    }
}

#if HWY_TARGET == HWY_SCALAR
constexpr std::nullptr_t batch_hierarchy = nullptr;
constexpr std::nullptr_t batch_palettes = nullptr;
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

/// Four floats from each member's pose, as four vectors with a member in each lane.
HWY_INLINE V4 load_across(const std::array<const float*, width>& poses, int row) {
    const auto members = [&](int member) HWY_ATTR {
        const hn::FixedTag<float, four> block;
        const auto low = hn::Load(block, poses[member] + row * lanes);
#if HWY_MAX_BYTES >= 32
        return hn::Combine(Floats(), hn::Load(block, poses[member + four] + row * lanes), low);
#else
        return low;
#endif
    };
    return transposed({members(0), members(1), members(2), members(3)});
}

HWY_INLINE void gather_locals(Row* const* poses, std::size_t first_joint, bool is_scaled, Local* out) {
    std::array<const float*, width> firsts;
#pragma GCC unroll 8
    for (int member = 0; member < width; ++member)
        firsts[member] = poses[member][first_joint / lanes * rows_per_group].lane + first_joint % lanes;
    const auto gather = [&](int row) HWY_ATTR {
        spread(load_across(firsts, row), [=](int joint) HWY_ATTR { return &out[joint].rows[row]; });
    };
#pragma GCC unroll 4
    for (int row = rotation_row; row < translation_row; ++row) gather(row);
        // The divisions go on while the other rows are gathered.
#pragma GCC unroll 4
    for (int at = 0; at < four; ++at) out[at].factor = matrix_factor(out[at].rotation());
#pragma GCC unroll 3
    for (int row = translation_row; row < scale_row; ++row) gather(row);
    for (int row = scale_row; is_scaled && row < rows_per_group; ++row) gather(row);
}

template <bool is_scaled>
HWY_INLINE void place_joint(const Local& joint, const Row* parent, Row* out, int lane) {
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
    for (int row = 0; row < batch_matrix_rows; row += 4)
        store(product_row(load4(parent + row, lane), local), out + row, lane);
}

template <bool has_scales>
HWY_INLINE void place_joints(const Batch& batch, int first_member, std::span<const JointLink> joints) {
    Row* const model_rows = batch.model_rows;
    Local locals[four];
    std::ptrdiff_t gathered = -1;
    for (const JointLink& link : joints) {
        const std::ptrdiff_t joint = link.joint;
        const bool is_scaled = has_scales && joint < batch.scaled_groups * lanes;
        const std::ptrdiff_t at = joint & (four - 1);
        if (joint - at != gathered) {
            gathered = joint - at;
            gather_locals(&batch.poses[first_member], gathered, is_scaled, locals);
        }
        const Row* from = model_rows + std::ptrdiff_t{link.parent} * batch_matrix_rows;
        Row* out = model_rows + joint * batch_matrix_rows;
        is_scaled ? place_joint<true>(locals[at], from, out, first_member)
                  : place_joint<false>(locals[at], from, out, first_member);
    }
}

/// One row of a slot's matrix: the first vector has that of member 0, and then of the member four further on.
HWY_INLINE V4 palette_row(const Row* model_rows, int first_member, const SkinSlot& slot, int row) {
    const auto bind = [&](int inner_row, int column)
                          HWY_ATTR { return all(slot.joint_from_bind.rows[inner_row][column]); };
    return transposed(
        product_row(load4(model_rows + std::ptrdiff_t{slot.joint} * batch_matrix_rows + 4 * row, first_member), bind));
}

HWY_INLINE void store_palettes(const Batch& batch, int first_member, std::span<const SkinSlot> skin) {
    const Row* model_rows = batch.model_rows;
    std::array<Affine*, width> palettes;
    std::copy_n(batch.palettes.begin() + first_member, width, palettes.begin());
    for (std::size_t index = 0; index < skin.size(); ++index) {
        const V4 rows[3] = {palette_row(model_rows, first_member, skin[index], 0),
                            palette_row(model_rows, first_member, skin[index], 1),
                            palette_row(model_rows, first_member, skin[index], 2)};
        const auto put = [&](int member, V V4::*block) HWY_ATTR {
            const hn::FixedTag<float, four> one_row;
            auto* out = reinterpret_cast<float*>(palettes[member] + index);
#if HWY_MAX_BYTES >= 32
            auto* further = reinterpret_cast<float*>(palettes[member + four] + index);
#pragma GCC unroll 3
            for (int row = 0; row < 3; ++row) hn::Store(hn::LowerHalf(rows[row].*block), one_row, out + 4 * row);
#pragma GCC unroll 3
            for (int row = 0; row < 3; ++row)
                hn::Store(hn::UpperHalf(one_row, rows[row].*block), one_row, further + 4 * row);
#else
            for (int row = 0; row < 3; ++row) hn::Store(rows[row].*block, one_row, out + 4 * row);
#endif
        };
        put(0, &V4::x);
        put(1, &V4::y);
        put(2, &V4::z);
        put(3, &V4::w);
    }
}

/// `blocks[row][member]` are as `palette_row` gives them.
HWY_INLINE void stream_rows(const V (*blocks)[four], int rows, Affine* const* palettes, std::size_t first_slot) {
    for (int member = 0; member < four; ++member) {
        auto* out = reinterpret_cast<float*>(palettes[member] + first_slot);
#if HWY_MAX_BYTES >= 32
#pragma GCC unroll 6
        for (int row = 0; row < rows; row += 2)
            hn::Stream(hn::ConcatLowerLower(Floats(), blocks[row + 1][member], blocks[row][member]), Floats(),
                       out + row * 4);
        out = reinterpret_cast<float*>(palettes[member + four] + first_slot);
#pragma GCC unroll 6
        for (int row = 0; row < rows; row += 2)
            hn::Stream(hn::ConcatUpperUpper(Floats(), blocks[row + 1][member], blocks[row][member]), Floats(),
                       out + row * 4);
#else
        for (int row = 0; row < rows; ++row) hn::Stream(blocks[row][member], Floats(), out + row * 4);
#endif
    }
}

/// Past the caches, which needs whole lines to be written together.
HWY_INLINE void stream_palettes(const Batch& batch, int first_member, std::span<const SkinSlot> skin) {
    V blocks[3 * four][four];
    for (std::size_t first = 0; first < skin.size(); first += four) {
        for (std::size_t index = 0; index < four; ++index) {
            const SkinSlot& slot = skin[std::min(first + index, skin.size() - 1)];
#pragma GCC unroll 3
            for (int row = 0; row < 3; ++row) {
                spread(palette_row(batch.model_rows, first_member, slot, row),
                       [&](int member) HWY_ATTR { return &blocks[3 * index + row][member]; });
            }
        }
        Affine* const* palettes = batch.palettes.data() + first_member;
        // A palette ends at a whole cache line, which for up to three slots is one line for each.
        const std::size_t left = skin.size() - first;
        left < 3 ? stream_rows(blocks, 4 * static_cast<int>(left), palettes, first)
                 : stream_rows(blocks, 3 * four, palettes, first);
    }
}

HWY_FLATTEN inline void batch_hierarchy(const Batch& batch, std::span<const JointLink> joints) noexcept {
    for (int first = 0; first < lanes; first += width)
        batch.scaled_groups > 0 ? place_joints<true>(batch, first, joints) : place_joints<false>(batch, first, joints);
}

HWY_FLATTEN inline void batch_palettes(const Batch& batch, std::span<const SkinSlot> skin) noexcept {
    for (int first = 0; first < lanes; first += width)
        batch.streams ? stream_palettes(batch, first, skin) : store_palettes(batch, first, skin);
}
#endif

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
