#include "modifiers/foot_lock.h"

#include <utility>

#include "sinew/maths.h"

namespace sinew {
namespace {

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
float room_left(float size, float limit) {
    return limit > 0.0f ? 1.0f - smooth_step(0.75f * limit, limit, size) : 0.0f;
}

}  // namespace

void FootLock::update(const FootPose& foot, float leg_length, const FeetSpec& settings, const BodyStep& step,
                      float firmest, float lead) noexcept {
    offset = step.old_from_new.undo(offset);
    return_velocity = step.old_from_new.undo(return_velocity);
    step_progress = std::min(step_progress + step.seconds / step_seconds, 1.0f);

    // A full contact is believed even if the clip hovers. One that is ramping, or blended, must touch the floor.
    const float allowed = leg_length * glm::mix(touching, hovering, smooth_step(0.7f, 1.0f, foot.contact));
    const float planted =
        smooth_step(0.45f, 0.8f, foot.contact) * (1.0f - smooth_step(allowed, 3.0f * allowed, foot.height));

    const float last_hold = std::exchange(hold, std::min(planted * (1.0f - airborne()), firmest));
    const float held = step.seconds > 0.0f ? std::min(hold, last_hold) : 0.0f;

    const SpringStep spring(settings.release, step.seconds * (1.0f - held));
    const float kept_speed = held > 0.0f ? std::exp(-40.0f * held * step.seconds) : 1.0f;
    const glm::vec2 ankle = on_floor(foot.ankle);
    spring.pull(offset, return_velocity, lead == 0.0f ? glm::vec2(0.0f) : FloorTurn(lead)(ankle) - ankle);
    spring.pull(twist, return_spin, lead);
    return_velocity *= kept_speed;
    return_spin *= kept_speed;

    // Only the body's turning is taken away: a pivot that the animator made is kept.
    const float most_twist = glm::radians(settings.most_twist);
    twist -= held * step.steering * (twist * step.steering < 0.0f ? room_left(std::abs(twist), most_twist) : 1.0f);
    twist = std::clamp(twist, -most_twist, most_twist);

    const FloorTurn twisted(twist);
    const float per_give = 1.0f / (sole_give * leg_length);
    glm::vec2 slide(0.0f);
    float total_load = 0.0f;
    for (int point = 0; point < sole_points; ++point) {
        const glm::vec2 pivot = ankle + twisted(foot.pivots[point] - ankle);
        const float depth =
            (foot.height - foot.sole[point].y) * per_give + (point == ball_point ? ball_bias / sole_give : 0.0f);
        const float load = foot.height > hovering * leg_length && held == 0.0f ? 1.0f : std::exp(depth);
        slide += load * (pivot + step.travel - step.old_from_new.undo(last_pivots[point]));
        total_load += load;
        last_pivots[point] = pivot;
    }
    speed = step.seconds > 0.0f ? glm::length(slide) / (total_load * step.seconds) : speed;
    if (held == 0.0f) return;

    const float most_drift = settings.most_drift * leg_length;
    const float drift = glm::length(offset);
    offset -= slide * (held / total_load);
    if (const float wanted = glm::length(offset); wanted > drift) {
        offset *= std::min(glm::mix(drift, wanted, room_left(drift, most_drift)), most_drift) / wanted;
    }
}

void FootLock::clear_floor(float height, float leg_length, float share, float seconds) noexcept {
    if (share == 0.0f && clearance < 1e-6f * leg_length) {
        clearance = 0.0f;
        return;
    }
    const float needed = swing_clearance * leg_length * smooth_step(0.5f, 2.5f, speed / leg_length);
    const float wanted = share * (1.0f - hold) * std::max(needed - std::max(height, 0.0f), 0.0f);
    clearance = glm::mix(wanted, clearance, std::exp(-seconds / clearing_seconds));
}

float FootLock::untidiness(float leg_length) const noexcept {
    return std::max(glm::length(offset) / (tidy_offset * leg_length), std::abs(twist) / tidy_twist);
}

bool FootLock::is_at_limit(float leg_length, const FeetSpec& settings) const noexcept {
    return settings.most_drift > 0.0f && room_left(glm::length(offset), settings.most_drift * leg_length) < 1.0f;
}

void FootLock::begin_step(float leg_length) noexcept {
    step_progress = 0.0f;
    step_height = leg_length * std::min(0.015f * untidiness(leg_length), 0.06f);
}

float FootLock::airborne() const noexcept {
    return smooth_step(0.0f, 0.2f, step_progress) - smooth_step(0.85f, 1.0f, step_progress);
}

float FootLock::lift() const noexcept {
    const float arc = 4.0f * step_progress * (1.0f - step_progress);
    return std::max(step_height * arc * arc, clearance);
}

}  // namespace sinew
