#include "analysis/body/staging.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/body/footwork.h"
#include "analysis/body/geometry.h"
#include "analysis/body/posed_skin.h"

namespace sinew {
namespace {

glm::vec3 at(const AnalysedRig& rig, int joint) {
    return rig.standing[joint].translation();
}

float bone_length(const AnalysedRig& rig, const Leg& leg) {
    const int knee = leg.knee == no_joint ? leg.hip : leg.knee;
    return glm::distance(at(rig, leg.hip), at(rig, knee)) + glm::distance(at(rig, knee), at(rig, leg.ankle));
}

/// Points on a foot's skin; with no skin, a guess from its joints.
std::vector<glm::vec3> foot_points(const AnalysedRig& rig, const Leg& leg, const std::vector<PosedVertex>& skin) {
    std::vector<glm::vec3> points;
    for (const PosedVertex& point : skin) {
        const auto carries = [&](int joint) { return rig.skeleton.is_under(point.joint, joint); };
        if (carries(leg.ankle) || std::ranges::any_of(leg.toes, carries)) points.push_back(point.position);
    }
    if (!points.empty()) return points;

    const float length = bone_length(rig, leg);
    const glm::vec3 ankle = at(rig, leg.ankle);
    const bool ends_at_ankle = leg.toes.empty() && skin.empty();
    if (leg.toes.empty() && !ends_at_ankle) {  // The foot is part of the shin.
        for (const PosedVertex& point : skin) {
            if (leg.knee != no_joint && rig.skeleton.is_under(point.joint, leg.knee)) points.push_back(point.position);
        }
        if (!points.empty()) return points;
    }
    const glm::vec3 toe = leg.toes.empty() ? ankle + length * glm::vec3(0.0f, -0.06f, 0.15f) : at(rig, leg.toes[0]);
    const float floor = std::min(toe.y, ankle.y) - 0.02f * length;
    return {{ankle.x, floor, ankle.z - 0.06f * length}, {toe.x, floor, toe.z + 0.07f * length}};
}

void fit_sole(AnalysedRig& rig, Leg& leg, const std::vector<glm::vec3>& points, float floor) {
    const glm::vec3 ankle = at(rig, leg.ankle);
    float lowest = std::numeric_limits<float>::max();
    float highest = std::numeric_limits<float>::lowest();
    for (const glm::vec3& point : points) {
        lowest = std::min(lowest, point.y);
        highest = std::max(highest, point.y);
    }
    // A creature may rest with a foot raised. A person's soles are on the floor, even in heels.
    if (!rig.is_humanoid && lowest - floor > 0.03f * bone_length(rig, leg)) floor = lowest;
    const float thickness = std::max(0.03f * (at(rig, leg.hip).y - floor), 0.2f * (highest - lowest));
    glm::vec3 heel(ankle.x, floor, std::numeric_limits<float>::max());
    glm::vec3 tip(ankle.x, floor, std::numeric_limits<float>::lowest());
    glm::vec2 width(heel.z, tip.z);
    for (const glm::vec3& point : points) {
        if (point.y > lowest + thickness) continue;
        heel.z = std::min(heel.z, point.z);
        tip.z = std::max(tip.z, point.z);
        width = {std::min(width.x, point.x), std::max(width.y, point.x)};
    }
    heel.x = tip.x = std::clamp(ankle.x, width.x, width.y) == ankle.x
                         ? ankle.x
                         : 0.5f * (width.x + width.y);  // A spider's leg slants.
    glm::vec3 ball = tip;
    const int toe = leg.toes.empty() ? leg.ankle : leg.toes[0];
    if (toe != leg.ankle) {
        ball = {at(rig, toe).x, floor, std::clamp(at(rig, toe).z, heel.z, tip.z)};
        if (ball.x < width.x || ball.x > width.y) ball.x = tip.x;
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

float top_of(const AnalysedRig& rig, const std::vector<PosedVertex>& skin) {
    const int head = rig.body.head;
    float top = at(rig, rig.body.legs[0].hip).y;
    for (const PosedVertex& point : skin) {
        if (rig.is_on_body[point.joint]) top = std::max(top, point.position.y);
    }
    for (int joint = 0; joint < rig.skeleton.joint_count(); ++joint) {
        if (rig.is_bone[joint] && (skin.empty() || rig.has_skin[joint])) top = std::max(top, at(rig, joint).y);
    }
    const bool needs_skull = skin.empty() && head != no_joint;
    return needs_skull ? std::max(top, at(rig, head).y + 0.2f * bone_length(rig, rig.body.legs[0])) : top;
}

}  // namespace

void place_body(const RigSource& source, const BodySpec& spec, AnalysedRig& rig) {
    const std::vector<PosedVertex> skin = posed_vertices(source.model, rig.standing);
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

void place_object(const RigSource& source, const BodySpec& spec, AnalysedRig& rig) {
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high(std::numeric_limits<float>::lowest());
    std::vector<PosedVertex> points = posed_vertices(source.model, rig.standing);
    if (points.empty()) {
        for (const Affine& joint : rig.standing) points.push_back({joint.translation()});
    }
    for (const PosedVertex& point : points) {
        low = glm::min(low, point.position);
        high = glm::max(high, point.position);
    }
    const glm::vec3 size = high - low;
    const float height = std::max({size.y, 0.5f * size.x, 0.5f * size.z});
    if (height > 0.0f && std::isfinite(height)) rig.body.height = height;
    // A fish or a bird is often modelled about the origin, and would be half under the floor.
    const bool is_sunk = low.y < -0.1f * size.y && std::ranges::any_of(source.clip_names, Footwork::says_how_it_moves);
    if ((!source.unit_is_known || is_sunk) && !source.model.meshes.empty()) {
        const float scale = spec.scale || source.unit_is_known ? 1.0f : sensible_scale(rig.body.height, false, false);
        rig.staging.scale *= scale;
        rig.staging.translation.y = -scale * low.y;
        rig.body.height *= scale;
        rig.stage(rig.skeleton.rest, rig.standing);
    }
    rig.body.hip_height = rig.leg_length = 0.5f * rig.body.height;
}

}  // namespace sinew
