#pragma once

#include "modifiers/foot.h"
#include "sinew/post_spec.h"

namespace sinew {

/// Holds a planted foot still by taking away the slide of whichever part of the sole is lowest, so that the foot
/// still rolls from heel to toe. All in model space, on the floor's plane.
struct FootLock {
    std::array<glm::vec2, sole_points> last_pivots{};  ///< Twisted, but without `offset`.
    glm::vec2 offset{0.0f};
    glm::vec2 return_velocity{0.0f};
    float twist = 0.0f;  ///< About the ankle.
    float return_spin = 0.0f;
    float hold = 0.0f;           ///< 1 while it does not slide at all.
    float step_progress = 1.0f;  ///< Of a small step back to its animation; 1 when there is none.
    float step_height = 0.0f;
    float speed = 0.0f;  ///< Of the animated foot over the ground.
    float clearance = 0.0f;

    /// It holds no more firmly than `firmest`. A foot in the air is turned `lead` radians round the body, to land ahead
    /// of a turn.
    void update(const FootPose& foot, float leg_length, const FeetSpec& settings, const BodyStep& step, float firmest,
                float lead) noexcept;

    /// Lifts a swinging foot, by `share`, where it would skim the floor.
    void clear_floor(float height, float leg_length, float share, float seconds) noexcept;

    /// Above 1, the foot is far enough from its animation to be worth a step.
    [[nodiscard]] float untidiness(float leg_length) const noexcept;
    /// Whether it is so far from its animation that it starts to be dragged.
    [[nodiscard]] bool is_at_limit(float leg_length, const FeetSpec& settings) const noexcept;
    void begin_step(float leg_length) noexcept;
    [[nodiscard]] bool is_stepping() const noexcept { return step_progress < 1.0f; }

    /// 1 through the middle of a step, and 0 at its ends.
    [[nodiscard]] float airborne() const noexcept;

    /// How high a step has lifted the foot.
    [[nodiscard]] float lift() const noexcept;
};

}  // namespace sinew
