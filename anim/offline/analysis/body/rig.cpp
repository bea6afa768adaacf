#include "analysis/body/rig.h"

#include <algorithm>

#include "analysis/body/find_body.h"
#include "analysis/body/geometry.h"
#include "analysis/body/staging.h"
#include "analysis/body/stance.h"

namespace sinew {
namespace {

bool is_on_body(const Skeleton& skeleton, const BodyMap& body, int joint) {
    return skeleton.is_under(joint, body.hips) || std::any_of(body.legs.begin(), body.legs.end(), [&](const Leg& leg) {
               return skeleton.is_under(joint, leg.hip) || skeleton.is_under(joint, leg.ankle);
           });
}

}  // namespace

void AnalysedRig::stage(std::span<const Transform> local_pose, std::vector<Affine>& model_pose) const {
    const Affine outer = to_affine(staging);
    model_pose.resize(local_pose.size());
    for (std::size_t joint = 0; joint < local_pose.size(); ++joint) {
        const int parent = skeleton.parents[joint];
        model_pose[joint] = (parent == no_joint ? outer : model_pose[parent]) * to_affine(local_pose[joint]);
    }
}

glm::vec3 AnalysedRig::pelvis_in(std::span<const Affine> model_pose) const noexcept {
    return 0.5f * (model_pose[body.legs[0].hip].translation() + model_pose[body.legs[1].hip].translation());
}

bool is_biped(const BodyMap& body) noexcept {
    return body.hips != no_joint && body.legs.size() == 2 && body.legs[0].knee != no_joint &&
           body.legs[1].knee != no_joint;
}

AnalysedRig analyse_rig(const RigSource& source, const BodySpec& spec) {
    if (spec.scale && !(*spec.scale >= 1e-6f && *spec.scale <= 1e6f)) {
        throw SpecError(spec.origin, "\"scale\" must be between 0.000001 and 1000000");
    }
    const Stance stance = best_stance(source, spec);
    AnalysedRig rig{source.skeleton, stance.body, {.rotation = turn_by(-stance.facing) * stance.upright}};
    rig.skeleton.rest = stance.pose;
    rig.is_humanoid = stance.is_humanoid;
    rig.decisions = stance.decisions;
    rig.skin_ends = stance.tree.skin_ends;
    for (int joint = 0; joint < rig.skeleton.joint_count(); ++joint) {
        rig.is_on_body.push_back(is_on_body(rig.skeleton, rig.body, joint));
        rig.is_bone.push_back(stance.tree[joint].is_bone && rig.is_on_body.back());
        rig.has_skin.push_back(stance.tree[joint].weight > 0.0f);
    }
    if (!rig.has_body()) rig.staging.scale = glm::vec3(spec.scale.value_or(1.0f));
    rig.stage(rig.skeleton.rest, rig.standing);

    if (rig.has_body()) {
        stand_up(source, stance, rig);
        place_body(source, spec, rig);
    } else {
        place_object(source, spec, rig);
    }
    return rig;
}

}  // namespace sinew
