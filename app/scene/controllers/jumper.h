#pragma once

#include <optional>

#include <glm/vec3.hpp>

namespace sinew {

struct Actor;
struct Clip;
struct Input;
struct Description;

/// Seconds into a take-off clip at which the feet leave the floor; its end if they never do.
[[nodiscard]] float takeoff_time(const Description& description, const Clip& clip);

/// Jumps on J or a gamepad's A, over a level floor. It fires the trigger `jump`, clears the flag `grounded` for as long
/// as the character flies, and keeps its momentum. With no `grounded` in the graph, the clip supplies the height.
class Jumper {
public:
    float height = 0.5f;   ///< Metres that the character rises.
    float wind_up = 0.2f;  ///< Seconds from the key to the take-off, when standing.

    /// Sets both from the rig and its `jump_start` clip.
    void fit(const Description& description);

    [[nodiscard]] static bool is_asked(const Input& input);

    /// A jump starts when `is_held` turns on, or on landing if it turned on just before.
    void steer(Actor& actor, bool is_held, float seconds);

    /// Call it after each update. Jump clips stay on the spot, so this makes up what the graph no longer travels.
    void keep_momentum(Actor& actor, float seconds);

    /// From the start of the wind-up to the landing.
    [[nodiscard]] bool is_jumping() const noexcept { return flight_time_.has_value(); }
    [[nodiscard]] bool is_flying() const noexcept { return flight_time_ && *flight_time_ > 0.0f; }
    [[nodiscard]] float flight_seconds() const noexcept;

private:
    void start(Actor& actor, const glm::vec3& velocity);
    void fly(Actor& actor, float seconds);

    std::optional<float> flight_time_;  ///< Negative during the wind-up.
    glm::vec3 momentum_{0.0f};          ///< A velocity in the character's frame.
    float wish_left_ = 0.0f;
    float trigger_left_ = 0.0f;
    glm::vec3 graph_velocity_{0.0f};
    bool was_held_ = false;
};

}  // namespace sinew
