#include "sinew/controller.h"

#include <utility>

#include "graph/character_data.h"
#include "graph/matching/wish.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float facing_seconds = 0.36f;
constexpr float spin_easing = 9.0f;    // Per second.
constexpr float fastest_pivot = 7.5f;  // Radians a second.
constexpr float fastest_spot_turn = 2.6f;
constexpr float min_grip = 5.5f;       // Metres a second squared, sideways.
constexpr float grip_by_speed = 1.7f;  // Per second, so that a superhuman run still turns in under a second.
constexpr float faced = 2e-4f;         // Radians that are left of a turn when it is finished at once.
constexpr float spot_turn_starts = glm::radians(40.0f);
constexpr float spot_turn_ends = glm::radians(6.0f);
// A stop covers about this long at its first speed: with a clip for it, and as a fade.
constexpr float stopping_seconds = 0.36f;
constexpr float fading_seconds = 0.24f;

const Movement& movement_of(const Instance& instance) {
    return instance.character().data().movement;
}

float finite_or_zero(float value) {
    return std::isfinite(value) ? value : 0.0f;
}

float present_speed(const Instance& instance) {
    return glm::length(state_of(instance)[header_slot].velocity);
}

/// Null unless the graph matches.
GivenCourse* given_course_of(Instance& instance) {
    const std::optional<Slot<GivenCourse>>& slot = instance.character().data().graph.given_course;
    return slot ? state_of(instance).at(*slot) : nullptr;
}

/// Most frames change no parameter, and this finds that out sooner than `Instance::set`.
class Parameters {
public:
    explicit Parameters(Instance& instance)
        : instance_(instance), values_(state_of(instance).at(instance.character().data().graph.parameter_values)) {}

    void set(ParameterId parameter, float value) const {
        if (parameter != ParameterId{-1} && values_[static_cast<int>(parameter)] != value)
            instance_.set(parameter, value);
    }

private:
    Instance& instance_;
    const float* values_;
};

/// Asks for movement along the facing, and gives whether a clip takes on the turn.
bool ask(Instance& instance, float speed, float turn, float turn_rate = 0.0f) {
    const Movement& movement = movement_of(instance);
    if (GivenCourse* given = given_course_of(instance)) given->until = 0.0;
    const Parameters parameters(instance);
    parameters.set(movement.turn_rate, glm::degrees(turn_rate));
    parameters.set(movement.speed, speed);
    parameters.set(movement.turn, std::abs(turn) < faced ? 0.0f : glm::degrees(turn));
    parameters.set(movement.targeted, 0.0f);
    parameters.set(movement.velocity_x, 0.0f);
    parameters.set(movement.velocity_z, 0.0f);
    parameters.set(movement.distance, 0.0f);
    return movement.may_steer && instance.character().data().graph.root->steers(state_of(instance));
}

void ask_sidestep(Instance& instance, glm::vec2 velocity) {
    const Movement& movement = movement_of(instance);
    if (const float speed = glm::length(velocity); speed > 0.0f)
        velocity *= std::min(movement.top_speed(velocity / speed) / speed, 1.0f);
    instance.set(movement.speed, glm::length(velocity));
    instance.set(movement.turn, 0.0f);
    instance.set(movement.turn_rate, 0.0f);
    instance.set(movement.targeted, 1.0f);
    instance.set(movement.velocity_x, velocity.x);
    instance.set(movement.velocity_z, velocity.y);
}

}  // namespace

