#include "app/scene/controllers/jumper.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/scene/actor.h"
#include "app/scene/input.h"
#include "sinew/clip.h"
#include "sinew/description.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float gravity = 9.81f;
constexpr float longest_wind_up = 0.45f;
constexpr float patience = 0.15f;      // How long a key press, or a trigger, waits to be taken.
constexpr float landing_drag = 12.0f;  // Per second.
constexpr float running_drag = 2.0f;

float lowest_foot(const Description& description, std::span<const Transform> local_pose) {
    const std::vector<Affine> pose = to_model_space(description.skeleton, local_pose);
    float lowest = std::numeric_limits<float>::max();
    for (const Leg& leg : description.body.legs) {
        if (leg.ankle == no_joint) continue;
        lowest = std::min(
            {lowest, transform_point(pose[leg.ankle], leg.heel).y, transform_point(pose[leg.ankle], leg.tip).y});
    }
    return lowest;
}

}  // namespace

float takeoff_time(const Description& description, const Clip& clip) {
    const RawClip raw = to_raw_clip(clip, description.skeleton);
    const float clear = lowest_foot(description, raw.pose(0)) + 0.03f * description.body.hip_height;
    for (int frame = 1; frame < raw.frame_count; ++frame) {
        if (lowest_foot(description, raw.pose(frame)) > clear) return raw.time_of(frame - 1);
    }
    return raw.duration;
}

void Jumper::fit(const Description& description) {
    height = 0.28f * description.body.height;
    const Clip* start = description.role("jump_start");
    wind_up = 0.0f;
    if (!start) return;
    // A clip that ended while the character was still grounded would lead straight to the landing.
    wind_up = std::min({takeoff_time(description, *start), 0.9f * start->duration, longest_wind_up});
}

bool Jumper::is_asked(const Input& input) {
    return input.keys.contains("J") || input.keys.contains("PadA");
}

float Jumper::flight_seconds() const noexcept {
    return std::sqrt(8.0f * height / gravity);
}

void Jumper::steer(Actor& actor, bool is_held, float seconds) {
    if (trigger_left_ > 0.0f) {
        trigger_left_ -= seconds;
        if (trigger_left_ <= 0.0f) actor.set("jump", 0.0f);
    }
    if (is_held && !was_held_) wish_left_ = patience;
    was_held_ = is_held;
    if (wish_left_ > 0.0f && !flight_time_ && actor.get("crouch") < 0.5f) start(actor, graph_velocity_);
    wish_left_ = std::max(wish_left_ - seconds, 0.0f);

    if (flight_time_) {
        fly(actor, seconds);
    } else {
        momentum_ *= std::exp(-(actor.get("speed") > 0.0f ? running_drag : landing_drag) * seconds);
        if (glm::length(momentum_) <= std::max(glm::length(graph_velocity_), 1e-3f)) momentum_ = glm::vec3(0.0f);
    }
}

void Jumper::keep_momentum(Actor& actor, float seconds) {
    if (!(seconds > 0.0f)) return;
    graph_velocity_ = actor.instance.root_motion().position / seconds;
    graph_velocity_.y = 0.0f;
    if (momentum_ == glm::vec3(0.0f)) return;
    actor.move(turn_by(actor.placement().heading) * (momentum_ - graph_velocity_) * seconds);
}

void Jumper::start(Actor& actor, const glm::vec3& velocity) {
    actor.set("jump", 1.0f);
    trigger_left_ = patience;
    wish_left_ = 0.0f;
    if (!actor.instance.character().find_parameter("grounded")) return;
    flight_time_ = actor.get("speed") > 0.0f ? 0.0f : -wind_up;  // On the move it leaves from the stride.
    if (glm::length(velocity) > glm::length(momentum_)) momentum_ = velocity;
}

void Jumper::fly(Actor& actor, float seconds) {
    const float time = *flight_time_ += seconds;
    const float flight = flight_seconds();
    const bool is_in_air = time > 0.0f && time < flight;
    const float rise = is_in_air ? 0.5f * gravity * time * (flight - time) : 0.0f;
    actor.move({0.0f, rise - actor.position().y, 0.0f});
    actor.set("grounded", is_in_air ? 0.0f : 1.0f);
    if (time >= flight) flight_time_.reset();
}

}  // namespace sinew
