#include "analysis/retarget/retargeter.h"

#include <algorithm>

#include "analysis/body/geometry.h"
#include "analysis/body/t_pose.h"
#include "analysis/gait/trajectory.h"
#include "sinew/names.h"
#include "sinew/pose_editor.h"

namespace sinew {
namespace {

std::vector<Affine> reference_pose(const AnalysedRig& rig, bool straightens) {
    std::vector<Affine> pose = rig.standing;
    if (straightens && is_biped(rig.body)) straighten_legs(rig.skeleton, rig.body, pose);
    if (straightens) spread_arms(rig.skeleton, rig.body, pose);
    return pose;
}

/// Capture that was solved against another rest pose than its file states has both elbows inside the chest all the
/// time. Gives the angle that lets them hang beside it; 0 for any other clip.
float spacing_to_clear_chest(const AnalysedRig& rig, const RawClip& clip) {
    constexpr float impossible = 0.25f;  // Radians inwards.
    constexpr float hanging = 0.17f;     // Outwards.
    const std::vector<Arm>& arms = rig.body.arms;
    if (arms.size() != 2 || arms[0].elbow == no_joint || arms[1].elbow == no_joint) return 0.0f;
    std::array<std::vector<float>, 2> inwards;
    std::vector<Affine> pose;
    for (int frame = 0; frame < clip.frame_count; frame += 1 + clip.frame_count / 64) {
        rig.stage(clip.pose(frame), pose);
        for (std::size_t side = 0; side < 2; ++side) {
            const glm::vec3 shoulder = pose[arms[side].shoulder].translation();
            const glm::vec3 upper = unit(pose[arms[side].elbow].translation() - shoulder);
            const float across = glm::dot(upper, unit(pose[arms[1 - side].shoulder].translation() - shoulder));
            // Elbows that are held out in front may well come together.
            inwards[side].push_back(upper.y < -0.6f ? std::asin(across) : 0.0f);
        }
    }
    const glm::vec2 usual(quantile(inwards[0], 0.5f), quantile(inwards[1], 0.5f));
    return std::min(usual.x, usual.y) > impossible ? 0.5f * (usual.x + usual.y) + hanging : 0.0f;
}

}  // namespace

Retargeter::Retargeter(const AnalysedRig& source, const AnalysedRig& target, std::span<const JointPairSpec> edits,
                       const BodySpec& body)
    : source_(source),
      target_(target),
      map_(map_joints(source, target, edits)),
      arm_spacing_(glm::radians(body.arm_spacing)) {
    if (map_.is_one_skeleton || !bodies_match(source, target)) return;
    scale_ = target.leg_length / source.leg_length;
    const bool are_bipeds = target.body.legs.size() == 2;
    from_source_reference_ = reference_pose(source, are_bipeds);
    for (Affine& matrix : from_source_reference_) matrix = inverse(matrix);
    target_reference_ = reference_pose(target, are_bipeds);
    const Subtrees subtrees(target.skeleton);
    const PoseEditor reference(subtrees, target_reference_);
    for (const JointSpec& spec : body.joints) {
        if (spec.retarget_turn == glm::vec3(0.0f)) continue;
        const int joint = joint_named(target.skeleton, spec.name, spec.origin);
        const glm::vec3 pivot = reference.position(joint);
        reference.move(joint, rigid_move(pivot, glm::quat(glm::radians(spec.retarget_turn)), pivot));
    }
    link_joints();
}

int Retargeter::source_of(int target_joint) const noexcept {
    return map_.body[target_joint] != no_joint ? map_.body[target_joint] : map_.namesakes[target_joint];
}

int Retargeter::leader_of(int joint) const {
    const BodyMap& body = target_.body;
    const Skeleton& skeleton = target_.skeleton;
    if (joint == body.hips) return no_joint;
    for (const Leg& leg : body.legs) {
        if (joint == leg.ankle && leg.knee != no_joint && !skeleton.is_under(joint, leg.knee)) return leg.knee;
    }
    int leader = skeleton.parents[joint];
    while (leader != no_joint && leader != body.hips && map_.body[leader] == no_joint)
        leader = skeleton.parents[leader];
    for (const Arm& arm : body.arms) {
        const bool starts_arm = joint == (arm.clavicle == no_joint ? arm.shoulder : arm.clavicle);
        if (starts_arm && (leader == no_joint || leader == body.hips) && !body.spine.empty()) return body.spine.back();
    }
    return leader == no_joint ? body.hips : leader;
}

/// The driven joint that an IK target or a stray piece of the mesh lies on, if there is one.
int Retargeter::nearest_driven(int joint) const {
    const glm::vec3 position = target_.standing[joint].translation();
    if (glm::distance(position, target_.staging.translation) < 0.01f * target_.leg_length) return no_joint;
    int nearest = no_joint;
    float least = (target_.has_skin[joint] ? 0.3f : 0.02f) * target_.leg_length;
    for (int other = 0; other < target_.skeleton.joint_count(); ++other) {
        const float distance = glm::distance(position, target_.standing[other].translation());
        if (map_.body[other] == no_joint || distance >= least) continue;
        least = distance;
        nearest = other;
    }
    return nearest;
}

/// The limb bone that a skinned helper lies along, if that is not the one that carries it.
int Retargeter::limb_along(int joint) const {
    if (!target_.has_skin[joint]) return no_joint;
    std::vector<std::pair<int, int>> bones;
    for (const Leg& leg : target_.body.legs) bones.insert(bones.end(), {{leg.hip, leg.knee}, {leg.knee, leg.ankle}});
    for (const Arm& arm : target_.body.arms)
        bones.insert(bones.end(), {{arm.shoulder, arm.elbow}, {arm.elbow, arm.wrist}});
    const glm::vec3 position = target_.standing[joint].translation();
    const glm::vec3 skin = 0.5f * (position + transform_point(target_.standing[joint], target_.skin_ends[joint]));
    for (const auto& [from, to] : bones) {
        if (from == no_joint || to == no_joint) continue;
        const glm::vec3 start = target_.standing[from].translation();
        const glm::vec3 bone = target_.standing[to].translation() - start;
        const auto is_on_bone = [&](const glm::vec3& point, float least, float most_aside) {
            const float along = glm::dot(point - start, bone) / glm::dot(bone, bone);
            return along >= least && along <= 1.0f &&
                   glm::distance(point, start + along * bone) <= most_aside * glm::length(bone);
        };
        if (is_on_bone(position, -0.05f, 0.08f) && is_on_bone(skin, 0.05f, 0.2f))
            return leader_of(joint) == from ? no_joint : from;
    }
    return no_joint;
}

void Retargeter::link_joints() {
    const Skeleton& skeleton = target_.skeleton;
    const BodyMap& body = target_.body;
    // The limbs' main joints are linked even when undriven, since the legs are solved through them.
    std::vector<bool> is_main(skeleton.joint_count());
    is_main[body.hips] = true;
    if (!body.spine.empty()) is_main[body.spine.back()] = true;
    for (const Leg& leg : body.legs) {
        is_main[leg.hip] = is_main[leg.ankle] = true;
        if (leg.knee != no_joint) is_main[leg.knee] = true;
    }
    std::vector<Link> waiting;
    std::vector<bool> is_carried(skeleton.joint_count());
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        is_carried[joint] = parent != no_joint && is_carried[parent];
        if (is_main[joint] || map_.body[joint] != no_joint) {
            const int leader = leader_of(joint);
            waiting.push_back({joint, leader, map_.body[joint], !skeleton.is_under(joint, leader)});
            is_carried[joint] = true;
        } else if (!skeleton.is_under(body.hips, joint)) {
            int leader = map_.namesakes[joint] == no_joint ? limb_along(joint) : no_joint;
            if (leader == no_joint && !is_carried[joint]) leader = nearest_driven(joint);
            if (leader == no_joint) continue;
            waiting.push_back({joint, leader, no_joint, true});
            target_reference_[joint] =
                target_reference_[leader] * inverse(target_.standing[leader]) * target_.standing[joint];
        }
    }
    // A helper may be a limb bone's parent, and then no longer holds that bone where it rests.
    for (Link& link : waiting) {
        link.is_loose =
            link.is_loose || std::ranges::any_of(waiting, [&](const Link& other) {
                return other.is_loose && other.source == no_joint && other.joint == skeleton.parents[link.joint];
            });
    }

