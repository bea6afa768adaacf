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

/// In a batch each lane is a body, and legs take turns. A body on its own is in every lane, with a leg in each of
/// four. Either way, a modifier is the same instructions on the same numbers.
///
/// `legs` is the first of the feet that go together.
class BodyLanes {
public:
    static constexpr int legs_at_once = std::min(width, FootLanes::count);

    HWY_INLINE BodyLanes(const Bodies& bodies, int first_lane, std::span<const Foot> feet)
        : feet_(feet.data()),
          foot_count_(static_cast<int>(feet.size())),
          rows_(bodies.batch_rows),
          first_lane_(first_lane),
          has_every_joint_(bodies.has_every_joint) {
        if (!is_batch()) {
            pose_ = bodies.members[0].frame->pose.joints().data();
            return;
        }
        Row is_used{};
        for (int member = 0; member < std::ssize(bodies.members); ++member) {
            const int lane = bodies.members[member].lane - first_lane;
            if (lane < 0 || lane >= width) continue;
            members_[lane] = member;
            is_used.lane[lane] = 1.0f;
            used_ |= 1U << lane;
        }
        is_used_ = HWY_NAMESPACE::load(&is_used, 0);
    }

    [[nodiscard]] HWY_INLINE bool is_empty() const { return is_batch() && used_ == 0; }
    [[nodiscard]] HWY_INLINE int foot_count() const { return foot_count_; }

    template <class Work>
    HWY_INLINE void for_each_legs(const Work& work) const {
        for (int legs = 0; legs < foot_count(); legs += is_batch() ? 1 : legs_at_once) work(legs);
    }

    template <class Work>
    HWY_INLINE void for_each_member(const Work& work) const {
        if (!is_batch()) return work(0);
        for (int lane = 0; lane < width; ++lane) {
            if (uses(lane)) work(members_[lane]);
        }
    }

    /// From `find(member)`.
    template <class Wide, class Find>
    [[nodiscard]] HWY_INLINE Wide load(const Find& find) const {
        if (!is_batch()) return broadcast<Wide>(find(0));
        return gather<Wide, width>([&](int lane) -> auto& { return find(members_[lane]); });
    }

    template <class Wide, class Find>
    HWY_INLINE void store(const Wide& value, const Find& find) const {
        if (!is_batch()) return scatter<1>(value, find);
        std::remove_reference_t<decltype(find(0))> unused;
        scatter<width>(
            value, [&](int lane) -> auto& { return uses(lane) ? find(members_[lane]) : unused; });
    }

    /// From `find(member, foot)`.
    template <class Wide, class Find>
    [[nodiscard]] HWY_INLINE Wide load(int legs, const Find& find) const {
        if (is_batch()) return load<Wide>([&](int member) -> auto& { return find(member, legs); });
        return gather<Wide, legs_at_once>([&](int lane) -> auto& { return find(0, feet_[legs].with_next.foot[lane]); });
    }

    template <class Wide, class Find>
    HWY_INLINE void store(int legs, const Wide& value, const Find& find) const {
        if (is_batch())
            return store(
                value, [&](int member) -> auto& { return find(member, legs); });
        scatter<legs_at_once>(
            value, [&](int lane) -> auto& { return find(0, feet_[legs].with_next.foot[lane]); });
    }

    [[nodiscard]] HWY_INLINE FootShape<Real> shape(int legs) const {
        const FootLanes& feet = is_batch() ? feet_[legs].in_every_lane : feet_[legs].with_next;
        return load_rows<FootShape<Real>>(feet.shape.data(), 0);
    }

    /// Over each body's legs, of a value that has already been through `for_each_legs`.
    [[nodiscard]] HWY_INLINE Real most(Real value) const {
#if HWY_TARGET != HWY_SCALAR
        if (!is_batch()) {
            value = max(value, hn::Shuffle2301(value.v));
            if (foot_count() > 2) return max(value, hn::Shuffle1032(value.v));
            return hn::Broadcast<0>(value.v);
        }
#endif
        return value;
    }
    [[nodiscard]] HWY_INLINE Real least(Real value) const {
        return -most(-value);
    }

