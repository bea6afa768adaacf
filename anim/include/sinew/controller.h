#pragma once

#include <array>

#include "sinew/instance.h"

namespace sinew {

/// Where a character is to be now, and after each of three steps of `course_step` seconds.
using Course = std::array<Placement, 4>;
constexpr float course_step = 1.0f / 3.0f;

/// Turns where a game wants a character to go and face into its heading, and into the parameters of the default graph:
/// `speed`, `turn`, `turn_rate`, `distance`, `targeted`, `velocity_x` and `velocity_z`. Those that a graph lacks are
/// passed over.
///
/// Keep one for each instance, and call one of these before each update, with that update's seconds. It is plain data,
/// so copy and save it with the instance. Nothing allocates, and a number that is not finite counts as standing still.
class Controller {
public:
    /// Pivotal movement: it turns to face its way. `velocity` is in world space, and its Y is ignored.
    void go(Instance& instance, const glm::vec3& velocity, float seconds) noexcept;

    /// Targeted movement: it faces `heading` and steps any way, no faster than its clips can. With no velocity, it
    /// turns on the spot.
    void go(Instance& instance, const glm::vec3& velocity, float heading, float seconds) noexcept;

    /// Goes to `place` at `speed`, and stops there. Gives whether it has arrived.
    bool go_to(Instance& instance, const glm::vec3& place, float speed, float seconds) noexcept;

    /// As on a vehicle: along its facing, or backwards for a negative speed, turning left at `radians_per_second`.
    void drive(Instance& instance, float speed, float radians_per_second, float seconds) noexcept;

    /// Along a course in world space, as from a path finder. Motion matching searches for just that course; any other
    /// graph heads for its next point.
    void follow(Instance& instance, const Course& course, float seconds) noexcept;

private:
    void swing(Instance& instance, float error, float seconds) noexcept;
    void spin(Instance& instance, float radians_per_second, float seconds) noexcept;
    void turn(Instance& instance, float radians) noexcept;

    glm::vec2 last_way_{0.0f};  ///< Kept with its heading, which a frame then need not work out.
    float last_way_heading_ = 0.0f;
    float rate_ = 0.0f;
    float last_turn_ = 0.0f;
    bool turns_on_the_spot_ = false;
    bool is_arriving_ = false;
};

}  // namespace sinew
