#include "modifiers/trunk.h"

namespace sinew {

Trunk::Trunk(const BodyMap& body, const Subtrees& subtrees, std::span<const Foot> feet)
    : subtrees_(subtrees), feet_(feet), spine_(body.spine), neck_(body.neck) {
    if (body.head != no_joint) neck_.push_back(body.head);
    // Some rigs hang the hind legs from the spine's first joint.
    const auto carries_hind_leg = [&](int joint) {
        return !feet.empty() && subtrees.is_under(feet[0].limb.root, joint);
    };
    std::erase_if(spine_, carries_hind_leg);
    std::erase_if(neck_, carries_hind_leg);
}

void Trunk::bend(const PoseEditor& pose, std::span<const int> joints, const glm::vec3& rotation) const noexcept {
    if (joints.empty() || glm::dot(rotation, rotation) < 1e-10f) return;
    const glm::quat each = from_rotation_vector(rotation / static_cast<float>(joints.size()));
    for (const int joint : joints) {
        const Affine motion = rigid_move(pose.position(joint), each, pose.position(joint));
        pose.move(joint, motion);
        // A rig that was exported with its IK controls hangs its feet from the root.
        for (const Foot& foot : feet_) {
            if (!subtrees_.is_under(foot.limb.root, joint) || subtrees_.is_under(foot.limb.end, joint)) continue;
            pose.move(foot.limb.end, motion);
            for (const int toe : foot.loose_toes) pose.move(toe, motion);
        }
    }
}

}  // namespace sinew
