#include "app/viewer/editing/hand_pose.h"

#include "analysis/analysis.h"
#include "sinew/maths.h"
#include "sinew/pose_editor.h"
#include "sources/sources.h"

namespace sinew::viewer {
namespace {

/// Where the joints stood when the skin was bound. One that has no skin keeps its place on its parent.
std::vector<Affine> bind_pose(const Project& project) {
    const Description& description = project.character.description();
    const Skeleton& skeleton = description.skeleton;
    std::vector<Affine> pose = to_model_space(skeleton, skeleton.rest);
    // A prop's slot places the prop, and says nothing of its joint.
    const std::vector<SkinSlot>& skin = (project.is_pack() ? description.model : project.sources->model)->skin;
    if (skin.empty()) return pose;
    // A pack does not keep the staging, so there the topmost joint stays where it rests.
    const SkinSlot& top = *std::ranges::min_element(skin, {}, &SkinSlot::joint);
    const Affine model_from_bind =
        project.is_pack() ? pose[top.joint] * top.joint_from_bind : to_affine(project.analysis->staging);
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        if (parent != no_joint) pose[joint] = pose[parent] * to_affine(skeleton.rest[joint]);
        const auto slot = std::ranges::find(skin, joint, &SkinSlot::joint);
        if (slot != skin.end() && determinant(slot->joint_from_bind) != 0.0f)
            pose[joint] = model_from_bind * inverse(slot->joint_from_bind);
    }
    return pose;
}

}  // namespace

std::vector<Affine> HandPose::model_pose(const Project& project, std::vector<Affine> playing) const {
    const Skeleton& skeleton = project.character.description().skeleton;
    std::vector<Affine> pose = base == Base::playing ? std::move(playing)
                               : base == Base::rest  ? to_model_space(skeleton, skeleton.rest)
                                                     : bind_pose(project);
    const Subtrees subtrees(skeleton);
    const PoseEditor editor(subtrees, pose);
    for (const auto& [joint, turn] : turns) {
        if (joint >= skeleton.joint_count()) continue;
        const glm::quat axes = glm::normalize(editor.rotation(joint));
        editor.move(joint,
                    rigid_move(editor.position(joint), axes * turn * glm::conjugate(axes), editor.position(joint)));
    }
    return pose;
}

}  // namespace sinew::viewer
