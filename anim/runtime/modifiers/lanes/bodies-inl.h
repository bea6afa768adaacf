// How bodies are laid out in lanes. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_BODIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_BODIES_INL_H
#undef SINEW_MODIFIERS_LANES_BODIES_INL_H
#else
#define SINEW_MODIFIERS_LANES_BODIES_INL_H
#endif

#include "modifiers/foot.h"
#include "modifiers/lane_modifier.h"
#include "modifiers/lanes/maths-inl.h"
#include "modifiers/lanes/transpose-inl.h"
#include "pose/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

/// In the present model space.
HWY_INLINE Vec2 travel_of(const BodyStep<Real>& step) {
    return FloorTurn(step.heading).undo(on_floor(step.moved));
}

HWY_INLINE V4 vectors_of(const Frame::Line& line) {
    return {line.axes.x.v, line.axes.y.v, line.axes.z.v, line.shift.v};
}

/// Every block of four lanes must be alike.
template <int lane>
HWY_INLINE Matrix matrix_in(const Frame& frame) {
#if HWY_TARGET == HWY_SCALAR
    Affine matrix;
    scatter<1>(
        frame, [&](int) -> auto& { return matrix; });
    return Matrix(matrix);
#else
    const auto row = [](const Frame::Line& line) HWY_ATTR {
        const V4 rows = transposed(vectors_of(line));
        return lane == 0 ? rows.x : lane == 1 ? rows.y : lane == 2 ? rows.z : rows.w;
    };
    return {row(frame.x), row(frame.y), row(frame.z)};
#endif
}

// A modifier is written once, for either of two layouts, and does the same arithmetic in both. `legs` is the first of
// the feet that go together.

/// A body on its own is in every lane, with a leg in each of four.
class OneBody {
public:
    HWY_INLINE OneBody(const Bodies& bodies, std::span<const Foot> feet)
        : feet_(feet.data()),
          foot_count_(static_cast<int>(feet.size())),
          pose_(bodies.members[0].frame->pose.joints().data()),
          has_every_joint_(bodies.has_every_joint) {}

    [[nodiscard]] HWY_INLINE int foot_count() const { return foot_count_; }

    HWY_INLINE void for_each_legs(const auto& work) const {
        for (int legs = 0; legs < foot_count_; legs += legs_at_once) work(legs);
    }
    HWY_INLINE void for_each_member(const auto& work) const { work(0); }

    /// Those that are `wanted`, which some must be.
    [[nodiscard]] HWY_INLINE const OneBody& only(Flags /*wanted*/) const { return *this; }

    /// From `find(member)`.
    [[nodiscard]] HWY_INLINE Real load_number(const auto& find) const { return find(0); }
    template <class Wide>
    [[nodiscard]] HWY_INLINE Wide load(const auto& find) const {
        return broadcast<Wide>(find(0));
    }
    HWY_INLINE void store(const auto& value, const auto& find) const { scatter<1>(value, find); }

    /// From `find(member, foot)`.
    template <class Wide>
    [[nodiscard]] HWY_INLINE Wide load(int legs, const auto& find) const {
        return gather<Wide, legs_at_once>([&](int lane) -> auto& { return find(0, feet_[legs].with_next.foot[lane]); });
    }
    HWY_INLINE void store(int legs, const auto& value, const auto& find) const {
        const auto own = [&](int lane) -> auto& {
            return find(0, feet_[legs].with_next.foot[lane]);
        };
        scatter<legs_at_once>(value, own);
    }

    [[nodiscard]] HWY_INLINE FootShape<Real> shape(int legs) const {
        return load_rows<FootShape<Real>>(feet_[legs].with_next.shape.data(), 0);
    }

    /// Over each body's legs, of a value that has already been through `for_each_legs`.
    [[nodiscard]] HWY_INLINE Real most(Real value) const {
#if HWY_TARGET != HWY_SCALAR
        value = max(value, hn::Shuffle2301(value.v));
        value = foot_count_ > 2 ? max(value, hn::Shuffle1032(value.v)) : Real(hn::Broadcast<0>(value.v));
#endif
        return value;
    }
    [[nodiscard]] HWY_INLINE Real least(Real value) const {
        return -most(-value);
    }