    std::vector<bool> is_placed(skeleton.joint_count());
    for (bool progressed = true; progressed;) {
        progressed = false;
        for (const Link& link : waiting) {
            if (is_placed[link.joint] || (link.leader != no_joint && !is_placed[link.leader])) continue;
            links_.push_back(link);
            is_placed[link.joint] = progressed = true;
        }
    }
}

void Retargeter::place_links(std::span<JointPose> pose, const glm::vec3& pelvis) const {
    for (const Link& link : links_) {
        if (link.leader == no_joint) continue;
        const JointPose& leader = pose[link.leader];
        const glm::vec3 offset =
            target_reference_[link.joint].translation() - target_reference_[link.leader].translation();
        pose[link.joint].position = leader.position + leader.turn * offset;
        if (link.source == no_joint) pose[link.joint].turn = leader.turn;
    }
    const std::vector<Leg>& legs = target_.body.legs;
    const glm::vec3 shift = pelvis - 0.5f * (pose[legs[0].hip].position + pose[legs[1].hip].position);
    for (const Link& link : links_) pose[link.joint].position += shift;
}

/// Swings each arm out about the chest's forward axis, as far as it hangs beside the body.
void Retargeter::space_arms(float spacing, std::span<JointPose> pose) const {
    const BodyMap& body = target_.body;
    const glm::quat chest = pose[body.spine.empty() ? body.hips : body.spine.back()].turn;
    for (const Arm& arm : body.arms) {
        if (arm.shoulder == no_joint) continue;
        const float side = arm.is_left ? 1.0f : -1.0f;
        const float drop = -(glm::conjugate(chest) * (pose[arm.shoulder].turn * (side * left_axis))).y;
        const glm::quat swing = glm::angleAxis(side * spacing * smooth_step(0.0f, 0.7f, drop), chest * forward_axis);
        for (const Link& link : links_) {
            if (target_.skeleton.is_under(link.joint, arm.shoulder))
                pose[link.joint].turn = swing * pose[link.joint].turn;
        }
    }
}

