#include "analysis/retarget/feet.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

glm::vec3 standing_ankle(const AnalysedRig& rig, std::size_t leg) {
    return rig.standing[rig.body.legs[leg].ankle].translation();
}

/// From the ankle of a flat foot to the point that it turns about: the heel, or else the toes' joint.
glm::vec3 pivot(const AnalysedRig& rig, std::size_t leg, float toewards) {
    const Leg& limb = rig.body.legs[leg];
    const Affine& ankle = rig.standing[limb.ankle];
    const glm::vec3 front =
        limb.toes.empty() ? transform_point(ankle, limb.tip) : rig.standing[limb.toes[0]].translation();
    return glm::mix(transform_point(ankle, limb.heel), front, toewards) - ankle.translation();
}

float leg_length(const Leg& leg, std::span<const JointPose> pose) {
    return glm::distance(pose[leg.hip].position, pose[leg.knee].position) +
           glm::distance(pose[leg.knee].position, pose[leg.ankle].position);
}

}  // namespace

glm::vec3 FootFit::pelvis(std::span<const Affine> source_pose) const noexcept {
    const auto base = [](const AnalysedRig& rig) {
        return rig.body.legs[0].knee == no_joint ? 0.0f : standing_ankle(rig, 0).y;
    };
    return scale * (source.pelvis_in(source_pose) + (lift - base(source)) * up_axis) + base(target) * up_axis;
}

glm::vec3 FootFit::ankle(std::span<const Affine> source_pose, std::span<const JointPose> pose,
                         std::size_t leg) const noexcept {
    const Leg& from = source.body.legs[leg];
    const Leg& to = target.body.legs[leg];
    const glm::vec3 source_ankle = source_pose[from.ankle].translation();
    glm::vec3 goal = pose[to.hip].position + scale * (source_ankle - source_pose[from.hip].translation());
    goal.y = scale * (source_ankle.y + lift - standing_ankle(source, leg).y) + standing_ankle(target, leg).y;

    // A longer foot lifts its ankle higher as it rolls.
    const glm::quat& turn = pose[to.ankle].turn;
    const float toewards = 1.0f - glm::smoothstep(-0.05f, 0.05f, (turn * forward_axis).y);
    const glm::vec3 extra = pivot(target, leg, toewards) - scale * pivot(source, leg, toewards);
    const glm::quat level = turn_by(heading_of(glm::cross(turn * left_axis, up_axis)));
    return goal + groundedness(source_pose, leg) * (level * extra - turn * extra);
}

float FootFit::clearance(std::span<const Affine> source_pose, std::size_t leg) const noexcept {
    const Leg& limb = source.body.legs[leg];
    const float height = lift + std::min(transform_point(source_pose[limb.ankle], limb.heel).y,
                                         transform_point(source_pose[limb.ankle], source.soles[leg].ball).y);
    return height / source.leg_length;
}

float FootFit::groundedness(std::span<const Affine> source_pose, std::size_t leg) const noexcept {
    return 1.0f - glm::smoothstep(0.05f, 0.3f, clearance(source_pose, leg));
}

float FootFit::bearing(std::span<const Affine> source_pose, std::size_t leg) const noexcept {
    return 1.0f - glm::smoothstep(0.02f, 0.12f, clearance(source_pose, leg));
}

float shortfall(const Leg& leg, std::span<const JointPose> pose, const glm::vec3& goal) noexcept {
    const glm::vec3 reach = pose[leg.hip].position - goal;
    const float length = leg_length(leg, pose);
    const float room = length * length - glm::dot(on_ground(reach), on_ground(reach));
    return std::clamp(reach.y - std::sqrt(std::max(room, 0.0f)), 0.0f, 0.06f * length * std::max(unit(reach).y, 0.0f));
}

glm::vec3 knee_way(const AnalysedRig& rig, const Leg& leg) noexcept {
    const glm::vec3 hip = rig.standing[leg.hip].translation();
    const glm::vec3 thigh = rig.standing[leg.knee].translation() - hip;
    const glm::vec3 outwards = across(thigh, unit(rig.standing[leg.ankle].translation() - hip));
    return outwards.z < -0.15f * glm::length(thigh) ? -forward_axis : forward_axis;
}

void bend_leg(const Leg& leg, const glm::vec3& goal, const glm::vec3& way, std::span<JointPose> pose) noexcept {
    JointPose& hip = pose[leg.hip];
    JointPose& knee = pose[leg.knee];
    const glm::vec3 thigh = knee.position - hip.position;
    const glm::vec3 shin = pose[leg.ankle].position - knee.position;
    const float upper = glm::length(thigh);
    const float lower = glm::length(shin);
    const float distance =
        std::clamp(glm::distance(goal, hip.position), std::abs(upper - lower) + 1e-4f * upper, upper + lower);
    if (glm::distance(goal, pose[leg.ankle].position) < 1e-5f * upper || !(upper * lower > 0.0f)) return;

    const glm::vec3 old_line = unit(thigh + shin);
    const glm::vec3 facing = hip.turn * way;
    glm::vec3 outwards = across(thigh, old_line);
    // Captured knees overextend, and bending one further would fold the leg the wrong way.
    if (glm::dot(thigh, shin) > 0.0f) outwards -= 2.0f * std::min(glm::dot(outwards, facing), 0.0f) * facing;
    // A leg that is all but straight has no plane of its own, so its knee is sent the way that the thigh faces.
    const float straightness = std::max(0.06f * upper - glm::length(outwards), 0.0f);
    outwards += 2.0f * straightness * facing;
    const glm::vec3 line = unit(goal - hip.position);
    outwards = rotation_between(old_line, line) * outwards;
    outwards = unit(across(outwards, line));

    const float along = (upper * upper - lower * lower + distance * distance) / (2.0f * distance);
    const glm::vec3 new_thigh = along * line + std::sqrt(std::max(upper * upper - along * along, 0.0f)) * outwards;
    hip.turn = rotation_between(thigh, new_thigh) * hip.turn;
    knee.turn = rotation_between(shin, distance * line - new_thigh) * knee.turn;
}

}  // namespace sinew
