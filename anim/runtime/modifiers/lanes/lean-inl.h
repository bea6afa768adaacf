// `Lean`'s arithmetic. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_LEAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_LEAN_INL_H
#undef SINEW_MODIFIERS_LANES_LEAN_INL_H
#else
#define SINEW_MODIFIERS_LANES_LEAN_INL_H
#endif

#include "modifiers/lanes/limbs-inl.h"
#include "modifiers/lean.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

// Seconds in which each spring covers nine tenths of a change.
constexpr float sensing_seconds = 0.1f;
constexpr float tilting_seconds = 0.2f;
constexpr float leading_seconds = 0.15f;

constexpr float kept_drop = 0.8f;        // Of a hip's animated height above its ankle.
constexpr float walking_tilt = 0.35f;    // Of the most tilt.
constexpr float head_levelling = 0.45f;  // People keep their eyes nearly level.
constexpr float chest_lag = 0.03f;       // Seconds; it follows through when the legs stop tilting.
constexpr float look_ahead = 0.2f;       // Seconds of turning by which the head leads.
constexpr float max_look = 0.75f;        // Radians.
constexpr float chest_share = 0.35f;
constexpr float max_curve = 0.8f;       // Radians from a quadruped's hips to its shoulders.
constexpr float least_lean = 2e-3f;     // Radians; less moves the head by about a millimetre.
constexpr float quadruped_tilt = 0.5f;  // Of a biped's: its feet are already wide apart.

HWY_INLINE Real limited(Real angle, Real limit) {
    return copysign(soft_limit(abs(angle), 0.65f * limit, limit), angle);
}

/// Axis times angle, for a tilt towards (left, forward).
HWY_INLINE Vec3 tilt_axis(const Vec2& tilt) {
    return {tilt.y, 0.0f, -tilt.x};
}

/// A take has its own lean, but not for the steering and the speed that are added to it.
HWY_INLINE Real lean_lacking(const Lean& rig, const BodyLanes& bodies, Real needed) {
    const Vec3 base =
        (bodies.joint(rig.feet.front().ankle).translation() + bodies.joint(rig.feet.back().ankle).translation()) * 0.5f;
    const Vec3 line = bodies.joint(rig.top_joint).translation() - base;
    const Real own = line.x / max(line.y, 0.5f * rig.hip_height);
    return clamp(needed - own, min(needed, 0.0f), max(needed, 0.0f));
}

HWY_INLINE Balance<Real> next_balance(const Lean& rig, const BodyLanes& bodies, const LeanInput<Real>& input,
                                      Balance<Real> now) {
    const BodyStep<Real>& step = input.step;
    const Real gaits = smooth_step(0.0f, 0.5f, input.gaits);

    // Smoothing is done in the body's own frame, so that the lean of a steady turn does not trail behind it.
    const Vec2 velocity = travel_of(step) * input.per_second;
    const Real turn_rate = step.steering * input.per_second;
    SpringStep(sensing_seconds, step.seconds).pull(now.velocity, now.acceleration, velocity);
    Vec2 push = (now.acceleration + Vec2{velocity.y, -velocity.x} * turn_rate) * (gaits * (1.0f / earth_gravity));
    if (const Flags has_takes = input.takes > 0.0f; any(has_takes)) {
        const Real needed = step.turn * input.per_second * velocity.y * (1.0f / earth_gravity);
        push.x = select(has_takes, push.x + input.takes * lean_lacking(rig, bodies, needed), push.x);
    }
    push = push * rig.spec.amount;
    const Real activity =
        abs(push.x) + abs(push.y) + abs(turn_rate) + abs(now.tilt.x) + abs(now.tilt.y) + abs(now.lead);
    const Flags is_upright = activity < 0.5f * least_lean;
    const Balance<Real> upright{now.velocity, now.acceleration, {0.0f, 0.0f}, {0.0f, 0.0f}, 0.0f, 0.0f};
    if (!any(!is_upright)) return upright;

    // A walker catches a sharp turn with a step, where a runner must lean into it.
    const Real speed = length(velocity);
    const Real pace = speed * rig.per_natural_speed;
    const Real most = glm::radians(rig.spec.most_tilt) * mix(walking_tilt, 1.0f, smooth_step(0.4f, 0.75f, pace));
    const bool is_biped = rig.feet.size() <= 2;
    const Vec2 wanted{limited(atan(push.x), most) * (is_biped ? 1.0f : quadruped_tilt),
                      is_biped ? limited(atan(push.y), 0.5f * most) : 0.0f};
    SpringStep(tilting_seconds, step.seconds).pull(now.tilt, now.tilt_rate, wanted);

    const Real ahead = is_biped ? look_ahead : rig.body_length / max(speed, 2.0f * std::abs(rig.body_length) + 1e-4f);
    const Real lead = limited(turn_rate * ahead, is_biped ? max_look : max_curve);
    SpringStep(leading_seconds, step.seconds).pull(now.lead, now.lead_rate, gaits * rig.spec.lead * lead);
    return select(is_upright, upright, now);
}