void Retargeter::pose_body(std::span<const Affine> source_pose, const FootFit& fit, float arm_spacing,
                           std::span<JointPose> pose) const {
    for (const Link& link : links_) {
        if (link.source == no_joint) continue;
        pose[link.joint].turn = decompose(source_pose[link.source] * from_source_reference_[link.source]).rotation;
    }
    if (arm_spacing != 0.0f) space_arms(arm_spacing, pose);
    glm::vec3 pelvis = fit.pelvis(source_pose);
    place_links(pose, pelvis);

    const std::vector<Leg>& legs = target_.body.legs;
    const auto is_solved = [&](std::size_t i) {
        const Leg& from = source_.body.legs[i];
        return legs[i].knee != no_joint && from.knee != no_joint && map_.body[legs[i].hip] == from.hip &&
               map_.body[legs[i].knee] == from.knee;
    };
    // The hips take up what they can of the feet's error: a nearly straight knee must bend far to take up a little.
    float rise = 0.0f;
    float support = 0.0f;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        if (!is_solved(i)) continue;
        const float weight = fit.bearing(source_pose, i);
        rise += weight * (fit.ankle(source_pose, pose, i).y - pose[legs[i].ankle].position.y);
        support += weight;
    }
    pelvis.y += rise / std::max(support, 1.0f);
    place_links(pose, pelvis);

    float drop = 0.0f;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        if (!is_solved(i)) continue;
        drop = std::max(drop,
                        fit.groundedness(source_pose, i) * shortfall(legs[i], pose, fit.ankle(source_pose, pose, i)));
    }
    pelvis.y -= drop;
    place_links(pose, pelvis);
    for (std::size_t i = 0; i < legs.size(); ++i) {
        if (is_solved(i))
            bend_leg(legs[i], fit.ankle(source_pose, pose, i), knee_way(source_, source_.body.legs[i]), pose);
    }
    place_links(pose, pelvis);
}

