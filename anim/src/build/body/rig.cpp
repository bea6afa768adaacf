#include "build/body/rig.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "build/body/find_body.h"
#include "build/body/geometry.h"
#include "build/body/t_pose.h"

namespace sinew {
namespace {

using LocalPose = std::vector<Transform>;

struct Stance {
    LocalPose pose;
    BoneTree tree;
    BodyMap body;
};

Stance examine(const RigSource& source, const Flesh& flesh, LocalPose pose) {
    BoneTree tree = make_bone_tree(source.skeleton, flesh, pose);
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

/// Rest poses may lie on their backs, be all zeros or be the frame that the artist last looked at.
Stance best_stance(const RigSource& source, const Flesh& flesh) {
    Stance stance = examine(source, flesh, source.skeleton.rest);
    if (!stance.body.legs.empty() && !is_mid_action(stance)) return stance;
    if (auto pose = bind_pose(source.skeleton, source.model)) {
        Stance bound = examine(source, flesh, std::move(*pose));
        const bool is_whole = !bound.body.legs.empty() && bound.body.legs.size() >= stance.body.legs.size();
        if (is_whole && (stance.body.legs.empty() || !is_mid_action(bound))) return bound;
    }
    constexpr std::size_t most_clips = 6;
    for (std::size_t i = 0; stance.body.legs.empty() && i < std::min(source.clips.size(), most_clips); ++i) {
        const auto frame = source.clips[i]->pose(source.clips[i]->frame_count / 2);
        Stance acting = examine(source, flesh, {frame.begin(), frame.end()});
        if (is_humanoid(acting.body) && !acting.body.arms.empty()) return acting;
    }
    return stance;
}

/// Motion capture skeletons are often stored with the legs spread and the soles tilted to match.
bool is_splayed(const Stance& stance) {
    const Leg& leg = stance.body.legs[0];
    const glm::vec3 along = stance.tree.at(leg.ankle) - stance.tree.at(leg.hip);
    return !stance.tree.has_flesh && angle_between(along, -up_axis) > glm::radians(12.0f);
}

void stand_up(const RigSource& source, const Stance& stance, StudiedRig& rig) {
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

glm::vec3 at(const StudiedRig& rig, int joint) {
    return rig.standing[joint].translation();
}

float bone_length(const StudiedRig& rig, const Leg& leg) {
    const int knee = leg.knee == no_joint ? leg.hip : leg.knee;
    return glm::distance(at(rig, leg.hip), at(rig, knee)) + glm::distance(at(rig, knee), at(rig, leg.ankle));
}

/// Points on a foot's skin; with no skin, a guess from its joints.
std::vector<glm::vec3> foot_points(const StudiedRig& rig, const Leg& leg, const std::vector<SkinPoint>& skin) {
    std::vector<glm::vec3> points;
    for (const SkinPoint& point : skin) {
        if (rig.skeleton.is_under(point.joint, leg.ankle)) points.push_back(point.position);
    }
    if (!points.empty()) return points;

    const float length = bone_length(rig, leg);
    const glm::vec3 ankle = at(rig, leg.ankle);
    const bool ends_at_ankle = leg.toes.empty() && skin.empty();
    if (leg.toes.empty() && !ends_at_ankle) {  // The foot is part of the shin.
        for (const SkinPoint& point : skin) {
            if (leg.knee != no_joint && rig.skeleton.is_under(point.joint, leg.knee)) points.push_back(point.position);
        }
        if (!points.empty()) return points;
    }
    const glm::vec3 toe = leg.toes.empty() ? ankle + length * glm::vec3(0.0f, -0.06f, 0.15f) : at(rig, leg.toes[0]);
    const float floor = std::min(toe.y, ankle.y) - 0.02f * length;
    return {{ankle.x, floor, ankle.z - 0.06f * length}, {toe.x, floor, toe.z + 0.07f * length}};
}

void fit_sole(StudiedRig& rig, Leg& leg, const std::vector<glm::vec3>& points, float floor) {
    const glm::vec3 ankle = at(rig, leg.ankle);
    float lowest = std::numeric_limits<float>::max();
    float highest = std::numeric_limits<float>::lowest();
    for (const glm::vec3& point : points) {
        lowest = std::min(lowest, point.y);
        highest = std::max(highest, point.y);
    }
    const float thickness = std::max(0.03f * (at(rig, leg.hip).y - floor), 0.2f * (highest - lowest));
    glm::vec3 heel(ankle.x, floor, std::numeric_limits<float>::max());
    glm::vec3 tip(ankle.x, floor, std::numeric_limits<float>::lowest());
    for (const glm::vec3& point : points) {
        if (point.y > lowest + thickness) continue;
        heel.z = std::min(heel.z, point.z);
        tip.z = std::max(tip.z, point.z);
    }
    glm::vec3 ball = tip;
    const int toe = leg.toes.empty() ? leg.ankle : leg.toes[0];
    if (toe != leg.ankle) {
        ball = {at(rig, toe).x, floor, std::clamp(at(rig, toe).z, heel.z, tip.z)};
        tip.x = ball.x;
    }
    const Affine into_ankle = inverse(rig.standing[leg.ankle]);
    leg.heel = transform_point(into_ankle, heel);
    leg.tip = transform_point(into_ankle, tip);
    rig.soles.push_back({transform_point(into_ankle, ball), toe, transform_point(inverse(rig.standing[toe]), tip)});
}

/// 1 for a believable height. Otherwise the change of unit that gives one, or failing that a plain fit.
float sensible_scale(float height, bool is_quadruped, bool unit_is_known) {
    const glm::vec2 believable = unit_is_known ? glm::vec2(0.25f, 8.0f) : glm::vec2(1.0f, 2.5f);
    if (height >= believable.x * (is_quadruped ? 0.4f : 1.0f) && height <= believable.y) return 1.0f;
    const glm::vec2 usual = is_quadruped ? glm::vec2(0.4f, 2.0f) : glm::vec2(1.45f, 2.1f);
    for (const float factor : {0.01f, 100.0f, 0.1f, 10.0f, 0.001f, 1000.0f, 0.0254f, 1.0f / 2.54f, 0.3048f}) {
        if (height * factor >= usual.x && height * factor <= usual.y) return factor;
    }
    return (is_quadruped ? 1.0f : 1.75f) / height;
}

bool is_on_body(const Skeleton& skeleton, const BodyMap& body, int joint) {
    return skeleton.is_under(joint, body.hips) || std::any_of(body.legs.begin(), body.legs.end(), [&](const Leg& leg) {
               return skeleton.is_under(joint, leg.hip) || skeleton.is_under(joint, leg.ankle);
           });
}

float top_of(const StudiedRig& rig, const std::vector<SkinPoint>& skin) {
    const int head = rig.body.head;
    float top = at(rig, rig.body.legs[0].hip).y;
    for (const SkinPoint& point : skin) {
        if (rig.is_on_body[point.joint]) top = std::max(top, point.position.y);
    }
    for (int joint = 0; joint < rig.skeleton.joint_count(); ++joint) {
        if (rig.is_bone[joint] && (skin.empty() || rig.has_flesh[joint])) top = std::max(top, at(rig, joint).y);
    }
    const bool needs_skull = skin.empty() && head != no_joint;
    return needs_skull ? std::max(top, at(rig, head).y + 0.2f * bone_length(rig, rig.body.legs[0])) : top;
}

/// Stands the figure, already turned, on the origin.
void place(const RigSource& source, const BodySpec& spec, StudiedRig& rig) {
    const std::vector<SkinPoint> skin = skin_points(source.model, rig.standing);
    std::vector<std::vector<glm::vec3>> feet;
    float floor = std::numeric_limits<float>::max();
    glm::vec3 centre(0.0f);
    for (const Leg& leg : rig.body.legs) {
        for (const glm::vec3& point : feet.emplace_back(foot_points(rig, leg, skin))) floor = std::min(floor, point.y);
        centre += on_ground(at(rig, leg.hip)) / static_cast<float>(rig.body.legs.size());
    }
    const float height = std::max(top_of(rig, skin) - floor, 1e-6f);

    // The author's origin is kept when it is plausible.
    rig.knows_floor = !skin.empty();
    if (std::abs(floor) < (rig.knows_floor ? 0.003f : 0.02f) * height) floor = 0.0f;
    if (glm::length(centre) < 0.15f * height) centre = glm::vec3(0.0f);
    for (std::size_t i = 0; i < feet.size(); ++i) fit_sole(rig, rig.body.legs[i], feet[i], floor);

    const float scale = spec.scale.value_or(sensible_scale(height, feet.size() > 2, source.unit_is_known));
    rig.staging.scale = glm::vec3(scale);
    rig.staging.translation = -scale * (centre + floor * up_axis);
    rig.stage(rig.skeleton.rest, rig.standing);
    rig.pelvis = rig.pelvis_in(rig.standing);
    rig.body.height = scale * height;
    rig.body.hip_height = std::max(rig.pelvis.y, 0.01f * rig.body.height);
    const Leg& leg = rig.body.legs[0];
    rig.leg_length =
        leg.knee == no_joint ? rig.body.hip_height : std::max(bone_length(rig, leg), 0.01f * rig.body.height);
}

/// What has no body stays where it is, and only its size is noted, unless its file has no unit to give it one.
void measure_object(const RigSource& source, const BodySpec& spec, StudiedRig& rig) {
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high(std::numeric_limits<float>::lowest());
    std::vector<SkinPoint> points = skin_points(source.model, rig.standing);
    if (points.empty()) {
        for (const Affine& joint : rig.standing) points.push_back({joint.translation()});
    }
    for (const SkinPoint& point : points) {
        low = glm::min(low, point.position);
        high = glm::max(high, point.position);
    }
    const glm::vec3 size = high - low;
    const float height = std::max({size.y, 0.5f * size.x, 0.5f * size.z});
    if (height > 0.0f && std::isfinite(height)) rig.body.height = height;
    if (!source.unit_is_known && !source.model.meshes.empty()) {
        const float scale = spec.scale ? 1.0f : sensible_scale(rig.body.height, false, false);
        rig.staging.scale *= scale;
        rig.staging.translation.y = -scale * low.y;
        rig.body.height *= scale;
        rig.stage(rig.skeleton.rest, rig.standing);
    }
    rig.body.hip_height = rig.leg_length = 0.5f * rig.body.height;
}

}  // namespace

void StudiedRig::stage(std::span<const Transform> local_pose, std::vector<Affine>& model_pose) const {
    const Affine outer = to_affine(staging);
    model_pose.resize(local_pose.size());
    for (std::size_t joint = 0; joint < local_pose.size(); ++joint) {
        const int parent = skeleton.parents[joint];
        model_pose[joint] = (parent == no_joint ? outer : model_pose[parent]) * to_affine(local_pose[joint]);
    }
}

glm::vec3 StudiedRig::pelvis_in(std::span<const Affine> model_pose) const noexcept {
    return 0.5f * (model_pose[body.legs[0].hip].translation() + model_pose[body.legs[1].hip].translation());
}

bool is_humanoid(const BodyMap& body) noexcept {
    return body.hips != no_joint && body.legs.size() == 2 && body.legs[0].knee != no_joint &&
           body.legs[1].knee != no_joint;
}

StudiedRig study_rig(const RigSource& source, const BodySpec& spec) {
    if (spec.scale && !(*spec.scale >= 1e-6f && *spec.scale <= 1e6f)) {
        throw SpecError(spec.origin, "\"scale\" must be between 0.000001 and 1000000");
    }
    Stance stance = best_stance(source, weigh_flesh(source.skeleton, source.model, source.clips));
    override_body(stance.body, spec, stance.tree);

    StudiedRig rig{source.skeleton, stance.body};
    rig.skeleton.rest = stance.pose;
    for (int joint = 0; joint < rig.skeleton.joint_count(); ++joint) {
        rig.is_on_body.push_back(is_on_body(rig.skeleton, rig.body, joint));
        rig.is_bone.push_back(stance.tree[joint].is_bone && rig.is_on_body.back());
        rig.has_flesh.push_back(stance.tree[joint].weight > 0.0f);
    }
    float facing = rig.has_body() ? snapped(facing_of(stance.tree, rig.body), pi / 2.0f, glm::radians(25.0f)) : 0.0f;
    if (spec.facing) facing = glm::radians(*spec.facing);
    rig.staging.rotation = turn_by(-facing);
    if (!rig.has_body()) rig.staging.scale = glm::vec3(spec.scale.value_or(1.0f));
    rig.stage(rig.skeleton.rest, rig.standing);

    if (rig.has_body()) {
        stand_up(source, stance, rig);
        place(source, spec, rig);
    } else {
        measure_object(source, spec, rig);
    }
    return rig;
}

}  // namespace sinew
