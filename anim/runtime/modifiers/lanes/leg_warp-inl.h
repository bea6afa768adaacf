// `LegWarp`'s arithmetic. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_LEG_WARP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_LEG_WARP_INL_H
#undef SINEW_MODIFIERS_LANES_LEG_WARP_INL_H
#else
#define SINEW_MODIFIERS_LANES_LEG_WARP_INL_H
#endif

#include "modifiers/lanes/limbs-inl.h"
#include "modifiers/leg_warp.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

// Shares of the change of direction. The legs' crossing makes up the rest.
constexpr float pelvis_share = 0.6f;
constexpr float foot_share = 0.75f;

constexpr float crouch_by_stride = 0.075f;  // Leg lengths that the hips sink, for each square of the stride's scale.

HWY_INLINE void warp_legs(const LegWarp& rig, const BodyLanes& bodies, WarpState<Real>& warp) {
    const FloorTurn turn(warp.direction);
    Vec3 targets[max_feet];
    bodies.for_each_legs([&](int legs) HWY_ATTR {
        const FootShape<Real> shape = bodies.shape(legs);
        const Vec3 ankle = ankle_of(bodies, legs, shape);
        const Vec2 step = warp.along * dot(on_floor(ankle - shape.standing), warp.along);
        targets[legs] = at_height(turn(on_floor(ankle) + step * warp.stretch), ankle.y);
        warp.distance = max(warp.distance, length(targets[legs] - ankle));
    });
    warp.distance = bodies.most(warp.distance);

    // With no spine to twist back, the chest would turn away with the hips.
    const Real pelvis = warp.direction * (rig.trunk.spine_count > 0 ? pelvis_share : 0.0f);
    const Real crouch = crouch_by_stride * rig.feet[0].shape.length * max(warp.stretch * (2.0f + warp.stretch), 0.0f);
    if (const Flags moves = pelvis != 0.0f || crouch > 0.0f; any(moves))
        bend_trunk(bodies, rig.trunk, upwards(-pelvis), upwards(0.0f), turn_by(pelvis), upwards(-crouch), moves);
    const Real foot_turn = foot_share * warp.direction - pelvis;
    bodies.for_each_legs([&](int legs) HWY_ATTR {
        reach(bodies, legs, {.target = targets[legs], .roll = -foot_turn}, turn_by(foot_turn), everywhere());
    });
}

HWY_FLATTEN inline void warp_legs(const LegWarp& rig, const Bodies& all_bodies) noexcept {
    const auto stored = [&](int member) -> auto& {
        return *reinterpret_cast<WarpState<float>*>(all_bodies.members[member].state);
    };
    const BodyLanes bodies(all_bodies, rig.feet);
    auto warp = bodies.load<WarpState<Real>>(stored);
    warp_legs(rig, bodies, warp);
    bodies.store(warp, stored);
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
