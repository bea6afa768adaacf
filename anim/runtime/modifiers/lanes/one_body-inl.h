// Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_ONE_BODY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_ONE_BODY_INL_H
#undef SINEW_MODIFIERS_LANES_ONE_BODY_INL_H
#else
#define SINEW_MODIFIERS_LANES_ONE_BODY_INL_H
#endif

#include "modifiers/foot.h"
#include "modifiers/lane_modifier.h"
#include "modifiers/lanes/maths-inl.h"
#include "modifiers/lanes/transpose-inl.h"
#include "pose/affine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

template <int lane>
HWY_INLINE Matrix matrix_in(const Frame& frame) {
#if HWY_TARGET == HWY_SCALAR
    Affine matrix;
    store_first(frame, matrix);
    return Matrix(matrix);
#else
    const auto row = [](const Frame::Line& line) HWY_ATTR {
        const V4 rows = transposed(vectors_of(line));
        return lane == 0 ? rows.x : lane == 1 ? rows.y : lane == 2 ? rows.z : rows.w;
    };
    return {row(frame.x), row(frame.y), row(frame.z)};
#endif
}

/// A body on its own, with a leg in each lane. What the legs share is in every lane.
class OneBody {
public:
    HWY_INLINE OneBody(const Bodies& bodies, std::span<const Foot> feet)
        : feet_(feet.data()),
          foot_count_(static_cast<int>(feet.size())),
          pose_(bodies.members[0].frame->pose.joints().data()),
          has_every_joint_(bodies.has_every_joint) {}

    [[nodiscard]] HWY_INLINE int foot_count() const { return foot_count_; }

    HWY_INLINE void for_each_legs(const auto& work) const {
        for (int legs = 0; legs < foot_count_; legs += width) work(legs);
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
    HWY_INLINE void store(const auto& value, const auto& find) const { store_first(value, find(0)); }

    /// From `find(member, foot)`.
    template <class Wide>
    [[nodiscard]] HWY_INLINE Wide load(int legs, const auto& find) const {
        return gather<Wide>([&](int lane) -> auto& { return find(0, feet_[legs].with_next.foot[lane]); });
    }
    HWY_INLINE void store(int legs, const auto& value, const auto& find) const {
        const auto own = [&](int lane) -> auto& {
            return find(0, feet_[legs].with_next.foot[lane]);
        };
        scatter(value, own);
    }

    [[nodiscard]] HWY_INLINE FootShape<Real> shape(int legs) const {
        FootShape<Real> result;
#pragma GCC unroll 24
        for (int at = 0; at < reals_in<FootShape<Real>>; ++at)
            reinterpret_cast<Real*>(&result)[at] = hn::Load(Floats(), feet_[legs].with_next.shape[at].data());
        return result;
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
        return gather<Frame>([&](int lane) -> auto& { return pose_[joints[lane]]; });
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
        const int count = std::min(width, foot_count_ - legs);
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
    const Foot* feet_;
    int foot_count_;
    Affine* pose_;
    bool has_every_joint_;
};

using BodyLanes = OneBody;

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
