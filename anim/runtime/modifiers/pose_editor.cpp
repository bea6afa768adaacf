#include "sinew/pose_editor.h"

#include "modifiers/two_bone.h"
#include "pose/kernels.h"

namespace sinew {

Subtrees::Subtrees(const Skeleton& skeleton)
    : order_(skeleton.joint_count()), starts_(skeleton.joint_count()), sizes_(skeleton.joint_count(), 1) {
    for (int joint = skeleton.joint_count() - 1; joint >= 0; --joint) {
        if (skeleton.parents[joint] != no_joint) sizes_[skeleton.parents[joint]] += sizes_[joint];
    }
    std::vector<int> next_child(skeleton.joint_count());
    int next_root = 0;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        int& next = skeleton.parents[joint] == no_joint ? next_root : next_child[skeleton.parents[joint]];
        starts_[joint] = next;
        order_[next] = joint;
        next_child[joint] = next + 1;
        next += sizes_[joint];
    }
}

Affine rigid_move(const glm::vec3& from, const glm::quat& rotation, const glm::vec3& to) noexcept {
    return rigid_move(from, glm::mat3_cast(rotation), to);
}

glm::quat PoseEditor::rotation(int joint) const noexcept {
    return decompose(pose_[joint]).rotation;
}

void PoseEditor::move(int joint, const Affine& motion, int kept) const noexcept {
    const auto simd_move = kernels().move;
    const std::span<const int> joints = subtrees_.under(joint);
    if (kept == no_joint || !subtrees_.is_under(kept, joint)) return simd_move(motion, joints, pose_.data());
    const std::span<const int> skipped = subtrees_.under(kept);
    simd_move(motion, {joints.data(), skipped.data()}, pose_.data());
    const std::span after(skipped.data() + skipped.size(), joints.data() + joints.size());
    if (!after.empty()) simd_move(motion, after, pose_.data());
}

}  // namespace sinew