void Retargeter::copy_namesakes(std::span<const Transform> source_pose, std::span<Transform> local_pose) const {
    for (std::size_t joint = 0; joint < local_pose.size(); ++joint) {
        const int source = map_.namesakes[joint];
        if (source == no_joint) continue;
        const Transform& source_rest = source_.skeleton.rest[source];
        const float length = glm::length(source_rest.translation);
        const float ratio = length > 1e-6f ? glm::length(local_pose[joint].translation) / length : 1.0f;
        local_pose[joint].translation += ratio * (source_pose[source].translation - source_rest.translation);
        local_pose[joint].rotation = source_pose[source].rotation;
    }
}

void Retargeter::copy_same_skeleton(std::span<const Transform> source_pose, std::span<Transform> local_pose) const {
    // What carries a joint, where only one of the files has such a wrapping.
    const auto above = [](const Skeleton& skeleton, std::span<const Transform> pose, int joint) {
        Affine matrix;
        while ((joint = skeleton.parents[joint]) != no_joint) matrix = to_affine(pose[joint]) * matrix;
        return matrix;
    };
    for (int joint = 0; joint < target_.skeleton.joint_count(); ++joint) {
        const int match = map_.namesakes[joint];
        if (match == no_joint) continue;
        local_pose[joint] = source_pose[match];
        if ((target_.skeleton.parents[joint] == no_joint) == (source_.skeleton.parents[match] == no_joint)) continue;
        local_pose[joint] = decompose(inverse(above(target_.skeleton, local_pose, joint)) *
                                      above(source_.skeleton, source_pose, match) * to_affine(source_pose[match]));
    }
}

void Retargeter::write_locals(std::span<const JointPose> pose, std::span<Transform> local_pose) const {
    std::vector<const Link*> link_of(local_pose.size());
    for (const Link& link : links_) link_of[link.joint] = &link;
    std::vector<Affine> model_pose(local_pose.size());
    const Affine staging = to_affine(target_.staging);
    for (std::size_t joint = 0; joint < local_pose.size(); ++joint) {
        const int parent_joint = target_.skeleton.parents[joint];
        const Affine& parent = parent_joint == no_joint ? staging : model_pose[parent_joint];
        const Link* link = link_of[joint];
        if (link && (link->source != no_joint || link->is_loose)) {
            const Affine wanted = moved_to(rotated(target_reference_[joint], pose[joint].turn), pose[joint].position);
            const Transform local = local_like(local_pose[joint], parent, wanted);
            local_pose[joint].rotation = local.rotation;
            if (link->is_loose) local_pose[joint].translation = local.translation;
        }
        model_pose[joint] = parent * to_affine(local_pose[joint]);
    }
}

RawClip Retargeter::operator()(const RawClip& clip) const {
    RawClip result(target_.skeleton, clip.frame_count, clip.duration);
    for (int channel = 0; channel < clip.channel_count; ++channel) {
        const int namesake = target_.skeleton.find_channel(source_.skeleton.channel_names[channel]);
        for (int frame = 0; namesake >= 0 && frame < clip.frame_count; ++frame) {
            result.channels(frame)[namesake] = clip.channels(frame)[channel];
        }
    }
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        map_.is_one_skeleton ? copy_same_skeleton(clip.pose(frame), result.pose(frame))
                             : copy_namesakes(clip.pose(frame), result.pose(frame));
    }
    if (links_.empty()) return result;

    const FootFit fit{source_, target_, scale_, grounding_lift(source_, sample_trajectory(source_, clip))};
    std::vector<Affine> source_pose;
    std::vector<JointPose> pose(result.joint_count);
    const float arm_spacing = arm_spacing_ + spacing_to_clear_chest(source_, clip);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        source_.stage(clip.pose(frame), source_pose);
        pose_body(source_pose, fit, arm_spacing, pose);
        write_locals(pose, result.pose(frame));
    }
    return result;
}

}  // namespace sinew
