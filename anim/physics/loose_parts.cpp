#include "anim/physics/loose_parts.h"

#include "sinew/maths.h"

namespace sinew {

LooseParts::LooseParts(const Description& character) : subtrees_(character.skeleton) {
    if (!character.post.springs) return;
    const Skeleton& skeleton = character.skeleton;
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    for (const ChainSpec& chain : character.post.springs->chains) {
        for (std::size_t index = 0; index < chain.joints.size(); ++index) {
            const bool is_last = index + 1 == chain.joints.size();
            if (is_last && !chain.tip) break;
            const int joint = skeleton.find_joint(chain.joints[index]);
            const glm::vec3 end = is_last ? rest[joint].translation() + *chain.tip
                                          : rest[skeleton.find_joint(chain.joints[index + 1])].translation();
            bones_.push_back({joint, transform_point(inverse(rest[joint]), end), chain.radius});
        }
    }
}

void LooseParts::rest_on(const Ground* ground, const Placement& placement,
                         std::span<Affine> model_pose) const noexcept {
    const PoseEditor pose(subtrees_, model_pose);
    for (const Bone& bone : bones_) {
        const glm::vec3 head = pose.position(bone.joint);
        const glm::vec3 end = transform_point(pose[bone.joint], bone.end);
        const float floor =
            ground ? ground->below(transform_point(to_affine(placement), end)).height - placement.position.y : 0.0f;
        const float length = glm::distance(head, end);
        if (end.y >= floor + bone.radius || !(length > 1e-6f)) continue;
        const float rise = std::min(floor + bone.radius - head.y, length);
        const glm::vec3 level = unit_or((end - head) * glm::vec3(1.0f, 0.0f, 1.0f), forward_axis);
        const glm::vec3 wanted = std::sqrt(std::max(length * length - rise * rise, 0.0f)) * level + rise * up_axis;
        pose.move(bone.joint, rigid_move(head, rotation_between(end - head, wanted), head));
    }
}

}  // namespace sinew
