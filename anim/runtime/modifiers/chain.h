#pragma once

#include <vector>

#include "modifiers/joint_limit.h"
#include "sinew/pose_editor.h"

namespace sinew {

constexpr int max_chain_joints = 64;

/// Brings the end of a run of joints as near to a target as their limits allow, by damped cyclic coordinate descent.
/// It starts from the animated pose on every frame, so the answer never depends on earlier frames.
struct Chain {
    struct Link {
        int joint = no_joint;
        int parent = no_joint;
        glm::quat parent_rest = no_rotation;  ///< In model space, as is `rest`.
        glm::quat rest = no_rotation;
        JointLimit limit;
    };

    std::vector<Link> links;  ///< The joints that turn, from the top down; fewer than `max_chain_joints`.
    int end = no_joint;
    int iterations = 1;

    /// `target` is in model space.
    void solve(const PoseEditor& pose, const glm::vec3& target, float weight) const noexcept;
};

}  // namespace sinew