HWY_INLINE void tilt(const Lean& rig, const BodyLanes& bodies, const Vec3& axis, const Vec3& spine, const Vec3& neck,
                     Flags has_takes, Flags leans) {
    const Quat rotation = from_rotation_vector(axis);
    const Mat3 turn = to_matrix(rotation);
    const Vec3 shift = at_height(on_floor(turn.y), 0.0f) * -rig.pivot;

    // The floor does not tilt, so a foot goes with the body only as far as it is lifted.
    FootGoal<Real> goals[max_feet];
    Real rise = -rig.hip_height;
    Real crouch = 0.0f;
    bodies.for_each_legs([&](int legs) HWY_ATTR {
        const FootShape<Real> shape = bodies.shape(legs);
        const Vec3 ankle = ankle_of(bodies, legs, shape);
        const Real lift = max(ankle.y - shape.standing.y, 0.0f);
        const Real is_down = 1.0f - smooth_step(0.08f, 0.4f, lift * (1.0f / rig.hip_height));
        const Vec3 place = ankle - upwards(lift) + turn.y * lift;
        goals[legs] = {place + shift, from_rotation_vector(axis * -is_down), 0.0f};
        // The inner leg must not fold flat, and the outer one must still reach.
        const Vec3 hip = bodies.joint(legs, &FootLanes::hip).translation();
        rise = max(rise, kept_drop * (hip.y - ankle.y) - ((turn * hip).y - place.y));
        crouch = max(crouch, turn.x.y * place.x + turn.z.y * place.z);
    });
    bend_trunk(bodies, rig.trunk, spine, neck, rotation,
               shift + upwards(max(-0.6f * bodies.most(crouch), bodies.most(rise))), leans);
    bodies.for_each_legs([&](int legs) HWY_ATTR {
        reach(bodies, legs, {.target = goals[legs].ankle, .is_one_way = has_takes}, goals[legs].turn, leans);
    });
}

HWY_INLINE void lean(const Lean& rig, const BodyLanes& bodies, const Balance<Real>& now, Flags has_takes) {
    const Flags leans = length(now.tilt) + abs(now.lead) >= least_lean;
    if (!any(leans)) return;
    const Vec3 lead = upwards(now.lead);
    // Short legs under wide hips cannot tilt far, so the spine does the rest.
    const Vec3 whole = tilt_axis(now.tilt);
    const Vec3 by_legs = tilt_axis({limited(now.tilt.x, rig.legs_tilt), limited(now.tilt.y, 0.5f * rig.legs_tilt)});
    Vec3 spine = lead * chest_share - tilt_axis(now.tilt_rate) * chest_lag + whole - by_legs;
    Vec3 neck = lead * (1.0f - chest_share) - whole * head_levelling;
    if (rig.feet.size() > 2) {
        // The front feet go with the spine.
        const Quat hips = turn_by(now.lead * (rig.trunk.spine_count > 0 ? -0.5f : 0.0f));
        bend_trunk(bodies, rig.trunk, lead, lead * 0.7f, hips, upwards(0.0f), leans);
        spine = neck = upwards(0.0f);
    }
    tilt(rig, bodies, by_legs, spine, neck, has_takes, leans);
}

HWY_FLATTEN inline void lean_bodies(const Lean& rig, const Bodies& all_bodies,
                                    const LeanInput<float>* inputs) noexcept {
    const auto stored = [&](int member) -> auto& {
        return reinterpret_cast<LeanState*>(all_bodies.members[member].state)->balance;
    };
    const BodyLanes bodies(all_bodies, rig.feet);
    const auto input = bodies.load<LeanInput<Real>>([&](int member) -> auto& { return inputs[member]; });
    const auto before = bodies.load<Balance<Real>>(stored);
    const auto now = select(input.per_second != 0.0f, next_balance(rig, bodies, input, before), before);
    bodies.store(now, stored);
    lean(rig, bodies, now, input.takes > 0.0f);
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
