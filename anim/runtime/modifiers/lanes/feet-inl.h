// `Feet`'s arithmetic. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_FEET_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_FEET_INL_H
#undef SINEW_MODIFIERS_LANES_FEET_INL_H
#else
#define SINEW_MODIFIERS_LANES_FEET_INL_H
#endif

#include "modifiers/lanes/foot_lock-inl.h"
#include "modifiers/lanes/limbs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

constexpr float pelvis_seconds = 0.14f;
constexpr float gripping_seconds = 0.05f;
constexpr float lead_seconds = 0.28f;  ///< Nearly half of a walk's stance.
constexpr float max_lead = 0.55f;      ///< Radians.
constexpr float settle_delay = 0.2f;   ///< Seconds. A walk has both feet down for less.

// In leg lengths.
constexpr float leg_softness = 0.035f;
constexpr float straightest = 0.992f;
constexpr float floor_give = 0.004f;
constexpr float max_crouch = 0.07f;  ///< To reach a held foot.
constexpr float max_drag = 0.01f;
constexpr float max_float = 0.12f;  ///< That a foot out of reach rises, rather than slide.

/// How far under its hip an ankle `aside` from it can be, on a leg that spans `span`.
HWY_INLINE Real depth_at(Real span, const Vec2& aside) {
    return sqrt(max(span * span - dot(aside, aside), 0.25f * span * span));
}

/// Blending a bent leg with a straight one pushes the foot into the floor. One that is far under is meant to be.
HWY_INLINE Real lift_from_floor(Real height, Real leg_length) {
    const Real depth = max(-height / leg_length, 0.0f);
    const Real eased = select(depth < 2.0f * floor_give, depth * depth * (0.25f / floor_give), depth - floor_give);
    return leg_length * eased * (1.0f - smooth_step(0.2f, 0.6f, depth));
}

/// The slower it goes, the longer a foot stays down, and the further the body turns over it.
HWY_INLINE Real lead_of(const FeetInput<Real>& input) {
    const Real lead = clamp(lead_seconds * input.step.steering / input.step.seconds, -max_lead, max_lead);
    return select(input.step.seconds > 0.0f, input.locks * (1.0f - smooth_step(0.5f, 3.0f, input.speed)) * lead, 0.0f);
}

/// One evaluation.
template <int most_legs>
class FeetPass {
public:
    HWY_INLINE FeetPass(const Feet& rig, const BodyLanes& bodies, std::span<const Body> members,
                        const FeetInput<float>* inputs)
        : rig_(rig),
          bodies_(bodies),
          members_(members),
          inputs_(inputs),
          input_(bodies.load<FeetInput<Real>>([inputs](int member) -> auto& { return inputs[member]; })),
          body_{input_.step.seconds, travel_of(input_.step), FloorTurn(input_.step.turn), input_.step.steering,
                lead_of(input_)} {}

    HWY_FLATTEN HWY_NOINLINE void run() {
        const auto stored_lock = [this](int member, int foot) -> auto& {
            return state_of(member).feet()[foot].lock;
        };
        const auto stored_stance = [this](int member) -> auto& {
            return state_of(member).stance;
        };
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            legs_[legs].lock = bodies_.load<FootLock>(legs, stored_lock);
            hold(legs, legs_[legs]);
        });
        const bool has_ground = rig_.follows(members_[0].frame->ground);
        if (has_ground) fit_to_ground();
        stance_ = bodies_.load<BodyStance<Real>>(stored_stance);
        if (rig_.settings.settle) settle();
        if (has_ground && bodies_.foot_count() > 2) pitch_body();
        move_pelvis(has_ground ? stance_.floor : 0.0f);
        bodies_.store(stance_, stored_stance);
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            bend_leg(legs, legs_[legs]);
            bodies_.store(legs, legs_[legs].lock, stored_lock);
        });
    }

