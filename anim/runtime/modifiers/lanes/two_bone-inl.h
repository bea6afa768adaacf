// The two-bone solver. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_TWO_BONE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_TWO_BONE_INL_H
#undef SINEW_MODIFIERS_LANES_TWO_BONE_INL_H
#else
#define SINEW_MODIFIERS_LANES_TWO_BONE_INL_H
#endif

#include "modifiers/lanes/maths-inl.h"
#include "modifiers/lanes/transpose-inl.h"
#include "modifiers/two_bone.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

// `TwoBoneProblem` and `TwoBoneAnswer` explain the fields that they share with these.
struct Limb {
    Vec3 root;
    Vec3 middle;
    Vec3 end;
    Vec3 bend_hint;
};

struct LimbGoal {
    Vec3 target;
    Real roll = 0.0f;  ///< Radians about the line from root to target, added last.
    Real softness = 0.0f;
    /// It bends only the way of the hint. Captured knees overextend, and so do those that inertialization swings.
    Flags is_one_way = !everywhere();
    Vec3 pole{0.0f, 0.0f, 0.0f};
    Real pole_weight = 0.0f;
};

struct BentLimb {
    Vec3 middle;
    Vec3 end;
    Mat3 upper_turn;
    Mat3 lower_turn;
};

/// Carries one bone onto another and its hinge with it, so that the limb does not twist at the middle joint.
/// All are unit vectors, and each bone is at right angles to its hinge.
HWY_INLINE Mat3 bone_turn(const Vec3& old_bone, const Vec3& old_hinge, const Vec3& new_bone, const Vec3& new_hinge) {
    const Vec3 old_front = cross(old_bone, old_hinge);
    const Mat3 axes{new_bone, new_hinge, cross(new_bone, new_hinge)};
    return {axes * Vec3{old_bone.x, old_hinge.x, old_front.x}, axes * Vec3{old_bone.y, old_hinge.y, old_front.y},
            axes * Vec3{old_bone.z, old_hinge.z, old_front.z}};
}

/// `bend`, which is at right angles to `from`, after the shortest turn from there to `to`.
HWY_INLINE Vec3 carried(const Vec3& bend, const Vec3& from, const Vec3& to) {
    const Real nearness = 1.0f + dot(from, to);
    const Vec3 result = bend - (from + to) * (1.0f / nearness) * dot(to, bend);
    if (HWY_LIKELY(!any(nearness < 0.1f))) return result;
    return select(nearness < 0.1f, unit_across(to_matrix(rotation_between(from, to)) * bend, to), result);
}

/// Only bend that is added to a nearly straight limb follows the hint, so small corrections stay small.
HWY_INLINE Vec3 likely_bend(const Limb& limb, Flags is_one_way, const Vec3& old_line, Vec3 old_offset, Real aside,
                            Real full_length) {
    const Vec3 hint = unit_or(limb.bend_hint, {0.0f, 0.0f, 1.0f});
    const Real old_aside = length(old_offset);
    if (any(is_one_way)) {
        const Vec3 way = unit_across(hint, old_line);
        old_offset = select(is_one_way, old_offset - way * (2.0f * min(dot(old_offset, way), 0.0f)), old_offset);
    }
    const Real unsure = select(is_one_way, 1.0f, 1.0f - smooth_step(old_aside / (clear_bend * full_length)));
    const Real added = max(aside - old_aside, 0.0f) + 1e-4f * full_length;
    return unit_across(old_offset + hint * (added * unsure), old_line);
}

HWY_INLINE Real roll_to_pole(const LimbGoal& goal, const Vec3& line, const Vec3& bend) {
    if (!any(goal.pole_weight > 0.0f)) return 0.0f;
    const Vec3 pole = across(unit_or(goal.pole, line), line);
    const Real angle = atan2(dot(cross(bend, pole), line), dot(bend, pole));
    return angle * goal.pole_weight * smooth_step(0.0f, 0.3f, length(pole));
}

