#pragma once

#include <optional>
#include <vector>

#include "graph/graph.h"
#include "sinew/description.h"

namespace sinew {

/// What a `Controller` needs to know of a character.
struct Movement {
    Movement() = default;
    Movement(const Description& description, const Graph& graph);

    /// How fast it can go that way, which is a unit (left, forward), without turning to face it.
    [[nodiscard]] float top_speed(const glm::vec2& direction) const noexcept;

    // A parameter that the graph lacks has an id that `Instance::set` ignores.
    ParameterId speed{-1};
    ParameterId turn{-1};
    ParameterId turn_rate{-1};
    ParameterId distance{-1};
    ParameterId targeted{-1};
    ParameterId velocity_x{-1};
    ParameterId velocity_z{-1};

    GaitSpeeds speeds;
    float hip_height = 1.0f;
    float stepping_speed = 0.0f;  ///< The least at which it keeps stepping, and looks right; 0 if it has no gait.
    bool steps_on_the_spot = false;
    bool may_steer = false;  ///< Some node can make a turn by root motion.

private:
    std::vector<glm::vec2> velocities_;  ///< Of the upright gaits.
    bool has_side_steps_ = false;
};

}  // namespace sinew
