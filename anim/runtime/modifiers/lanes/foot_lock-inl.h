// Holding one foot. Highway includes this once for each instruction set.
#if defined(SINEW_MODIFIERS_LANES_FOOT_LOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MODIFIERS_LANES_FOOT_LOCK_INL_H
#undef SINEW_MODIFIERS_LANES_FOOT_LOCK_INL_H
#else
#define SINEW_MODIFIERS_LANES_FOOT_LOCK_INL_H
#endif

#include "modifiers/feet.h"
#include "modifiers/lanes/maths-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

constexpr float step_seconds = 0.3f;
constexpr float clearing_seconds = 0.03f;

// In leg lengths.
constexpr float sole_give = 0.006f;  ///< Points this near the lowest share the load.
constexpr float ball_bias = 0.035f;  ///< The ball bears the load though the rest of the sole is this much lower.
constexpr float touching = 0.008f;
constexpr float hovering = 0.1f;
constexpr float tidy_offset = 0.05f;
constexpr float swing_clearance = 0.05f;

constexpr float tidy_twist = 0.25f;

/// The share of a change that is let through as a held value nears its limit.
HWY_INLINE Real room_left(Real size, Real limit) {
    return select(limit > 0.0f, 1.0f - smooth_step(size * (4.0f / limit) - 3.0f), 0.0f);
}

/// What the body did, in its present model space.
struct BodyMove {
    Real seconds;
    Vec2 travel;
    FloorTurn old_from_new;
    Real steering;
    Real lead;  ///< Radians round the body that a foot in the air is turned, to land ahead of a turn.
};

/// Holds a planted foot still by taking away the slide of whichever part of the sole is lowest, so that the foot
/// still rolls from heel to toe.
struct FootLock : FootHold<Real> {
    /// It holds no more firmly than `firmest`.
    HWY_INLINE void update(const FootPose<Real>& foot, Real leg_length, const FeetSpec& settings, const BodyMove& body,
                           Real firmest) {
        offset = body.old_from_new.undo(offset);
        return_velocity = body.old_from_new.undo(return_velocity);
        step_progress = min(step_progress + body.seconds * (1.0f / step_seconds), 1.0f);

        // A full contact is believed even if the clip hovers. One that is ramping, or blended, must touch the floor.
        const Real allowed = leg_length * mix(touching, hovering, smooth_step(0.7f, 1.0f, foot.contact));
        const Real planted =
            smooth_step(0.45f, 0.8f, foot.contact) * (1.0f - smooth_step(foot.height * (0.5f / allowed) - 0.5f));
        const Real last_hold = hold;
        hold = min(planted * (1.0f - airborne()), firmest);
        const Real held = select(body.seconds > 0.0f, min(hold, last_hold), 0.0f);
        ease_back(on_floor(foot.ankle), settings, body, held);

        const Vec2 slide = slide_of(foot, leg_length, body, held);
        speed = select(body.seconds > 0.0f, length(slide) / body.seconds, speed);
        const Flags is_held = held > 0.0f;
        if (!any(is_held)) return;
        const Real most_drift = settings.most_drift * leg_length;
        const Real drift = length(offset);
        offset = select(is_held, offset - slide * held, offset);
        const Real wanted = length(offset);
        const Real kept = min(mix(drift, wanted, room_left(drift, most_drift)), most_drift);
        if (const Flags is_dragged = is_held && wanted > drift && kept != wanted; any(is_dragged))
            offset = select(is_dragged, offset * (kept / wanted), offset);
    }

    /// Lifts a swinging foot, by `share`, where it would skim the floor.
    HWY_INLINE void clear_floor(Real height, Real leg_length, Real share, Real seconds) {
        const Flags lifts = share != 0.0f || clearance >= 1e-6f * leg_length;
        if (any(lifts)) {
            const Real needed = swing_clearance * leg_length * smooth_step(0.5f, 2.5f, speed / leg_length);
            const Real wanted = share * (1.0f - hold) * max(needed - max(height, 0.0f), 0.0f);
            clearance = mix(wanted, clearance, exp(seconds * (-1.0f / clearing_seconds)));
        }
        clearance = select(lifts, clearance, 0.0f);
    }