HWY_INLINE BentLimb solve(const Limb& limb, const LimbGoal& goal) {
    const Vec3 upper = limb.middle - limb.root;
    const Vec3 lower = limb.end - limb.middle;
    const Real upper_length = length(upper);
    const Real lower_length = length(lower);
    const Real full_length = upper_length + lower_length;
    const Real per_upper = 1.0f / upper_length;
    const Real per_lower = 1.0f / lower_length;

    const Real old_span = length(upper + lower);
    Vec3 old_line = (upper + lower) * (1.0f / old_span);
    if (const Flags is_folded = !(old_span > 1e-7f); HWY_UNLIKELY(any(is_folded)))
        old_line = select(is_folded, unit_across(limb.bend_hint, upper * per_upper), old_line);
    const Vec3 line = unit_or(goal.target - limb.root, old_line);
    const Real eases_from = max(full_length * (1.0f - goal.softness), old_span);
    const Real shortest = max(abs(upper_length - lower_length), 1e-6f * full_length);
    const Real span = max(soft_limit(length(goal.target - limb.root), eases_from, full_length), shortest);

    const Real along = 0.5f * (span + (upper_length - lower_length) * full_length / span);
    const Real aside = sqrt(max((upper_length - along) * (upper_length + along), 0.0f));

    const Vec3 old_offset = across(upper, old_line);
    const Real old_aside = length(old_offset);
    const Flags is_unclear = !(old_aside >= clear_bend * full_length) || goal.is_one_way;
    Vec3 old_bend = old_offset * (1.0f / old_aside);
    if (any(is_unclear)) {
        old_bend =
            select(is_unclear, likely_bend(limb, goal.is_one_way, old_line, old_offset, aside, full_length), old_bend);
    }

    Vec3 bend = carried(old_bend, old_line, line);
    const FloorTurn roll(roll_to_pole(goal, line, bend) + goal.roll);
    const Vec3 unrolled_hinge = cross(line, bend);
    const Vec3 hinge = unrolled_hinge * roll.cosine - bend * roll.sine;
    bend = bend * roll.cosine + unrolled_hinge * roll.sine;

    const Vec3 new_upper = line * along + bend * aside;
    const Vec3 old_hinge = cross(old_line, old_bend);
    const auto turn_of = [&](const Vec3& old_bone, const Vec3& new_bone, Real per_length) HWY_ATTR {
        const Vec3 was = old_bone * per_length;
        // A limb that is clearly bent lies in the plane of its hinge already.
        if (!any(is_unclear)) return bone_turn(was, old_hinge, new_bone * per_length, hinge);
        return bone_turn(was, select(is_unclear, unit_across(old_hinge, was), old_hinge),
                         select<Vec3>(is_unclear, unit_or(new_bone, line), new_bone * per_length), hinge);
    };
    BentLimb bent{limb.root + new_upper, limb.root + line * span, turn_of(upper, new_upper, per_upper),
                  turn_of(lower, line * span - new_upper, per_lower)};
    if (const Flags lacks_bone = !(min(upper_length, lower_length) > 1e-6f); HWY_UNLIKELY(any(lacks_bone)))
        bent = select(lacks_bone, BentLimb{limb.middle, limb.end, no_turn(), no_turn()}, bent);
    return bent;
}

HWY_FLATTEN inline TwoBoneAnswer solve_one(const TwoBoneProblem& problem) {
    const Limb limb{broadcast<Vec3>(problem.root), broadcast<Vec3>(problem.middle), broadcast<Vec3>(problem.end),
                    broadcast<Vec3>(problem.bend_hint)};
    const LimbGoal goal{.target = broadcast<Vec3>(problem.target),
                        .softness = problem.softness,
                        .pole = broadcast<Vec3>(problem.pole),
                        .pole_weight = problem.pole_weight};
    TwoBoneAnswer answer;
    store_first(solve(limb, goal), answer);
    return answer;
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
