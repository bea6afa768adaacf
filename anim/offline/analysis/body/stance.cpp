#include "analysis/body/stance.h"

#include <algorithm>

#include "analysis/body/find_body.h"
#include "analysis/body/geometry.h"
#include "analysis/body/posed_skin.h"
#include "analysis/body/t_pose.h"

namespace sinew {
namespace {

Stance examine(const RigSource& source, const SkinInfluence& influence, std::vector<Transform> pose) {
    BoneTree tree = make_bone_tree(source.skeleton, influence, pose);
    BodyMap body = find_body(tree);
    return {std::move(pose), std::move(tree), std::move(body)};
}

/// How far the limbs are from mirroring each other, as a share of the height.
float lopsidedness(const Stance& stance) {
    const BodyMap& body = stance.body;
    const glm::quat unturn = turn_by(-facing_of(stance.tree, body));
    const glm::vec3 centre = 0.5f * (stance.tree.at(body.legs[0].hip) + stance.tree.at(body.legs[1].hip));
    const auto mismatch = [&](int left, int right) {
        const glm::vec3 mirrored = glm::vec3(-1.0f, 1.0f, 1.0f) * (unturn * (stance.tree.at(right) - centre));
        return glm::distance(unturn * (stance.tree.at(left) - centre), mirrored) / stance.tree.height;
    };
    const float legs = mismatch(body.legs[0].ankle, body.legs[1].ankle);
    return body.arms.empty() ? legs : std::max(legs, 0.5f * mismatch(body.arms[0].wrist, body.arms[1].wrist));
}

bool is_mid_action(const Stance& stance) {
    return lopsidedness(stance) > 0.03f;
}

/// Motion capture skeletons are often stored with the legs spread and the soles tilted to match.
bool is_splayed(const Stance& stance) {
    const Leg& leg = stance.body.legs[0];
    const glm::vec3 along = stance.tree.at(leg.ankle) - stance.tree.at(leg.hip);
    return !stance.tree.has_skin && angle_between(along, -up_axis) > glm::radians(12.0f);
}

}  // namespace

Stance best_stance(const RigSource& source, const SkinInfluence& influence) {
    Stance stance = examine(source, influence, source.skeleton.rest);
    if (!stance.body.legs.empty() && !is_mid_action(stance)) return stance;
    if (auto pose = bind_pose(source.skeleton, source.model)) {
        Stance bound = examine(source, influence, std::move(*pose));
        const bool is_whole = !bound.body.legs.empty() && bound.body.legs.size() >= stance.body.legs.size();
        if (is_whole && (stance.body.legs.empty() || !is_mid_action(bound))) return bound;
    }
    constexpr std::size_t max_clips = 6;
    for (std::size_t i = 0; stance.body.legs.empty() && i < std::min(source.clips.size(), max_clips); ++i) {
        const auto frame = source.clips[i]->pose(source.clips[i]->frame_count / 2);
        Stance acting = examine(source, influence, {frame.begin(), frame.end()});
        if (is_humanoid(acting.body) && !acting.body.arms.empty()) return acting;
    }
    return stance;
}

void stand_up(const RigSource& source, const Stance& stance, AnalysedRig& rig) {
    const bool mid_action = is_mid_action(stance);
    if (!is_humanoid(rig.body) || !(mid_action || is_splayed(stance))) return;
    if (mid_action) {
        square_trunk(rig.skeleton, rig.body, rig.standing);
        spread_arms(rig.skeleton, rig.body, rig.standing);
    }
    straighten_legs(rig.skeleton, rig.body, rig.standing);
    flatten_feet(rig.skeleton, rig.body, source.clips, rig.standing);

    const Affine unstage = to_affine(inverse_uniform(rig.staging));
    for (int joint = 0; joint < rig.skeleton.joint_count(); ++joint) {
        const bool is_root = rig.skeleton.parents[joint] == no_joint;
        rig.skeleton.rest[joint] =
            local_like(rig.skeleton.rest[joint], parent_matrix(rig.skeleton, rig.standing, joint),
                       is_root ? unstage * rig.standing[joint] : rig.standing[joint]);
    }
    rig.stage(rig.skeleton.rest, rig.standing);
}

}  // namespace sinew
