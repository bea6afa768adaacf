#include "graph/movement.h"

#include <algorithm>

#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew {
namespace {

float wedge(const glm::vec2& first, const glm::vec2& second) {
    return first.x * second.y - first.y * second.x;
}

}  // namespace

Movement::Movement(const Description& description, const Graph& graph)
    : speeds(description.gait_speeds()), hip_height(description.body.hip_height), steps_on_the_spot(graph.warps) {
    const auto find = [&graph](const char* name) { return ParameterId{index_of(graph.parameter_names, name)}; };
    speed = find("speed");
    turn = find("turn");
    turn_rate = find("turn_rate");
    distance = find("distance");
    targeted = find("targeted");
    velocity_x = find("velocity_x");
    velocity_z = find("velocity_z");
    may_steer = std::ranges::any_of(graph.nodes, [](const auto& entry) {
        return entry.first->kind() == NodeKind::manoeuvre || entry.first->kind() == NodeKind::matching;
    });
    // The default graph stands still below a twentieth of its walk.
    stepping_speed = (steps_on_the_spot ? 0.06f : 0.6f) * speeds.walk;

    for (const Role& role : description.roles) {
        const Clip* clip = description.role(role.name);
        if (!clip || clip->foot_downs.empty() || role.name.starts_with("crouch")) continue;
        const glm::vec2 velocity = velocities_.emplace_back(clip->natural_rate * clip->velocity());
        has_side_steps_ = has_side_steps_ || std::abs(velocity.x) > 1.5f * std::abs(velocity.y);
    }
    // What stands in for a missing side or a missing way back.
    for (std::size_t index = velocities_.size(); index-- > 0;)
        velocities_.push_back(velocities_[index] * glm::vec2(-1, 1));
    if (!description.role("walk_back") && !description.role("run_back")) velocities_.emplace_back(0.0f, -speeds.walk);
}

float Movement::top_speed(const glm::vec2& direction) const noexcept {
    float top = 0.0f;
    if (!has_side_steps_) {
        // The loops are warped, and nobody runs sideways at full tilt.
        for (const glm::vec2& velocity : velocities_) top = std::max(top, -velocity.y);
        const float ahead = glm::mix(speeds.walk, speeds.run, smooth_step(-0.6f, 0.9f, direction.y));
        return glm::mix(top, ahead, smooth_step(-0.3f, 0.0f, direction.y));
    }
    // Where the ray leaves the hull of the clips' velocities, which is as fast as a blend of them can go.
    for (const glm::vec2& first : velocities_) {
        for (const glm::vec2& second : velocities_) {
            const float before = wedge(first, direction);
            const float after = wedge(direction, second);
            if (before >= 0.0f && after >= 0.0f && before + after > 1e-6f)
                top = std::max(top, wedge(first, second) / (before + after));
        }
        if (std::abs(wedge(first, direction)) < 1e-3f) top = std::max(top, glm::dot(first, direction));
    }
    return top;
}

}  // namespace sinew