private:
    struct Leg {
        FootLock lock;
        FootPose<Real> animated;
        FootGoal<Real> goal;
        Limb limb;
        Real length;       ///< Down to the sole.
        Real limb_length;  ///< As posed.
        Real easy_span;  ///< Beyond it the leg would be straighter than it is animated, and near to snapping straight.
    };

    [[nodiscard]] HWY_INLINE StanceState& state_of(int member) const {
        return *reinterpret_cast<StanceState*>(members_[member].state);
    }

    HWY_INLINE void measure(int legs, Leg& leg) const {
        const FootShape<Real> shape = bodies_.shape(legs);
        const Frame ankle = bodies_.joint(legs, &FootLanes::ankle);
        const Frame ball = bodies_.joint(legs, &FootLanes::ball_joint);
        FootPose<Real>& foot = leg.animated;
        foot.ankle = transform_point(ankle, shape.ankle);
        foot.sole = {transform_point(ankle, shape.heel), transform_point(ball, shape.ball),
                     transform_point(ball, shape.tip)};
        foot.pivots = {on_floor(foot.sole[0]), on_floor(transform_point(ball, shape.ball_pivot)),
                       on_floor(foot.sole[2])};
        foot.height = min(min(foot.sole[0].y, foot.sole[1].y), foot.sole[2].y);
        foot.contact = clamp(leg.lock.contact, 0.0f, 1.0f);
        leg.length = shape.length;
        leg.limb = leg_of(bodies_, legs, shape, foot.ankle);
        leg.limb_length = length(leg.limb.middle - leg.limb.root) + length(leg.limb.end - leg.limb.middle);
        leg.easy_span = max(length(leg.limb.end - leg.limb.root), (1.0f - leg_softness) * leg.limb_length);
    }

    HWY_INLINE void hold(int legs, Leg& leg) const {
        measure(legs, leg);
        FootLock& lock = leg.lock;
        const Flags goes_on = input_.is_first == 0.0f;
        // A jump between takes can put a foot down while it is still moving.
        const Real firmest =
            select(input_.takes > 0.0f && goes_on, lock.hold + body_.seconds * (1.0f / gripping_seconds), 1.0f);
        lock.update(leg.animated, leg.length, rig_.settings, body_, input_.locks * firmest);
        // A gait that is blended with standing lifts its feet too little, and so does capture on other legs.
        const Real scuffing = max(smooth_step(0.0f, 0.1f, min(input_.gaits, 1.0f - input_.gaits)), input_.takes);
        lock.clear_floor(leg.animated.height, leg.length, select(goes_on, input_.locks * scuffing, 0.0f),
                         body_.seconds);
        step_if_held(leg, lock.is_at_limit(leg.length, rig_.settings));
        lock.contact = lock.contact * (1.0f - lock.airborne());
        const Real lift = lock.lift() + input_.locks * lift_from_floor(leg.animated.height, leg.length);
        leg.goal = {leg.animated.ankle + at_height(lock.offset, lift), turn_by(lock.twist), 0.0f};
    }

    /// A foot that can be held no longer catches up in the air, and is not dragged.
    HWY_INLINE void step_if_held(Leg& leg, Flags is_dragged) const {
        if (rig_.settings.settle)
            leg.lock.begin_step(is_dragged && leg.lock.hold > 0.5f && !leg.lock.is_stepping(), leg.length);
    }

    /// While the character stands, steps the foot that is most out of place, one foot at a time.
    HWY_INLINE void settle() {
        Real contact = 1.0f;
        Real progress = 1.0f;
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            contact = min(contact, legs_[legs].animated.contact);
            progress = min(progress, legs_[legs].lock.step_progress);
        });
        const Flags stands = input_.locks > 0.0f && bodies_.least(contact) > 0.7f;
        stance_.standing_time = select(stands, stance_.standing_time + body_.seconds, 0.0f);
        if (HWY_LIKELY(!any(stance_.standing_time > settle_delay))) return;

        Real worst = 0.0f;
        Real untidiness[most_legs];
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            worst = max(worst, untidiness[legs] = legs_[legs].lock.untidiness(legs_[legs].length));
        });
        worst = bodies_.most(worst);
        // A body that is still slowing down, or whose gait is about to lift a foot, steps only to save one from
        // dragging.
        const Flags has_stopped =
            length(body_.travel) <= 0.25f * rig_.leg_length * body_.seconds && input_.gaits < 0.01f;
        const Flags steps = stance_.standing_time > settle_delay && bodies_.least(progress) == 1.0f &&
                            worst > select(has_stopped, 1.0f, 3.5f);
        if (!any(steps)) return;
        Real first = static_cast<float>(max_feet);
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            first = select(untidiness[legs] == worst, min(first, bodies_.shape(legs).index), first);
        });
        first = bodies_.least(first);
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            legs_[legs].lock.begin_step(steps && bodies_.shape(legs).index == first, legs_[legs].length);
        });
    }

    HWY_NOINLINE void fit_to_ground() {
        FootPose<float> animated[width][most_legs];
        FootGoal<float> goals[width][most_legs]{};
        const auto goal = [&](int member, int foot) -> auto& {
            return goals[member][foot];
        };
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            bodies_.store(
                legs, legs_[legs].animated, [&](int member, int foot) -> auto& { return animated[member][foot]; });
            bodies_.store(legs, legs_[legs].goal, goal);
        });
        bodies_.for_each_member([&](int member) {
            rig_.fit_to_ground(members_[member], inputs_[member], animated[member], goals[member]);
        });
        bodies_.for_each_legs([&](int legs) HWY_ATTR { legs_[legs].goal = bodies_.load<FootGoal<Real>>(legs, goal); });
    }

    /// The feet do not turn with it.
    HWY_NOINLINE void pitch_body() {
        const Quat back = from_rotation_vector({stance_.pitch, 0.0f, 0.0f});
        const Mat3 turn = to_matrix({back.axis * -1.0f, back.w});
        bodies_.move(rig_.trunk.whole_body, to_frame(turn, upwards(0.0f)), everywhere());
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            Limb& limb = legs_[legs].limb;
            limb = {turn * limb.root, turn * limb.middle, turn * limb.end, turn * limb.bend_hint};
            legs_[legs].goal.turn = legs_[legs].goal.turn * back;
        });
    }

    HWY_INLINE void move_pelvis(Real floor) {
        Real deepest = 0.0f;
        bodies_.for_each_legs([&](int legs) HWY_ATTR {
            const Leg& leg = legs_[legs];
            const Real bears = max(leg.lock.hold, 1.0f - smooth_step(0.02f, 0.15f, leg.animated.height / leg.length));
            const Vec3 way = leg.goal.ankle - leg.limb.root;
            const Real lacking = max(floor - way.y - depth_at(leg.easy_span, on_floor(way)), 0.0f);
            const Real max_drop = max(floor - leg.goal.floor, 0.0f) + max_crouch * leg.length;
            deepest = max(deepest, bears * soft_limit(select(bears > 0.0f, lacking, 0.0f), 0.5f * max_drop, max_drop));
        });
        const Real wanted = floor - bodies_.most(deepest);
        stance_.pelvis = select(input_.is_first > 0.0f, wanted, stance_.pelvis);
        SpringStep(pelvis_seconds, body_.seconds).pull(stance_.pelvis, stance_.pelvis_speed, wanted);
        bodies_.raise(rig_.trunk.whole_body, stance_.pelvis);
    }

    /// A leg in one piece turns about its hip until it is over its spot.
    [[nodiscard]] static HWY_INLINE Vec3 swing_target(const Leg& leg) {
        const Limb& limb = leg.limb;
        const Vec2 spot = on_floor(select(limb.end.y >= limb.root.y, limb.end, leg.goal.ankle));
        return at_height(spot, limb.end.y + depth_at(leg.limb_length, on_floor(limb.end - limb.root)) -
                                   depth_at(leg.limb_length, spot - on_floor(limb.root)));
    }

    HWY_INLINE void bend_leg(int legs, Leg& leg) const {
        Limb& limb = leg.limb;
        for (Vec3* point : {&limb.root, &limb.middle, &limb.end}) point->y = point->y + stance_.pelvis;
        const Flags swings = bodies_.shape(legs).is_one_piece > 0.0f;

        // Until the body has come down, a foot out of reach stays over its spot.
        Vec3 target = leg.goal.ankle;
        const Vec3 way = target - limb.root;
        if (const Flags is_far = !swings && dot(way, way) > leg.easy_span * leg.easy_span; any(is_far)) {
            const Real span = soft_limit(length(way), leg.easy_span, straightest * leg.limb_length);
            const Real most = max_float * leg.length;
            const Vec3 raised =
                way + upwards(soft_limit(max(-way.y - depth_at(span, on_floor(way)), 0.0f), 0.5f * most, most));
            const Real distance = length(raised);
            target = select(is_far, limb.root + raised * min(span / distance, 1.0f), target);
            step_if_held(leg, is_far && distance - span > max_drag * leg.length);
        }
        if (HWY_UNLIKELY(any(swings))) target = select(swings, swing_target(leg), target);

        leg.lock.distance = length(target - limb.end);
        leg.lock.angle = select(swings, 0.0f, 2.0f * length(leg.goal.turn.axis));
        const Flags has_takes = input_.takes > 0.0f;
        const Flags bends = leg.lock.distance + leg.lock.angle > 1e-6f || has_takes;
        if (!any(bends)) return;
        bend_legs(bodies_, legs, limb, {.target = target, .roll = -0.5f * leg.lock.twist, .is_one_way = has_takes},
                  leg.goal.turn, bends);
    }

    const Feet& rig_;
    const BodyLanes& bodies_;
    std::span<const Body> members_;
    const FeetInput<float>* inputs_;
    FeetInput<Real> input_;
    BodyMove body_;
    BodyStance<Real> stance_;
    Leg legs_[most_legs];
};

template <int most_legs>
HWY_FLATTEN HWY_NOINLINE void plant_up_to(const Feet& rig, const Bodies& all_bodies, const FeetInput<float>* inputs) {
    const BodyLanes bodies(all_bodies, rig.feet);
    FeetPass<most_legs>(rig, bodies, all_bodies.members, inputs).run();
}

inline void plant_feet(const Feet& rig, const Bodies& bodies, const FeetInput<float>* inputs) noexcept {
    // In sixteen lanes a leg takes 6 kB, and a job's stack may be small.
    constexpr int few_legs = width > 8 ? 4 : max_feet;
    rig.feet.size() <= few_legs ? plant_up_to<few_legs>(rig, bodies, inputs)
                                : plant_up_to<max_feet>(rig, bodies, inputs);
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
