// `Constraints`' arithmetic. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_CONSTRAINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_CONSTRAINTS_INL_H
#undef SINEW_MODIFIERS_LANES_CONSTRAINTS_INL_H
#else
#define SINEW_MODIFIERS_LANES_CONSTRAINTS_INL_H
#endif

#include "modifiers/constraints.h"
#include "modifiers/lanes/maths-inl.h"
#include "modifiers/lanes/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

/// The part of a rotation that is about `axis`. It fades where the axis is turned right round, and has no answer.
HWY_INLINE Real roll_about(const Quat& rotation, const Vec3& axis) {
    const Vec2 part{rotation.w, dot(rotation.axis, axis)};
    return 2.0f * atan(part.y / select(part.x == 0.0f, 1e-20f, part.x)) * smooth_step(0.0f, 0.2f, length(part));
}

/// A joint's rotation from the rest pose, in model space.
HWY_FLATTEN HWY_NOINLINE Quat turned(const Constraints& rig, const BodyLanes& bodies, int joint) {
    if (joint == no_joint) return identity();
    return rotation_of(bodies.joint(joint)) * conjugate(broadcast<Quat>(rig.rest_rotations[joint]));
}

HWY_INLINE Quat source_turn(const Constraints& rig, const BodyLanes& bodies, const Constraints::Constraint& each) {
    return conjugate(turned(rig, bodies, each.source_parent)) * turned(rig, bodies, each.source);
}

/// Like `own`, it is from the rest pose and against the joint's `parent`.
HWY_INLINE Quat wanted_turn(const Constraints& rig, const BodyLanes& bodies, const Constraints::Constraint& each,
                            const ConstraintState<Real>& now, const Quat& parent, const Quat& own) {
    const Vec3 axis = broadcast<Vec3>(each.axis);
    if (each.kind == ConstraintKind::aim) {
        const Vec3 way = bodies.joint(each.source).translation() - bodies.joint(each.joint).translation();
        return part_of(rotation_between(axis, unit_or(conjugate(parent) * way, axis)), each.weight);
    }
    const Quat turn = source_turn(rig, bodies, each);
    if (each.kind == ConstraintKind::rotation) {
        // It is copied from the source's own axes to the joint's.
        const Quat joint_from_source = broadcast<Quat>(rig.rest_rotations[each.joint]) *
                                       conjugate(broadcast<Quat>(rig.rest_rotations[each.source]));
        return joint_from_source * part_of(turn, each.weight) * conjugate(joint_from_source);
    }
    const Real roll = roll_about(turn, axis);
    if (each.kind == ConstraintKind::roll) return from_rotation_vector(axis * (each.weight * roll));

    // What a clip has animated stays, and takes a share of what IK has added since.
    const Real added = mix(each.weight * roll - roll_about(own, axis),
                           each.weight * wrap_angle(roll - now.animated_roll), now.animated_share);
    return own * from_rotation_vector(axis * wrap_angle(added));
}

/// Calls `work` with the bodies, each constraint, and its state to change.
HWY_INLINE void for_each_constraint(const Constraints& rig, const Bodies& all_bodies, const auto& work) {
    const BodyLanes bodies(all_bodies, {});
    for (std::size_t index = 0; index < rig.constraints.size(); ++index) {
        const auto stored = [&](int member) -> auto& {
            return reinterpret_cast<ConstraintState<float>*>(all_bodies.members[member].state)[index];
        };
        auto now = bodies.load<ConstraintState<Real>>(stored);
        work(bodies, rig.constraints[index], now);
        bodies.store(now, stored);
    }
}

HWY_FLATTEN inline void observe_twists(const Constraints& rig, const Bodies& all_bodies) noexcept {
    for_each_constraint(rig, all_bodies, [&](const auto& bodies, const auto& each, auto& now) HWY_ATTR {
        // Only where a clip turns the joint does it matter.
        if (each.kind != ConstraintKind::twist || !any(now.animated_share > 0.0f)) return;
        const Real roll = roll_about(source_turn(rig, bodies, each), broadcast<Vec3>(each.axis));
        now.animated_roll = select(now.animated_share > 0.0f, roll, now.animated_roll);
    });
}

HWY_FLATTEN inline void follow_constraints(const Constraints& rig, const Bodies& all_bodies) noexcept {
    for_each_constraint(rig, all_bodies, [&](const auto& bodies, const auto& each, auto& now) HWY_ATTR {
        const Quat parent = turned(rig, bodies, each.parent);
        const Quat joint = turned(rig, bodies, each.joint);
        now.turn = normalize(parent * wanted_turn(rig, bodies, each, now, parent, conjugate(parent) * joint) *
                             conjugate(joint));
        const Vec3 place = bodies.joint(each.joint).translation();
        bodies.move(each.carried, rigid_move(place, to_matrix(now.turn), place), everywhere());
    });
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
