#include "sinew/pose_editor.h"

#include "sinew/maths.h"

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
    return to_affine(Transform{to - rotation * from, rotation});
}

glm::quat PoseEditor::rotation(int joint) const noexcept {
    return decompose(pose_[joint]).rotation;
}

void PoseEditor::move(int joint, const Affine& motion, int kept) const noexcept {
    const std::span<const int> joints = subtrees_.under(joint);
    for (std::size_t index = 0; index < joints.size();) {
        const int next = joints[index];
        if (next == kept) {
            index += subtrees_.under(kept).size();
        } else {
            pose_[next] = motion * pose_[next];
            ++index;
        }
    }
}

void PoseEditor::move_all(const Affine& motion) const noexcept {
    for (Affine& joint : pose_) joint = motion * joint;
}

void PoseEditor::raise_all(float height) const noexcept {
    for (Affine& joint : pose_) joint.rows[1].w += height;
}

}  // namespace sinew
