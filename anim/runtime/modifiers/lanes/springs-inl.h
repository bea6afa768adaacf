// `Springs`' arithmetic. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_SPRINGS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_SPRINGS_INL_H
#undef SINEW_MODIFIERS_LANES_SPRINGS_INL_H
#else
#define SINEW_MODIFIERS_LANES_SPRINGS_INL_H
#endif

#include "modifiers/lanes/colliders-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

constexpr float spring_step = 1.0f / 60.0f;
constexpr int settling_steps = 90;  // Taken before the first frame, so that hair starts where it hangs.
constexpr float settling_drag = 0.25f;
constexpr float straightening = 0.3f;  // The share of too sharp a bend that a step takes out.

using Rigid = RigidMotion<Real>;

HWY_INLINE Rigid operator*(const Rigid& outer, const Rigid& inner) {
    return {outer.turn * inner.turn, outer.shift + outer.turn * inner.shift};
}

HWY_INLINE Rigid inverse(const Rigid& motion) {
    return {conjugate(motion.turn), conjugate(motion.turn) * (upwards(0.0f) - motion.shift)};
}

/// What takes `from` to `to`, but for any change of scale.
HWY_INLINE Rigid motion_between(const Frame& from, const Frame& to) {
    const Mat3 rows = cofactors(from);
    const Real factor = 1.0f / dot(rows.x, from.x.axes);
    const Mat3 turn{transform_vector(to, rows.x * factor), transform_vector(to, rows.y * factor),
                    transform_vector(to, rows.z * factor)};
    return {rotation_of(to_frame(turn, upwards(0.0f))), to.translation() - turn * from.translation()};
}

/// One evaluation.
class SpringPass {
public:
    HWY_INLINE SpringPass(const Springs& rig, const BodyLanes& bodies, const Springs::Parts* states)
        : rig_(rig), bodies_(bodies), states_(states) {}

    HWY_INLINE void run() const {
        const auto stored = [&](int member) -> auto& {
            return *states_[member].clock;
        };
        auto clock = bodies_.load<SpringClock<Real>>(stored);
        const Flags has_past = clock.has_past != 0.0f;
        const Flags is_new = clock.has_settled == 0.0f;
        if (any(!has_past)) start_over(bodies_.only(!has_past), is_new);
        follow_spaces(clock, has_past);
        for (int step = 0; step < settling_steps && any(is_new); ++step)
            solve(bodies_.only(is_new), {1.0f, 1.0f, 1.0f, true, 1.0f - settling_drag});

        const Real seconds = clock.seconds;
        Real time = spring_step - select(is_new, 0.0f, clock.since_step);
        Real left = 1.0f;  // Of the frame.
        for (Flags is_due; any(is_due = time <= 1.0001f * seconds); time = select(is_due, time + spring_step, time)) {
            const Real through = min(time / seconds, 1.0f);
            solve(bodies_.only(is_due), {through, 1.0f - (1.0f - through) / max(left, 1e-6f), 1.0f, true});
            left = 1.0f - through;
        }
        clock.since_step = clamp(seconds - (time - spring_step), 0.0f, 0.9999f * spring_step);
        if (const Flags is_left = clock.since_step > 1e-3f * spring_step || seconds < 1e-3f * spring_step; any(is_left))
            solve(bodies_.only(is_left), {1.0f, 1.0f, clock.since_step * (1.0f / spring_step), false});

        clock.has_settled = select(write_pose(clock.min_weight < 1.0f), 1.0f, 0.0f);
        bodies_.store(clock, stored);
    }

private:
    /// A `share` of a step, against the pose that far `through` the frame.
    struct Step {
        Real through;
        Real onward;  ///< The same instant, as a share of the way from the step before to the frame's end.
        Real share;
        bool is_kept;
        float motion_kept = 1.0f;
    };

    /// Finds a field of one of a list in each member's state.
    template <class Whole, class Field>
    [[nodiscard]] HWY_INLINE auto at(Whole* Springs::Parts::*list, std::size_t index, Field Whole::*field) const {
        return [=, states = states_](int member) -> Field& { return (states[member].*list)[index].*field; };
    }
    [[nodiscard]] HWY_INLINE auto space(std::size_t index, auto field) const {
        return at(&Springs::Parts::spaces, index, field);
    }
    [[nodiscard]] HWY_INLINE auto solid(std::size_t index) const {
        return [ index, states = states_ ](int member) -> auto& {
            return states[member].solids[index];
        };
    }
    [[nodiscard]] HWY_INLINE auto link(std::size_t index, auto field) const {
        return at(&Springs::Parts::links, index, field);
    }

