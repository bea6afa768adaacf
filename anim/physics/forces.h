#pragma once

#include "anim/physics/simulation.h"

// What acts on the parts: blows, muscles and gravity.
namespace sinew {

/// The blow is shared with the parts nearby, so that a hand is not torn from its arm.
void strike(const Anatomy& anatomy, std::span<PartState> parts, int struck, const glm::vec3& impulse) noexcept;

/// Simulates a frame in which muscles pull each part towards `animated`, which is the pose at the frame's end.
void follow_animation(Simulation& simulation, std::span<PartState> parts, std::span<const PartState> animated,
                      float seconds) noexcept;

/// Simulates the frame `settings.seconds`, for a body that has been limp for `limp_time`.
void fall_limp(const Anatomy& anatomy, Simulation& simulation, std::span<PartState> parts, StepSettings settings,
               float limp_time) noexcept;

}  // namespace sinew
