#include "app/scene/controllers/directional.h"

#include <algorithm>
#include <cmath>

#include "app/scene/actor.h"
#include "app/scene/input.h"
#include "sinew/description.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

float cross(glm::vec2 first, glm::vec2 second) noexcept {
    return first.x * second.y - first.y * second.x;
}

}  // namespace

void Directional::fit(const Description& description) {
    speeds_ = description.gait_speeds();
    clip_velocities_.clear();
    for (const Role& role : description.roles) {
        const Clip* clip = description.role(role.name);
        if (clip && !clip->foot_downs.empty() && !role.name.starts_with("crouch")) {
            clip_velocities_.push_back(clip->natural_rate * clip->velocity());
        }
    }
}

/// Where a ray leaves the hull of the clips' velocities, which is as fast as a blend of them can go.
float Directional::top_speed(glm::vec2 direction) const noexcept {
    float top = 0.0f;
    for (const glm::vec2 first : clip_velocities_) {
        for (const glm::vec2 second : clip_velocities_) {
            const float before = cross(first, direction);
            const float after = cross(direction, second);
            if (before >= 0.0f && after >= 0.0f && before + after > 1e-6f) {
                top = std::max(top, cross(first, second) / (before + after));
            }
        }
        if (std::abs(cross(first, direction)) < 1e-3f) top = std::max(top, glm::dot(first, direction));
    }
    return top;
}

void Directional::sidestep(Actor& actor, glm::vec2 move, float speed) const {
    const float tilt = glm::length(move);
    const glm::vec2 velocity = tilt > 0.0f ? move * std::min(speed, top_speed(move / tilt)) : move;
    actor.set("targeted", 1.0f);
    actor.set("velocity_x", velocity.x);
    actor.set("velocity_z", velocity.y);
    actor.set("speed", glm::length(velocity));
}

void Directional::pivot(Actor& actor, const Input& input, float view_heading, float seconds) {
    const glm::vec2 move = wished_move(input);
    actor.set("targeted", 0.0f);
    if (move == glm::vec2(0.0f)) {
        actor.set("speed", 0.0f);
        turner_.coast(actor, seconds);
        return;
    }
    turner_.face(actor, view_heading + std::atan2(-move.x, move.y), seconds);
    actor.set("speed", glm::length(move) * wished_speed(input, speeds_));
}

void Directional::circle(Actor& actor, const Input& input, const glm::vec3& target, float seconds) {
    const glm::vec3 offset = target - actor.position();
    const float reach = actor.description().body.hip_height;
    const float distance = std::hypot(offset.x, offset.z);
    const float bearing = distance > 0.1f * reach ? std::atan2(offset.x, offset.z) : actor.placement().heading;
    turner_.face(actor, bearing, seconds);

    glm::vec2 move = wished_move(input) * glm::vec2(-1.0f, 1.0f);
    const float speed = wished_speed(input, speeds_);
    const float braking_distance = std::max(0.5f * speed, 1e-3f);
    if (move.y > 0.0f) move.y *= std::clamp((distance - reach) / braking_distance, 0.0f, 1.0f);
    sidestep(actor, FloorTurn(bearing - actor.placement().heading)(move), speed);
}

}  // namespace sinew
