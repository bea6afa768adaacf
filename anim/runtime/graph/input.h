#pragma once

#include <cmath>

#include "graph/state_block.h"

namespace sinew {

/// A compiled `InputSpec`: a constant, or a parameter followed by a critically damped spring.
/// The spring is stepped in closed form, so the frame rate does not matter.
struct NodeInput {
    struct Follower {
        float value;
        float velocity;
    };

    Slot<float> parameter;
    Slot<Follower> follower;
    float constant = 0.0f;
    float stiffness = 0.0f;  ///< 0 follows at once.
    bool is_constant = true;

    [[nodiscard]] float get(State state) const noexcept { return is_constant ? constant : state[follower].value; }

    /// Where it is heading.
    [[nodiscard]] float goal(State state) const noexcept { return is_constant ? constant : state[parameter]; }

    void snap(State state) const noexcept { state[follower] = {state[parameter], 0.0f}; }

    /// Returns whether it is still on its way.
    bool follow(State state, float seconds) const noexcept {
        Follower& now = state[follower];
        const float target = state[parameter];
        const float gap = now.value - target;
        if (stiffness == 0.0f ||
            std::abs(gap) * stiffness + std::abs(now.velocity) < 2e-4f * stiffness * (1.0f + std::abs(target))) {
            now = {target, 0.0f};
            return false;
        }
        if (seconds == 0.0f) return true;
        const float decay = std::exp(-stiffness * seconds);
        const float drift = (now.velocity + stiffness * gap) * seconds;
        now = {target + (gap + drift) * decay, (now.velocity - stiffness * drift) * decay};
        return true;
    }
};

}  // namespace sinew
