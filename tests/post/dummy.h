#pragma once

#include <string>

#include "sinew/description.h"
#include "sinew/instance.h"

namespace sinew::test {

constexpr float frame = 1.0f / 60;  ///< Seconds.

/// Ways in which real rigs differ, none of which moves a joint in the rest pose.
struct Build {
    float armature_scale = 1.0f;
    bool has_odd_axes = false;
    bool has_twist_joints = false;
    bool has_loose_feet = false;  ///< They hang from the root.
};

/// A 1.7 m figure in a T pose, with no mesh and no clips. Its left side is at +X; the right mirrors it.
///
///     hip (0.1, 0.9, 0)   knee (0.1, 0.5, 0.2)   ankle (0.1, 0.1, 0)   toe (0.1, 0.02, 0.14)
///     shoulder (0.2, 1.4, 0)   elbow (0.5, 1.4, 0)   wrist (0.8, 1.4, 0)
///     hips (0, 0.95, 0)   spine 1.1   chest 1.3   neck 1.45   head 1.55
///
/// Both feet are planted, and each sole runs from z = -0.05 to 0.2.
[[nodiscard]] Description dummy(const Build& build = {});

/// Adds a clip that holds the rest pose, and makes it all that the graph plays.
Clip& play_still_clip(Description& description, float duration);

/// An instance with its workspace.
struct Performer {
    explicit Performer(const Description& description)
        : instance(make_character(description)), workspace(instance.character()) {}

    void step(float seconds, const Ground* ground = nullptr);
    void shift(const glm::vec3& step, float turn = 0.0f);

    [[nodiscard]] Affine world_from(const std::string& joint) const;
    [[nodiscard]] glm::vec3 at(const std::string& joint) const { return world_from(joint).translation(); }

    Instance instance;
    Workspace workspace;
};

}  // namespace sinew::test
