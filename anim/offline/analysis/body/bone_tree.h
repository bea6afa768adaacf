#pragma once

#include <span>
#include <vector>

#include "analysis/body/name_hints.h"
#include "analysis/body/skin_influence.h"

namespace sinew {

struct TreeJoint {
    JointHint hint;
    glm::vec3 position{0.0f};
    glm::vec3 end{0.0f};    ///< Where its own skin stops; `position` if it has none.
    float weight = 0.0f;    ///< Its share of the vertices, with those of the meshes that it holds.
    bool is_bone = false;   ///< False for controls, cameras, helpers and the nodes that only hold a mesh.
    int parent = no_joint;  ///< The nearest bone above.
    std::vector<int> children;
    int next = no_joint;        ///< The child through which it reaches furthest.
    float reach = 0.0f;         ///< Along the bones, to the furthest end.
    int loose_foot = no_joint;  ///< For the end of a limb: a bone that lies there, but hangs from the root.
};

/// A skeleton in one pose, pared down to the bones that could be parts of a body.
struct BoneTree {
    const Skeleton* skeleton = nullptr;
    std::vector<TreeJoint> joints;     ///< One for each of the skeleton's.
    std::vector<glm::vec3> skin_ends;  ///< Each joint's `end`, in its own space.
    bool has_skin = false;
    float floor = 0.0f;
    float height = 0.0f;
    float size = 0.0f;  ///< Its height, length or width, whichever is the greatest.

    [[nodiscard]] const TreeJoint& operator[](int joint) const noexcept { return joints[joint]; }
    [[nodiscard]] const glm::vec3& at(int joint) const noexcept { return joints[joint].position; }

    /// `start` and each `next` after it.
    [[nodiscard]] std::vector<int> chain_from(int start) const;
};

[[nodiscard]] BoneTree make_bone_tree(const Skeleton& skeleton, const SkinInfluence& influence,
                                      std::span<const Transform> local_pose);

/// The share of the bones that have a counterpart across the upright plane between two points.
[[nodiscard]] float symmetry_about(const BoneTree& tree, const glm::vec3& a, const glm::vec3& b);

[[nodiscard]] BoneTree turned(BoneTree tree, const glm::quat& rotation);

}  // namespace sinew
