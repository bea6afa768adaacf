#pragma once

#include <vector>

#include "sinew/maths.h"
#include "sinew/pose_editor.h"

namespace sinew {

/// Turns a head towards a target, sharing the turn among the joints below it. The head does not roll.
struct LookAt {
    struct Link {
        int joint = no_joint;
        float share = 1.0f;  ///< Of the whole turn, made by this joint and those before it. The last has 1.
    };

    std::vector<Link> links;  ///< From the top down, ending at the head.
    glm::quat head_rest = no_rotation;
    glm::vec2 most_turn{0.0f};  ///< Radians sideways, and up or down.

    /// `target` is in model space. The head lets go of one that passes behind it, and so never snaps round.
    void solve(const PoseEditor& pose, const glm::vec3& target, float weight) const noexcept;
};

}  // namespace sinew