    template <class Wide>
    [[nodiscard]] HWY_INLINE Wide load(const auto& find) const {
        return bodies_.load<Wide>(find);
    }

    [[nodiscard]] HWY_INLINE AnimatedBone<Real> animated(const Springs::Link& own) const {
        const Frame joint = bodies_.joint(own.joint);
        return {joint.translation(), own.next == no_joint
                                         ? transform_vector(joint, broadcast<Vec3>(own.tip))
                                         : bodies_.joint(own.next).translation() - joint.translation()};
    }

    /// After a teleport the chains are as they were against the body. New ones start as they are animated.
    HWY_NOINLINE void start_over(const BodyLanes& some, const Flags& is_new) const {
        for (std::size_t index = 0; index < rig_.solids.size(); ++index)
            some.store(place_of(bodies_, rig_.solids[index]), solid(index));
        for (std::size_t index = 0; index < rig_.centres.size(); ++index)
            some.store(Rigid{identity(), upwards(0.0f)}, space(index, &SpringSpace::from_step));
        for (std::size_t index = 0; index < rig_.links.size(); ++index) {
            const AnimatedBone<Real> now = animated(rig_.links[index]);
            const auto swing = load<LinkSwing<Real>>(link(index, &LinkState::swing));
            const Vec3 moved = now.head - load<AnimatedBone<Real>>(link(index, &LinkState::last)).head;
            some.store(LinkSwing<Real>{select(is_new, now.head + now.along, swing.tip + moved), upwards(0.0f),
                                       select(is_new, now.head, swing.head + moved)},
                       link(index, &LinkState::swing));
            some.store(now, link(index, &LinkState::last));
        }
    }

    HWY_INLINE void follow_spaces(const SpringClock<Real>& clock, Flags has_past) const {
        for (std::size_t index = 0; index < rig_.centres.size(); ++index) {
            Rigid to_last;
            if (rig_.centres[index] == no_joint) {
                const Quat turn = turn_by(clock.turn);
                to_last = {turn, (turn * turn_by(-clock.heading)) * clock.moved};
            } else {
                const Frame centre = bodies_.joint(rig_.centres[index]);
                to_last = motion_between(centre, load<Frame>(space(index, &SpringSpace::centre)));
                bodies_.store(centre, space(index, &SpringSpace::centre));
            }
            to_last = select(has_past, to_last, Rigid{identity(), upwards(0.0f)});
            bodies_.store(to_last, space(index, &SpringSpace::to_last));
            const auto from_step = space(index, &SpringSpace::from_step);
            bodies_.store(inverse(to_last) * load<Rigid>(from_step), from_step);
        }
    }

    HWY_FLATTEN HWY_NOINLINE void solve(const BodyLanes& some, const Step& step) const {
        for (std::size_t index = 0; index < rig_.centres.size(); ++index) {
            const auto to_last = load<Rigid>(space(index, &SpringSpace::to_last));
            const Real back = 1.0f - step.through;
            const Quat turn{to_last.turn.axis * copysign(back, to_last.turn.w), mix(1.0f, abs(to_last.turn.w), back)};
            const Rigid to_instant{normalize(turn), to_last.shift * back};
            const Rigid carry = to_instant * load<Rigid>(space(index, &SpringSpace::from_step));
            some.store(to_frame(to_matrix(carry.turn), carry.shift), space(index, &SpringSpace::carry));
            if (step.is_kept) some.store(inverse(to_instant), space(index, &SpringSpace::from_step));
        }
        for (std::size_t index = 0; index < rig_.solids.size(); ++index) {
            const auto last = load<SolidPlace<Real>>(solid(index));
            const SolidPlace<Real> now = place_of(bodies_, rig_.solids[index]);
            const Vec3 axis = mix(last.axis, now.axis, step.onward);
            some.store(
                SolidPlace<Real>{mix(last.start, now.start, step.onward), axis, 1.0f / max(dot(axis, axis), 1e-20f)},
                solid(index));
        }
        LinkPose<Real> pose{};
        for (std::size_t index = 0; index < rig_.links.size(); ++index) {
            pose = solve_link(some, step, index, above(index, pose, &LinkState::solved));
            some.store(pose, link(index, &LinkState::solved));
        }
    }

    /// The pose of a link's parent, which is most often that of the link before.
    [[nodiscard]] HWY_INLINE LinkPose<Real> above(std::size_t index, const LinkPose<Real>& before,
                                                  LinkPose<float> LinkState::*which) const {
        const int parent = rig_.links[index].parent;
        if (parent < 0) return {upwards(0.0f), upwards(0.0f), identity()};
        return parent + std::size_t{1} == index ? before : load<LinkPose<Real>>(link(parent, which));
    }

