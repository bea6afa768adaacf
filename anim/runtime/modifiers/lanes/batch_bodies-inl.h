// Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_BATCH_BODIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_BATCH_BODIES_INL_H
#undef SINEW_MODIFIERS_LANES_BATCH_BODIES_INL_H
#else
#define SINEW_MODIFIERS_LANES_BATCH_BODIES_INL_H
#endif

#include "modifiers/foot.h"
#include "modifiers/lane_modifier.h"
#include "modifiers/lanes/maths-inl.h"
#include "modifiers/lanes/transpose-inl.h"
#include "pose/batch_matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

/// In a batch each lane is a body, and legs take turns.
class BatchBodies {
public:
    HWY_INLINE BatchBodies(const Bodies& bodies, std::span<const Foot> feet)
        : feet_(feet.data()), foot_count_(static_cast<int>(feet.size())), poses_(bodies.batch_poses) {
        for (int member = 0; member < std::ssize(bodies.members); ++member) {
            members_[bodies.members[member].lane] = member;
            used_ |= 1U << bodies.members[member].lane;
        }
        const std::uint8_t bits[8]{static_cast<std::uint8_t>(used_), static_cast<std::uint8_t>(used_ >> 8)};
        is_used_ = {hn::LoadMaskBits(Floats(), bits)};
    }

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
        std::uint8_t bits[8]{};
        hn::StoreMaskBits(Floats(), some.is_used_.mask, bits);
        some.used_ = bits[0] | bits[1] << 8;
        return some;
    }

    [[nodiscard]] HWY_INLINE Real load_number(const auto& find) const {
        float numbers[width];
        for (int lane = 0; lane < width; ++lane) numbers[lane] = find(members_[lane]);
        return hn::LoadU(Floats(), numbers);
    }
    template <class Wide>
    [[nodiscard]] HWY_INLINE Wide load(const auto& find) const {
        return gather<Wide>([&](int lane) -> auto& { return find(members_[lane]); });
    }
    HWY_INLINE void store(const auto& value, const auto& find) const {
        std::remove_reference_t<decltype(find(0))> unused;
        const auto own = [&](int lane) -> auto& {
            return uses(lane) ? find(members_[lane]) : unused;
        };
        scatter(value, own);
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
        return broadcast<FootShape<Real>>(feet_[legs].shape);
    }

    [[nodiscard]] HWY_INLINE Real most(Real value) const { return value; }
    [[nodiscard]] HWY_INLINE Real least(Real value) const { return value; }

    [[nodiscard]] HWY_INLINE Frame joint(int joint) const {
        const auto line = [matrix = BatchMatrix(poses_, joint)](int row) HWY_ATTR {
            return Frame::Line{{matrix.at(row, 0), matrix.at(row, 1), matrix.at(row, 2)}, matrix.at(row, 3)};
        };
        return {line(0), line(1), line(2)};
    }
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
        for (const int joint : set.joints(false)) {
            const BatchMatrix matrix(poses_, joint);
            matrix.set(1, 3, matrix.at(1, 3) + height.v);
        }
    }

private:
    [[nodiscard]] HWY_INLINE bool uses(int lane) const { return (used_ >> lane & 1) != 0; }

    HWY_NOINLINE void move_all(std::span<const int> joints, const Frame& motion, const Flags& wanted) const {
        const Frame used = select(wanted && is_used_, motion, to_frame(no_turn(), upwards(0.0f)));
        move_batch({vectors_of(used.x), vectors_of(used.y), vectors_of(used.z)}, joints, poses_);
    }

    const Foot* feet_;
    int foot_count_;
    float* poses_;
    std::array<int, width> members_{};  ///< An unused lane reads the first member, and writes nothing.
    unsigned used_ = 0;
    Flags is_used_;
};

using BodyLanes = BatchBodies;

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