[[gnu::flatten]] void Controller::go(Instance& instance, const glm::vec3& velocity, float seconds) noexcept {
    const Movement& movement = movement_of(instance);
    const float speed = finite_or_zero(glm::length(glm::vec2(velocity.x, velocity.z)));
    if (const glm::vec2 way(velocity.x, velocity.z); std::exchange(last_way_, way) != way)
        last_way_heading_ = heading_of(velocity);
    const float error = speed > 0.0f ? wrap_angle(last_way_heading_ - instance.placement().heading) : 0.0f;
    turns_on_the_spot_ = false;
    const bool is_steered = ask(instance, speed, error);
    if (is_steered) rate_ = 0.0f;
    if (is_steered || speed == 0.0f) return spin(instance, 0.0f, seconds);

    // A sharp turn is made slowly, on a planted foot, and not as a wide arc.
    const float sharpness = smooth_step(glm::radians(60.0f), glm::radians(150.0f), std::abs(error));
    if (sharpness > 0.0f)
        instance.set(movement.speed, glm::mix(speed, std::min(speed, movement.stepping_speed), sharpness));
    swing(instance, error, seconds);
}

void Controller::go(Instance& instance, const glm::vec3& velocity, float heading, float seconds) noexcept {
    const Movement& movement = movement_of(instance);
    const float error = finite_or_zero(wrap_angle(heading - instance.placement().heading));
    const bool moves = finite_or_zero(glm::length(glm::vec2(velocity.x, velocity.z))) > 0.0f;
    if (moves && movement.targeted == ParameterId{-1}) return go(instance, velocity, seconds);
    if (!moves && (turns_on_the_spot_ || std::abs(error) > spot_turn_starts)) {
        // A turn clip plays from the state idle, which the graph reaches in its next update.
        const bool has_begun = std::exchange(turns_on_the_spot_, true);
        if (ask(instance, 0.0f, error) || !has_begun) return spin(instance, rate_ = 0.0f, seconds);
        turns_on_the_spot_ = std::abs(error) > spot_turn_ends;
        if (turns_on_the_spot_ && movement.steps_on_the_spot) instance.set(movement.speed, movement.stepping_speed);
        return spin(instance, std::clamp(0.5f * spin_easing * error, -fastest_spot_turn, fastest_spot_turn), seconds);
    }
    turns_on_the_spot_ = false;
    swing(instance, error, seconds);
    ask_sidestep(instance,
                 moves ? FloorTurn(instance.placement().heading).undo({velocity.x, velocity.z}) : glm::vec2(0.0f));
}

bool Controller::go_to(Instance& instance, const glm::vec3& place, float speed, float seconds) noexcept {
    const Movement& movement = movement_of(instance);
    const glm::vec3 way = (place - instance.placement().position) * glm::vec3(1.0f, 0.0f, 1.0f);
    const float distance = finite_or_zero(glm::length(way));
    const float near = 0.25f * movement.hip_height;
    const float braking =
        (movement.distance == ParameterId{-1} ? fading_seconds : stopping_seconds) * present_speed(instance);
    is_arriving_ = distance < (is_arriving_ ? 2.0f * near + 2.0f * braking : std::max(braking, 0.5f * near));
    if (!is_arriving_) {
        // It walks the last of a short way.
        go(instance, way * (std::min(speed, std::max(distance / stopping_seconds, movement.stepping_speed)) / distance),
           seconds);
        return false;
    }
    go(instance, glm::vec3(0.0f), seconds);
    instance.set(movement.distance,
                 std::max(glm::dot(way, turn_by(instance.placement().heading) * forward_axis), 1e-3f));
    return present_speed(instance) < 0.05f * movement.hip_height;
}

void Controller::drive(Instance& instance, float speed, float radians_per_second, float seconds) noexcept {
    const Movement& movement = movement_of(instance);
    speed = finite_or_zero(speed);
    radians_per_second = finite_or_zero(radians_per_second);
    turns_on_the_spot_ = false;
    if (speed < 0.0f && movement.targeted != ParameterId{-1}) {
        ask_sidestep(instance, {0.0f, speed});
    } else if (movement.turn_rate != ParameterId{-1} &&
               ask(instance, std::max(speed, 0.0f), 0.0f, radians_per_second)) {
        radians_per_second = 0.0f;
    } else {
        const bool steps = movement.steps_on_the_spot && std::abs(radians_per_second) > 0.3f;
        ask(instance, std::max(speed, steps ? movement.stepping_speed : 0.0f), 0.0f, radians_per_second);
    }
    spin(instance, radians_per_second, seconds);
}