    /// Above 1, the foot is far enough from its animation to be worth a step.
    [[nodiscard]] HWY_INLINE Real untidiness(Real leg_length) const {
        return max(length(offset) / (tidy_offset * leg_length), abs(twist) * (1.0f / tidy_twist));
    }

    /// Whether it is so far from its animation that it starts to be dragged.
    [[nodiscard]] HWY_INLINE Flags is_at_limit(Real leg_length, const FeetSpec& settings) const {
        const Real free_drift = 0.75f * settings.most_drift * leg_length;
        return free_drift > 0.0f && dot(offset, offset) > free_drift * free_drift;
    }

    HWY_INLINE void begin_step(Flags wanted, Real leg_length) {
        if (HWY_LIKELY(!any(wanted))) return;
        step_progress = select(wanted, 0.0f, step_progress);
        step_height = select(wanted, leg_length * min(0.015f * untidiness(leg_length), 0.06f), step_height);
    }

    [[nodiscard]] HWY_INLINE Flags is_stepping() const { return step_progress < 1.0f; }

    /// 1 through the middle of a step, and 0 at its ends.
    [[nodiscard]] HWY_INLINE Real airborne() const {
        if (!any(is_stepping())) return 0.0f;
        return select(is_stepping(), smooth_step(0.0f, 0.2f, step_progress) - smooth_step(0.85f, 1.0f, step_progress),
                      0.0f);
    }

    /// How high a step has lifted the foot.
    [[nodiscard]] HWY_INLINE Real lift() const {
        const Real arc = 4.0f * step_progress * (1.0f - step_progress);
        return max(step_height * arc * arc, clearance);
    }

private:
    HWY_INLINE void ease_back(const Vec2& ankle, const FeetSpec& settings, const BodyMove& body, Real held) {
        const SpringStep spring(settings.release, body.seconds * (1.0f - held));
        spring.pull(offset, return_velocity, FloorTurn(body.lead)(ankle) - ankle);
        spring.pull(twist, return_spin, body.lead);
        const Real kept_speed = exp(-40.0f * held * body.seconds);
        return_velocity = return_velocity * kept_speed;
        return_spin = return_spin * kept_speed;

        // Only the body's turning is taken away: a pivot that the animator made is kept.
        const float most_twist = glm::radians(settings.most_twist);
        const Real room = select(twist * body.steering < 0.0f, room_left(abs(twist), most_twist), 1.0f);
        twist = clamp(twist - held * body.steering * room, -most_twist, most_twist);
    }

    /// Over the ground since the last update, of the sole's points by their load.
    HWY_INLINE Vec2 slide_of(const FootPose<Real>& foot, Real leg_length, const BodyMove& body, Real held) {
        const Vec2 ankle = on_floor(foot.ankle);
        const FloorTurn twisted(twist);
        const Real per_give = (1.0f / sole_give) / leg_length;
        const Flags is_high = foot.height > hovering * leg_length && held == 0.0f;
        Vec2 slide{0.0f, 0.0f};
        Real total_load = 0.0f;
#pragma GCC unroll 3
        for (int point = 0; point < sole_points; ++point) {
            const Vec2 pivot = ankle + twisted(foot.pivots[point] - ankle);
            const Real depth =
                (foot.height - foot.sole[point].y) * per_give + (point == ball_point ? ball_bias / sole_give : 0.0f);
            const Real load = select(is_high, 1.0f, exp(depth));
            slide = slide + (pivot + body.travel - body.old_from_new.undo(last_pivots[point])) * load;
            total_load = total_load + load;
            last_pivots[point] = pivot;
        }
        return slide * (1.0f / total_load);
    }
};

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