    /// In model space.
    [[nodiscard]] HWY_INLINE Frame joint(int joint) const {
        if (!is_batch()) return broadcast<Frame>(pose_[joint]);
        return load_rows<Frame>(rows_of(joint), first_lane_);
    }

    [[nodiscard]] HWY_INLINE Frame joint(int legs, FootLanes::Indices FootLanes::*which) const {
        const FootLanes::Indices& joints = feet_[legs].with_next.*which;
        if (is_batch()) return joint(joints[0]);
        return gather<Frame, legs_at_once>([&](int lane) -> auto& { return pose_[joints[lane]]; });
    }

    /// Only in the bodies that are `wanted`.
    HWY_INLINE void move(const JointSet& set, const Frame& motion, Flags wanted) const {
        const std::span<const int> joints = set.joints(has_every_joint_);
        if (is_batch()) return move_in_batch(joints, motion, wanted);
        if (any(wanted)) move_joints(matrix_in<0>(motion), joints, pose_);
    }

    HWY_INLINE void move(int legs, std::vector<int> Foot::*joints, const Frame& motion, Flags wanted) const {
        if (is_batch()) return move_in_batch(feet_[legs].*joints, motion, wanted);
        std::uint8_t bits[8];
        hn::StoreMaskBits(Floats(), wanted.mask, bits);
        const auto move_leg = [&](int lane, const Matrix& own) HWY_ATTR {
            if (bits[0] >> lane & 1) move_joints(own, feet_[legs + lane].*joints, pose_);
        };
        const int count = std::min(legs_at_once, foot_count() - legs);
        move_leg(0, matrix_in<0>(motion));
        if (count > 1) move_leg(1, matrix_in<1>(motion));
        if (count > 2) move_leg(2, matrix_in<2>(motion));
        if (count > 3) move_leg(3, matrix_in<3>(motion));
    }

    HWY_INLINE void raise(const JointSet& set, Real height) const {
        if (is_batch()) height = select(is_used_ > 0.0f, height, 0.0f);
        if (!any(height != 0.0f)) return;
        constexpr int height_row = 7;
        for (const int joint : set.joints(has_every_joint_)) {
            if (is_batch()) {
                Row* row = rows_of(joint) + height_row;
                HWY_NAMESPACE::store(HWY_NAMESPACE::load(row, first_lane_) + height.v, row, first_lane_);
            } else {
                pose_[joint].rows[1].w += hn::GetLane(height.v);
            }
        }
    }

private:
    [[nodiscard]] HWY_INLINE bool is_batch() const {
        return width > 1 && rows_ != nullptr;
    }
    [[nodiscard]] HWY_INLINE bool uses(int lane) const {
        return (used_ >> lane & 1) != 0;
    }
    [[nodiscard]] HWY_INLINE Row* rows_of(int joint) const {
        return rows_ + joint * batch_matrix_rows;
    }

    HWY_NOINLINE void move_in_batch(std::span<const int> joints, const Frame& motion, const Flags& wanted) const {
        const Frame used = select(wanted && is_used_ > 0.0f, motion, to_frame(no_turn(), upwards(0.0f)));
        move_batch({vectors_of(used.x), vectors_of(used.y), vectors_of(used.z)}, joints, rows_, first_lane_);
    }

    const Foot* feet_;
    int foot_count_;
    Affine* pose_ = nullptr;
    Row* rows_;
    int first_lane_;
    bool has_every_joint_;
    std::array<int, width> members_{};  ///< An unused lane reads the first member, and writes nothing.
    unsigned used_ = 0;
    Real is_used_ = 0.0f;
};

template <class Work>
HWY_INLINE void in_lanes(const Bodies& bodies, std::span<const Foot> feet, const Work& work) {
    for (int first = 0; first < (bodies.batch_rows ? lanes : 1); first += width) {
        if (const BodyLanes some(bodies, first, feet); !some.is_empty()) work(some);
    }
}

}  // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
