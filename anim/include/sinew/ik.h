#pragma once

#include <optional>
#include <string_view>

#include "sinew/instance.h"

namespace sinew {

/// With no set-up, a character has the goals `look`, `hand_left` and `hand_right`, as far as it has those parts.
enum class GoalId : int {};

/// Where a limb reaches or a head looks, in world space. At weight 0 it costs nothing.
struct Goal {
    glm::vec3 position{0.0f};
    float weight = 1.0f;

    /// Turns the last joint of a limb or chain: from how it lies at rest, on a character that faces +Z.
    /// With none, it follows the bone above it.
    std::optional<glm::quat> rotation;
    /// A point that a two-bone limb's elbow or knee turns towards. With none, it bends as set up or as animated.
    std::optional<glm::vec3> pole;
};

[[nodiscard]] int goal_count(const Character& character) noexcept;
[[nodiscard]] std::string_view goal_name(const Character& character, GoalId goal) noexcept;
[[nodiscard]] std::optional<GoalId> find_goal(const Character& character, std::string_view name) noexcept;

/// Holds until it is set again. A goal that is not finite is ignored.
void set_goal(Instance& instance, GoalId id, const Goal& goal) noexcept;
[[nodiscard]] Goal get_goal(const Instance& instance, GoalId id) noexcept;

/// Overrides the character's `lock_feet` for one instance. Switched off, held feet ease back to their animation.
void set_foot_locking(Instance& instance, bool is_on) noexcept;
[[nodiscard]] bool foot_locking(const Instance& instance) noexcept;

/// Forgets where the feet were held. A teleport of over a quarter of a leg's length in a frame is noticed without it.
void release_feet(Instance& instance) noexcept;

}  // namespace sinew
