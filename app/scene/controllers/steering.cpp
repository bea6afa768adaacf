#include "app/scene/controllers/steering.h"

#include <algorithm>
#include <cmath>

#include "app/scene/actor.h"
#include "app/scene/input.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float dead_zone = 0.2f;
constexpr float spin_easing = 9.0f;  // Per second.
constexpr float facing_seconds = 0.5f;

}  // namespace

glm::vec2 live_stick(glm::vec2 stick) noexcept {
    const float tilt = glm::length(stick);
    if (!(tilt > dead_zone) || !std::isfinite(tilt)) return glm::vec2(0.0f);
    return stick / tilt * std::min((tilt - dead_zone) / (1.0f - dead_zone), 1.0f);
}

glm::vec2 wished_move(const Input& input) {
    const auto held = [&](const char* key, const char* arrow) {
        return input.keys.contains(key) || input.keys.contains(arrow) ? 1.0f : 0.0f;
    };
    const glm::vec2 keys{held("D", "Right") - held("A", "Left"), held("W", "Up") - held("S", "Down")};
    return keys == glm::vec2(0.0f) ? live_stick(input.left_stick) : glm::normalize(keys);
}

float wished_speed(const Input& input, const GaitSpeeds& speeds) {
    const float haste = input.keys.contains("Shift") ? 1.0f : std::clamp(input.right_trigger, 0.0f, 1.0f);
    return glm::mix(speeds.walk, speeds.run, haste);
}

float ease(float& value, float goal, float rate, float seconds) noexcept {
    const float covered = (goal - value) * -std::expm1(-rate * seconds);
    value += covered;
    return goal * seconds - covered / rate;
}

void Turner::spin(Actor& actor, float radians_per_second, float seconds) noexcept {
    turn(actor, ease(rate_, radians_per_second, spin_easing, seconds));
    if (radians_per_second == 0.0f && std::abs(rate_) < 1e-5f) rate_ = 0.0f;
}

void Turner::face(Actor& actor, float heading, float seconds) noexcept {
    const float offset = wrap_angle(actor.placement().heading - heading);
    float eased = offset;
    SpringStep(facing_seconds, seconds).pull(eased, rate_, 0.0f);
    turn(actor, eased - offset);
}

void Turner::turn(Actor& actor, float radians) noexcept {
    // The last step was taken along its final heading. Moving it to its mean heading keeps a curve's radius true.
    if (last_turn_ != 0.0f) {
        const glm::vec3 step = turn_by(actor.placement().heading) * actor.instance.root_motion().position;
        actor.move(turn_by(-0.5f * last_turn_) * step - step);
    }
    if (radians != 0.0f) actor.turn(radians);
    last_turn_ = radians;
}

}  // namespace sinew