    [[nodiscard]] HWY_INLINE LinkPose<Real> solve_link(const BodyLanes& some, const Step& step, std::size_t index,
                                                       const LinkPose<Real>& parent) const {
        const Springs::Link& own = rig_.links[index];
        const Springs::Chain& chain = rig_.chains[own.chain];
        const auto last = load<AnimatedBone<Real>>(link(index, &LinkState::last));
        const AnimatedBone<Real> now = animated(own);
        const Vec3 anchor = mix(last.head, now.head, step.through);
        const Vec3 rest_way = parent.turn * unit_or(mix(last.along, now.along, step.through), upwards(-1.0f));
        SwingingBone bone{parent.head + parent.turn * (anchor - parent.anchor), length(now.along)};

        const auto carry = load<Frame>(space(chain.space, &SpringSpace::carry));
        const auto swing = load<LinkSwing<Real>>(link(index, &LinkState::swing));
        const Vec3 last_tip = transform_point(carry, swing.tip);
        const Vec3 pull = broadcast<Vec3>(chain.gravity) + rest_way * chain.stiffness;
        const Vec3 motion = transform_vector(carry, swing.tip_motion) * ((1.0f - chain.drag) * (1.0f - chain.damping));
        const Vec3 head_motion = bone.head - transform_point(carry, swing.head);
        bone.way = unit_or(
            last_tip - bone.head + head_motion * chain.damping + (motion + pull * spring_step) * step.share, rest_way);
        const Real cosine = dot(bone.way, rest_way);
        if (const Flags is_sharp = cosine < own.min_cosine; any(is_sharp)) {
            const Real excess = 1.0f - own.max_bend / atan2(length(cross(bone.way, rest_way)) + 1e-9f, cosine);
            const Vec3 eased = mix(bone.way, rest_way, step.share * straightening * excess);
            bone.way = select(is_sharp, unit_or(eased, rest_way), bone.way);
        }
        for (const auto& [collider, margin] : own.contacts) {
            keep_clear(bone, rig_.solids[collider].shape, load<SolidPlace<Real>>(solid(collider)), margin,
                       chain.whole_bones);
        }
        if (step.is_kept) {
            const Vec3 tip = bone.at(1.0f);
            some.store(LinkSwing<Real>{tip, (tip - last_tip) * step.motion_kept, bone.head},
                       link(index, &LinkState::swing));
        }
        Quat turn{cross(rest_way, bone.way), 1.0f + Real(dot(rest_way, bone.way))};
        if (const Flags is_reversed = turn.w < 1e-6f; any(is_reversed))
            turn = select(is_reversed, rotation_between(rest_way, bone.way), turn);
        return {anchor, bone.head, normalize(select(bone.length > 1e-7f, turn, identity()) * parent.turn)};
    }

    /// Returns whether all is finite.
    [[nodiscard]] HWY_INLINE Flags write_pose(Flags gives_way) const {
        const auto solved_turn = [&](std::size_t index) HWY_ATTR {
            return load<Quat>([&](int member) -> auto& { return states_[member].links[index].solved.turn; });
        };
        LinkPose<Real> shown{};
        Real sum = 0.0f;
        for (std::size_t index = 0; index < rig_.links.size(); ++index) {
            const Springs::Link& own = rig_.links[index];
            const AnimatedBone<Real> now = animated(own);
            const LinkPose<Real> parent = above(index, shown, &LinkState::shown);
            shown = {now.head, parent.head + parent.turn * (now.head - parent.anchor), solved_turn(index)};
            if (any(gives_way)) {
                const Quat swing = own.parent < 0 ? shown.turn : conjugate(solved_turn(own.parent)) * shown.turn;
                const Real weight = bodies_.load_number([&](int member) { return states_[member].weights[own.chain]; });
                shown.turn = select(gives_way, parent.turn * part_of(swing, weight), shown.turn);
            }
            bodies_.store(now, link(index, &LinkState::last));
            bodies_.store(shown, link(index, &LinkState::shown));
            bodies_.move(own.carried, rigid_move(shown.anchor, to_matrix(shown.turn), shown.head), everywhere());
            sum = sum + abs(shown.turn.w) + abs(shown.head.x);
        }
        return sum < 1e30f;
    }

    const Springs& rig_;
    const BodyLanes& bodies_;
    const Springs::Parts* states_;
};

HWY_FLATTEN inline void swing_springs(const Springs& rig, const Bodies& all_bodies,
                                      const Springs::Parts* states) noexcept {
    const BodyLanes bodies(all_bodies, {});
    SpringPass(rig, bodies, states).run();
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
