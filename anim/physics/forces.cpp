#include "anim/physics/forces.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float steps_per_second = 120.0f;
constexpr float muscle_rate = 9.0f;  ///< Radians a second: how quickly a reaction swings back.
constexpr float muscle_damping = 0.6f;
constexpr float slack_decay = 1.5f;  ///< Radians a second.

int step_count(float seconds) {
    if (seconds < 1e-5f) return 0;
    return std::max(static_cast<int>(std::ceil(seconds * steps_per_second - 0.01f)), 1);
}

/// `target` is where the animation will be `ahead` seconds from now.
void pull(PartState& part, PartMotion target, float ahead, float seconds) {
    target.centre -= target.velocity * ahead;
    target.rotation = from_rotation_vector(-target.spin * ahead) * target.rotation;
    if (part.is_held) {
        part.motion = target;
        return;
    }
    const auto change = [seconds](const glm::vec3& error, const glm::vec3& lag) {
        return (error * muscle_rate + lag * (2.0f * muscle_damping)) * (muscle_rate * seconds);
    };
    PartMotion& motion = part.motion;
    motion.velocity += change(target.centre - motion.centre, target.velocity - motion.velocity);
    motion.spin +=
        change(to_rotation_vector(target.rotation * glm::conjugate(motion.rotation)), target.spin - motion.spin);
}

}  // namespace

void strike(const Anatomy& anatomy, std::span<PartState> parts, int struck, const glm::vec3& impulse) noexcept {
    if (impulse == glm::vec3(0.0f)) return;
    const auto share_of = [&](const PartState& part) {
        return 1.0f -
               smooth_step(0.0f, 0.5f * anatomy.size, glm::distance(part.motion.centre, parts[struck].motion.centre));
    };
    float mass = 0.0f;
    for (std::size_t index = 0; index < parts.size(); ++index)
        mass += share_of(parts[index]) * anatomy.parts[index].mass;

    // On held hips, half of the blow tips the whole upper body about them.
    const float tipping = parts[0].is_held ? 0.5f : 0.0f;
    const glm::vec3 lever = parts[struck].motion.centre - parts[0].motion.centre;
    const float lever_length = std::max(glm::length(lever), 0.15f * anatomy.size);
    const glm::vec3 spin = glm::cross(lever, impulse) * (tipping / (mass * lever_length * lever_length));
    for (PartState& part : parts) {
        if (part.is_held) continue;
        part.motion.velocity += impulse * ((1.0f - tipping) * share_of(part) / mass) +
                                glm::cross(spin, part.motion.centre - parts[0].motion.centre);
        part.motion.spin += spin;
    }
}

void follow_animation(Simulation& simulation, std::span<PartState> parts, std::span<const PartState> animated,
                      float seconds) noexcept {
    const int steps = step_count(seconds);
    for (int step = 0; step < steps; ++step) {
        const float step_seconds = seconds / static_cast<float>(steps);
        for (std::size_t index = 0; index < parts.size(); ++index) {
            pull(parts[index], animated[index].motion, step_seconds * static_cast<float>(steps - step), step_seconds);
        }
        simulation.step(parts, {.seconds = step_seconds, .collides = false});
    }
}

void fall_limp(const Anatomy& anatomy, Simulation& simulation, std::span<PartState> parts, StepSettings settings,
               float limp_time) noexcept {
    const int steps = step_count(settings.seconds);
    settings.seconds /= static_cast<float>(std::max(steps, 1));

    // Tension fades as the body goes down. Once it has slowed, drag sets in to bring it to rest.
    settings.stiffness = glm::mix(0.45f, 0.06f, smooth_step(0.1f, 0.9f, limp_time));
    for (int step = 0; step < steps; ++step) {
        const float slowness = 1.0f - smooth_step(0.2f, 0.6f, glm::length(parts[0].motion.velocity) / anatomy.size);
        const float drag = 6.0f * slowness * smooth_step(1.0f, 3.0f, limp_time);
        for (PartState& part : parts) {
            part.motion.velocity *= std::exp(-drag * settings.seconds);
            part.motion.velocity.y -= gravity * settings.seconds;
            part.motion.spin *= std::exp(-(1.0f + 3.0f * drag) * settings.seconds);
            part.slack = glm::max(part.slack - slack_decay * settings.seconds, 0.0f);
        }
        simulation.step(parts, settings);
    }
}

}  // namespace sinew