    /// In model space.
    [[nodiscard]] HWY_INLINE Frame joint(int joint) const {
        return broadcast<Frame>(pose_[joint]);
    }
    [[nodiscard]] HWY_INLINE Frame joint(int legs, FootLanes::Indices FootLanes::*which) const {
        const FootLanes::Indices& joints = feet_[legs].with_next.*which;
        return gather<Frame, legs_at_once>([&](int lane) -> auto& { return pose_[joints[lane]]; });
    }

    /// Only in the bodies that are `wanted`.
    HWY_INLINE void move(const JointSet& set, const Frame& motion, Flags wanted) const {
        if (any(wanted)) move_joints(matrix_in<0>(motion), set.joints(has_every_joint_), pose_);
    }
    HWY_INLINE void move(int legs, std::vector<int> Foot::*joints, const Frame& motion, Flags wanted) const {
        std::uint8_t bits[8];
        hn::StoreMaskBits(Floats(), wanted.mask, bits);
        const auto move_leg = [&](int lane, const Matrix& own) HWY_ATTR {
            if (bits[0] >> lane & 1) move_joints(own, feet_[legs + lane].*joints, pose_);
        };
        const int count = std::min(legs_at_once, foot_count_ - legs);
        move_leg(0, matrix_in<0>(motion));
        if (count > 1) move_leg(1, matrix_in<1>(motion));
        if (count > 2) move_leg(2, matrix_in<2>(motion));
        if (count > 3) move_leg(3, matrix_in<3>(motion));
    }

    HWY_INLINE void raise(const JointSet& set, Real height) const {
        if (!any(height != 0.0f)) return;
        for (const int joint : set.joints(has_every_joint_)) pose_[joint].rows[1].w += hn::GetLane(height.v);
    }

private:
    static constexpr int legs_at_once = std::min(width, FootLanes::count);

    const Foot* feet_;
    int foot_count_;
    Affine* pose_;
    bool has_every_joint_;
};

/// In a batch each lane is a body, and legs take turns.
class BatchBodies {
public:
    HWY_INLINE BatchBodies(const Bodies& bodies, int first_lane, std::span<const Foot> feet)
        : feet_(feet.data()),
          foot_count_(static_cast<int>(feet.size())),
          rows_(bodies.batch_rows),
          first_lane_(first_lane) {
        for (int member = 0; member < std::ssize(bodies.members); ++member) {
            const int lane = bodies.members[member].lane - first_lane;
            if (lane < 0 || lane >= width) continue;
            members_[lane] = member;
            used_ |= 1U << lane;
        }
        const std::uint8_t bits[8]{static_cast<std::uint8_t>(used_)};
        is_used_ = {hn::LoadMaskBits(Floats(), bits)};
    }

    [[nodiscard]] HWY_INLINE bool is_empty() const { return used_ == 0; }
    [[nodiscard]] HWY_INLINE int foot_count() const { return foot_count_; }

    HWY_INLINE void for_each_legs(const auto& work) const {
        for (int legs = 0; legs < foot_count_; ++legs) work(legs);
    }
    HWY_INLINE void for_each_member(const auto& work) const {
        for (int lane = 0; lane < width; ++lane) {
            if (uses(lane)) work(members_[lane]);
        }
    }

    [[nodiscard]] HWY_INLINE BatchBodies only(Flags wanted) const {
        BatchBodies some = *this;
        some.is_used_ = is_used_ && wanted;
        std::uint8_t bits[8];
        hn::StoreMaskBits(Floats(), some.is_used_.mask, bits);
        some.used_ = bits[0];
        return some;
    }

