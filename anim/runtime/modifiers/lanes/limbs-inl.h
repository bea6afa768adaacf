// Bending the legs and the trunk of a pose. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_LIMBS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_LIMBS_INL_H
#undef SINEW_MODIFIERS_LANES_LIMBS_INL_H
#else
#define SINEW_MODIFIERS_LANES_LIMBS_INL_H
#endif

#include "modifiers/lanes/two_bone-inl.h"
#include "modifiers/trunk.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

/// In the present model space.
HWY_INLINE Vec2 travel_of(const BodyStep<Real>& step) {
    return FloorTurn(step.heading).undo(on_floor(step.moved));
}

HWY_INLINE Vec3 ankle_of(const BodyLanes& bodies, int legs, const FootShape<Real>& shape) {
    return transform_point(bodies.joint(legs, &FootLanes::ankle), shape.ankle);
}

HWY_INLINE Limb leg_of(const BodyLanes& bodies, int legs, const FootShape<Real>& shape, const Vec3& ankle) {
    const Frame hip = bodies.joint(legs, &FootLanes::hip);
    return {hip.translation(), bodies.joint(legs, &FootLanes::knee).translation(), ankle,
            transform_vector(hip, shape.bend_hint)};
}

/// Brings the ankles to their goal, or as near as they go, and turns the feet by `turn`.
HWY_FLATTEN inline HWY_NOINLINE void bend_legs(const BodyLanes& bodies, int legs, const Limb& leg, const LimbGoal& goal,
                                               const Quat& turn, const Flags& wanted) {
    BentLimb bent = solve(leg, goal);
    if (const Flags swings = bodies.shape(legs).is_one_piece > 0.0f; HWY_UNLIKELY(any(swings))) {
        const Mat3 swing = to_matrix(rotation_between(leg.end - leg.root, goal.target - leg.root));
        bent.lower_turn = select(swings, swing, bent.lower_turn);
    }
    bodies.move(legs, &Foot::upper_joints, rigid_move(leg.root, bent.upper_turn, leg.root), wanted);
    bodies.move(legs, &Foot::lower_joints, rigid_move(leg.middle, bent.lower_turn, bent.middle), wanted);
    bodies.move(legs, &Foot::foot_joints, rigid_move(leg.end, to_matrix(turn), bent.end), wanted);
}

/// The same, from the pose as it now is.
HWY_INLINE void reach(const BodyLanes& bodies, int legs, LimbGoal goal, const Quat& turn, Flags wanted) {
    const FootShape<Real> shape = bodies.shape(legs);
    goal.softness = 0.02f;
    bend_legs(bodies, legs, leg_of(bodies, legs, shape, ankle_of(bodies, legs, shape)), goal, turn, wanted);
}

/// Shares a rotation, given as axis times angle, among the spine's joints, and another among the neck's and the head.
/// Then turns the whole body about the origin, and shifts it. Each joint is moved once.
HWY_FLATTEN inline HWY_NOINLINE void bend_trunk(const BodyLanes& bodies, const Trunk& trunk, const Vec3& spine,
                                                const Vec3& neck, const Quat& turn, const Vec3& shift,
                                                const Flags& wanted) {
    const int count = static_cast<int>(trunk.segments.size());
    Mat3 total = to_matrix(turn);
    const auto share_of = [&](const Vec3& rotation, int joints) HWY_ATTR {
        return to_matrix(from_rotation_vector(total * rotation * (1.0f / static_cast<float>(std::max(joints, 1)))));
    };
    const Mat3 turns[2] = {share_of(spine, trunk.spine_count), share_of(neck, count - trunk.spine_count)};
    Vec3 offset = shift;
    for (int index = 0;; ++index) {
        bodies.move(index == 0 ? trunk.base : trunk.segments[index - 1].carried, to_frame(total, offset), wanted);
        if (index == count) return;
        const Vec3 pivot = bodies.joint(trunk.segments[index].joint).translation();
        const Vec3 moved_pivot = total * pivot + offset;
        const Mat3& more = turns[index < trunk.spine_count ? 0 : 1];
        total = {more * total.x, more * total.y, more * total.z};
        offset = moved_pivot - total * pivot;
    }
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
