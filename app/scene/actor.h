#pragma once

#include <string_view>
#include <vector>

#include "sinew/description.h"
#include "sinew/instance.h"

namespace sinew {

struct Figure;
struct StageTimes;

/// This thread's scratch memory, fitted to `character`. It is no part of a scene's state, so that clones stay small.
[[nodiscard]] Workspace& workspace_for(const Character& character);

/// A character in a scene. Copies are independent.
struct Actor {
    explicit Actor(const Character& own_character, const Placement& start = {});

    Character character;  ///< As the scene spawned it. `instance` plays a variant of it while a clip is previewed.
    Instance instance;
    std::vector<Affine> model_pose;  ///< By joint, as drawn.
    glm::vec3 tint{1.0f};

    /// Of what `instance` plays now: the specs to give to `inspect_machine`.
    [[nodiscard]] const Description& description() const noexcept { return instance.character().description(); }
    [[nodiscard]] float height() const noexcept { return description().body.height; }

    /// A parameter that the graph lacks is ignored, and reads as 0.
    void set(std::string_view parameter, float value) noexcept;
    [[nodiscard]] float get(std::string_view parameter) const noexcept;

    [[nodiscard]] const Placement& placement() const noexcept { return instance.placement(); }
    [[nodiscard]] glm::vec3 position() const noexcept { return placement().position; }
    void move(const glm::vec3& world_step) noexcept;

    /// Whether the last update emitted this event.
    [[nodiscard]] bool fired(std::string_view event) const noexcept;

    [[nodiscard]] Affine world_from_joint(int joint) const noexcept;
    [[nodiscard]] glm::vec3 joint_position(int joint) const noexcept;  ///< In world space.

    /// From 0 to 1, for one of the body map's legs.
    [[nodiscard]] float contact(const Leg& leg) const noexcept;

    /// Evaluates the instance and keeps its model pose. `times` may be null.
    void evaluate(const Ground* ground, StageTimes* times = nullptr);

    /// It refers to the character's skeleton, so draw it while this actor, or a copy, lives.
    [[nodiscard]] Figure figure() const;
};

}  // namespace sinew