void Controller::follow(Instance& instance, const Course& course, float seconds) noexcept {
    const Movement& movement = movement_of(instance);
    const Placement from_world = inverse(instance.placement());
    Course seen;
    for (std::size_t point = 0; point < course.size(); ++point) {
        seen[point] = from_world * course[point];
        seen[point].position.y = 0.0f;
        if (!(glm::length(seen[point].position) + std::abs(seen[point].heading) < 1e6f))
            return go(instance, glm::vec3(0.0f), seconds);
    }
    const glm::vec3 way = seen[2].position / (2.0f * course_step);
    const bool stands = glm::distance(seen[0].position, seen[3].position) < 0.1f * movement.hip_height &&
                        glm::length(seen[3].position) < 0.4f * movement.hip_height;
    if (stands && std::abs(wrap_angle(seen[3].heading)) > spot_turn_starts) {
        go(instance, glm::vec3(0.0f), course[3].heading, seconds);
    } else {
        go(instance, stands ? glm::vec3(0.0f) : turn_by(instance.placement().heading) * way, seconds);
    }
    if (GivenCourse* given = given_course_of(instance))
        *given = {seen, state_of(instance)[header_slot].age + std::abs(finite_or_zero(seconds)) + 1e-4};
}

/// Turns through `error` without overshooting, no faster than the feet could hold.
void Controller::swing(Instance& instance, float error, float seconds) noexcept {
    if (std::abs(error) < faced && std::abs(rate_) < 10.0f * faced) {
        rate_ = 0.0f;
        return turn(instance, std::abs(error) > 0.01f * faced ? error : 0.0f);
    }
    const Movement& movement = movement_of(instance);
    const float grip = std::max(min_grip, grip_by_speed * movement.speeds.run);
    const float fastest = std::min(fastest_pivot, grip / std::max(present_speed(instance), 1e-3f));
    // The spring is shown only as much of the turn as holds it at that rate.
    const float reach = 0.5f * facing_seconds * fastest;
    seconds = std::clamp(finite_or_zero(seconds), 0.0f, 4.0f);
    float turned = 0.0f;
    const int steps = std::abs(error) < 0.5f * reach ? 1 : std::max(static_cast<int>(std::ceil(240.0f * seconds)), 1);
    const SpringStep spring(facing_seconds, seconds / static_cast<float>(steps));
    for (int step = 0; step < steps; ++step)
        spring.pull(turned, rate_, turned + std::clamp(error - turned, -reach, reach));
    turn(instance, turned);
}

void Controller::spin(Instance& instance, float radians_per_second, float seconds) noexcept {
    seconds = std::max(finite_or_zero(seconds), 0.0f);
    const float gained = (radians_per_second - rate_) * -std::expm1(-spin_easing * seconds);
    rate_ += gained;
    turn(instance, radians_per_second * seconds - gained / spin_easing);
    if (radians_per_second == 0.0f && std::abs(rate_) < 1e-5f) rate_ = 0.0f;
}

void Controller::turn(Instance& instance, float radians) noexcept {
    if (radians == 0.0f && last_turn_ == 0.0f) return;
    Placement placement = instance.placement();
    // The last step was taken along its final heading. Moving it to its mean heading keeps a curve's radius true.
    const glm::vec3 step = state_of(instance)[header_slot].facing.turn(instance.root_motion().position);
    const glm::vec2 along(step.x, step.z);
    const glm::vec2 shift = FloorTurn(-0.5f * std::exchange(last_turn_, radians))(along) - along;
    placement.position += glm::vec3(shift.x, 0.0f, shift.y);
    placement.heading = wrap_angle(placement.heading + radians);
    instance.set_placement(placement);
}

}  // namespace sinew
