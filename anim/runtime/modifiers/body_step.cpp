#include "modifiers/body_step.h"

#include <utility>

namespace sinew {
namespace {

constexpr float longest_gap = 0.25f;   ///< Seconds.
constexpr float fastest_run = 25.0f;   ///< Leg lengths a second.
constexpr float hardest_start = 8.0f;  ///< Leg lengths a second gained in one step; a sprint from standing.
constexpr float longest_nudge = 0.1f;  ///< Leg lengths; covers a host's collision pushing the character aside.
constexpr float fastest_turn = 30.0f;  ///< Radians a second.

}  // namespace

bool BodyTracker::follow(const ModifierFrame& frame, float leg_length, BodyStep<float>& out_step) noexcept {
    const glm::vec3 moved = frame.placement.position - last_placement.position;
    const float turn = wrap_angle(frame.placement.heading - last_placement.heading);
    const float seconds = std::abs(frame.seconds);
    const float covered = glm::length(on_floor(moved)) * (1.0f / leg_length);
    const float farthest = leg_length * (0.5f + fastest_run * seconds);
    const bool follows_on = std::exchange(has_history, true) && seconds <= longest_gap &&
                            covered <= longest_nudge + (last_speed + hardest_start) * seconds &&
                            glm::dot(moved, moved) <= farthest * farthest &&
                            std::abs(turn) <= 1.0f + fastest_turn * seconds;
    last_placement = frame.placement;
    if (!follows_on) last_speed = 0.0f;
    if (seconds > 0.0f) last_speed = std::min(fastest_run, covered * (1.0f / seconds));
    if (follows_on) {
        out_step = {seconds, moved, wrap_angle(frame.placement.heading), turn, wrap_angle(turn - frame.clips_turn)};
    } else {
        out_step = {};
    }
    return follows_on;
}

}  // namespace sinew
