#include "graph/matching/wish.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

// Seconds to make nine tenths of a change. People take about this long, so there are takes to match.
constexpr float velocity_seconds = 0.75f;
constexpr float turning_seconds = 0.8f;
constexpr float furthest_lead = 1.0f;  // Radians by which a steady turn may run ahead of the body.

glm::vec2 wished_velocity(float speed, float heading) {
    return speed * glm::vec2(std::sin(heading), std::cos(heading));
}

}  // namespace

void Wish::advance(const Asked& asked, float seconds, const glm::vec2& travel, float turn, float leash) noexcept {
    const FloorTurn turned(turn);
    place = turned.undo(place + velocity * seconds - travel);
    velocity = turned.undo(velocity);
    acceleration = turned.undo(acceleration);
    if (const float gap = glm::length(place); gap > leash) place *= leash / gap;

    // With no turn asked for, it holds its line against the takes' wandering.
    if (asked.turn != 0.0f) {
        heading = wrap_angle(asked.turn);
    } else if (asked.speed > 0.0f || asked.turn_rate != 0.0f) {
        heading = std::clamp(heading + asked.turn_rate * seconds - turn, -furthest_lead, furthest_lead);
    } else {
        heading = 0.0f;
    }
    SpringStep(velocity_seconds, seconds).pull(velocity, acceleration, wished_velocity(asked.speed, heading));
}

Course Wish::predict(const Asked& asked) const noexcept {
    constexpr int substeps = 2;
    constexpr float seconds = course_step / substeps;
    const SpringStep pace(velocity_seconds, seconds);
    const SpringStep swing(turning_seconds, seconds);
    Wish then = *this;
    float facing = 0.0f;
    float facing_rate = asked.turn_rate;
    Course course{Placement{{place.x, 0.0f, place.y}}};
    for (Placement& point : std::span(course).subspan(1)) {
        for (int step = 0; step < substeps; ++step) {
            then.heading += asked.turn_rate * seconds;
            then.place += 0.5f * seconds * then.velocity;
            pace.pull(then.velocity, then.acceleration, wished_velocity(asked.speed, then.heading));
            then.place += 0.5f * seconds * then.velocity;
            swing.pull(facing, facing_rate, then.heading);
        }
        point = {{then.place.x, 0.0f, then.place.y}, facing};
    }
    if (const float stop = course.back().position.z; asked.speed == 0.0f && asked.distance > 0.0f && stop > 0.0f) {
        for (Placement& point : course) point.position.z *= std::min(asked.distance / stop, 2.0f);
    }
    return course;
}

}  // namespace sinew