    [[nodiscard]] HWY_INLINE Real load_number(const auto& find) const {
        Row row;
        for (int lane = 0; lane < width; ++lane) row.lane[lane] = find(members_[lane]);
        return HWY_NAMESPACE::load(&row, 0);
    }
    template <class Wide>
    [[nodiscard]] HWY_INLINE Wide load(const auto& find) const {
        return gather<Wide, width>([&](int lane) -> auto& { return find(members_[lane]); });
    }
    HWY_INLINE void store(const auto& value, const auto& find) const {
        std::remove_reference_t<decltype(find(0))> unused;
        const auto own = [&](int lane) -> auto& {
            return uses(lane) ? find(members_[lane]) : unused;
        };
        scatter<width>(value, own);
    }

    template <class Wide>
    [[nodiscard]] HWY_INLINE Wide load(int legs, const auto& find) const {
        return load<Wide>([&](int member) -> auto& { return find(member, legs); });
    }
    HWY_INLINE void store(int legs, const auto& value, const auto& find) const {
        const auto own = [&](int member) -> auto& {
            return find(member, legs);
        };
        store(value, own);
    }

    [[nodiscard]] HWY_INLINE FootShape<Real> shape(int legs) const {
        return load_rows<FootShape<Real>>(feet_[legs].in_every_lane.shape.data(), 0);
    }

    [[nodiscard]] HWY_INLINE Real most(Real value) const { return value; }
    [[nodiscard]] HWY_INLINE Real least(Real value) const { return value; }

    [[nodiscard]] HWY_INLINE Frame joint(int joint) const { return load_rows<Frame>(rows_of(joint), first_lane()); }
    [[nodiscard]] HWY_INLINE Frame joint(int legs, FootLanes::Indices FootLanes::*which) const {
        return joint((feet_[legs].with_next.*which)[0]);
    }

    HWY_INLINE void move(const JointSet& set, const Frame& motion, Flags wanted) const {
        move_all(set.joints(false), motion, wanted);
    }
    HWY_INLINE void move(int legs, std::vector<int> Foot::*joints, const Frame& motion, Flags wanted) const {
        move_all(feet_[legs].*joints, motion, wanted);
    }

    HWY_INLINE void raise(const JointSet& set, Real height) const {
        height = select(is_used_, height, 0.0f);
        if (!any(height != 0.0f)) return;
        constexpr int height_row = 7;
        for (const int joint : set.joints(false)) {
            Row* row = rows_of(joint) + height_row;
            HWY_NAMESPACE::store(HWY_NAMESPACE::load(row, first_lane()) + height.v, row, first_lane());
        }
    }

private:
    [[nodiscard]] HWY_INLINE int first_lane() const { return width == lanes ? 0 : first_lane_; }
    [[nodiscard]] HWY_INLINE bool uses(int lane) const { return (used_ >> lane & 1) != 0; }
    [[nodiscard]] HWY_INLINE Row* rows_of(std::ptrdiff_t joint) const { return rows_ + joint * batch_matrix_rows; }

    HWY_NOINLINE void move_all(std::span<const int> joints, const Frame& motion, const Flags& wanted) const {
        const Frame used = select(wanted && is_used_, motion, to_frame(no_turn(), upwards(0.0f)));
        move_batch({vectors_of(used.x), vectors_of(used.y), vectors_of(used.z)}, joints, rows_, first_lane());
    }

    const Foot* feet_;
    int foot_count_;
    Row* rows_;
    int first_lane_;
    std::array<int, width> members_{};  ///< An unused lane reads the first member, and writes nothing.
    unsigned used_ = 0;
    Flags is_used_;
};

template <class Layout>
concept BodyLanes = std::same_as<Layout, OneBody> || std::same_as<Layout, BatchBodies>;

/// Calls `work` with each vector's worth of bodies.
HWY_INLINE void in_lanes(const Bodies& bodies, std::span<const Foot> feet, const auto& work) {
    if (!bodies.batch_rows) return work(OneBody(bodies, feet));
    if constexpr (width > 1) {
        for (int first = 0; first < lanes; first += width) {
            if (const BatchBodies some(bodies, first, feet); !some.is_empty()) work(some);
        }
    }
}

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
