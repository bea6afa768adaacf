#pragma once

#include <vector>

#include <glm/vec3.hpp>

#include "app/scene/controllers/steering.h"

namespace sinew {

/// The two ways to move in any direction, on WASD or a gamepad's left stick.
class Directional {
public:
    void fit(const Description& description);

    /// Pivotal movement: the character turns to face where it goes. Forward is `view_heading`.
    void pivot(Actor& actor, const Input& input, float view_heading, float seconds);

    /// Targeted movement: it faces `target` and steps sideways or back, through the parameters `targeted`,
    /// `velocity_x` and `velocity_z`. Forward is towards the target, which it stops short of.
    void circle(Actor& actor, const Input& input, const glm::vec3& target, float seconds);

    /// Sets those parameters and `speed` for a step along `move`, which is (left, forward) and at most 1 long.
    /// It goes no faster than the clips for that direction do.
    void sidestep(Actor& actor, glm::vec2 move, float speed) const;

private:
    [[nodiscard]] float top_speed(glm::vec2 direction) const noexcept;

    GaitSpeeds speeds_;
    std::vector<glm::vec2> clip_velocities_;
    Turner turner_;
};

}  // namespace sinew
