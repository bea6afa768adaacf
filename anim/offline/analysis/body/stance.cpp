#include "analysis/body/stance.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "analysis/body/body_evidence.h"
#include "analysis/body/find_body.h"
#include "analysis/body/geometry.h"
#include "analysis/body/hypotheses.h"
#include "analysis/body/t_pose.h"
#include "sources/evidence.h"

namespace sinew {
namespace {

constexpr float quarter_turn = pi / 2.0f;
constexpr float near_an_axis = glm::radians(25.0f);

std::string legs_text(std::size_t count) {
    return count == 0 ? "none" : std::to_string(count);
}

std::string facing_text(float heading) {
    constexpr std::array axes{"+z", "+x", "-z", "-x"};
    const long quarters = std::lround(heading / quarter_turn);
    if (std::abs(heading - static_cast<float>(quarters) * quarter_turn) < 0.01f) return axes[quarters & 3];
    return fmt::format("{:.0f} degrees", glm::degrees(wrap_angle(heading)));
}

RigDecision facing_decision(float facing, float lead, float other) {
    return {{"facing", facing_text(facing), evidence::confidence(lead), facing_text(other)},
            {.facing = std::round(glm::degrees(wrap_angle(other)))}};
}

/// Turns the figure in `pose`. The joints above its hips stay as the clips have them.
void turn_figure(const Skeleton& skeleton, int hips, const glm::quat& rotation, std::vector<Transform>& pose) {
    const std::vector<Affine> model_pose = to_model_space(skeleton, pose);
    const auto is_above = [&](int joint) {
        return joint == no_joint || (joint != hips && skeleton.is_under(hips, joint));
    };
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        if (is_above(joint) || !is_above(skeleton.parents[joint])) continue;
        pose[joint] = local_like(pose[joint], parent_matrix(skeleton, model_pose, joint),
                                 to_affine(Transform{.rotation = rotation}) * model_pose[joint]);
    }
}

/// The heading of the clips if they keep to an axis, and else the pose's.
float usual_facing(const Stance& stance, const Footwork& footwork) {
    if (const auto left = footwork.usual_line(stance.body.legs[0].hip, stance.body.legs[1].hip)) {
        const float heading = heading_of(glm::cross(stance.upright * *left, up_axis));
        if (std::abs(std::remainder(heading, quarter_turn)) < near_an_axis)
            return snapped(heading, quarter_turn, near_an_axis);
    }
    return snapped(facing_of(stance.tree, stance.body), quarter_turn, near_an_axis);
}

void face_without_legs(Stance& stance, const Footwork& footwork) {
    const glm::vec3 travel = footwork.travel();
    std::array<std::pair<float, float>, 4> ways;
    for (std::size_t way = 0; way < ways.size(); ++way) {
        const float heading = quarter_turn * static_cast<float>(way);
        ways[way] = {legless_facing_score(stance.tree, travel, turn_by(heading) * forward_axis), heading};
    }
    const auto as_authored = ways[0];
    std::sort(ways.rbegin(), ways.rend());
    if (ways[0] != as_authored && ways[0].first - as_authored.first < evidence::sure) ways = {as_authored, ways[0]};
    stance.facing = ways[0].second;
    stance.decisions.push_back(facing_decision(stance.facing, ways[0].first - ways[1].first, ways[1].second));
}

RigDecision up_decision(std::span<const Hypothesis> all, const Hypothesis* best) {
    const std::size_t up = best ? best->up : 0;
    const auto other = std::ranges::find_if(all, [up](const Hypothesis& each) { return each.up != up; });
    RigDecision decision{{"up"}};
    if (other == all.end() && up == 0) return decision;
    const float rival =
        other == all.end() || up == 0 ? (other == all.end() ? 0.0f : other->score) : std::max(other->score, 0.0f);
    decision.confidence = evidence::confidence((best ? best->score : evidence::sure) - rival);
    decision.other_up = up_choices[other == all.end() ? 0 : other->up];
    return decision;
}

RigDecision legs_decision(const RigSource& source, std::span<const Hypothesis> all, const Hypothesis* best) {
    const auto stating = [&](const BodyMap& body) {
        return body.legs.empty() ? BodySpec{.kind = BodyKind::legless} : name_body(body, source.skeleton);
    };
    if (best) {
        const BodyMap other = best->other_legs.empty() ? BodyMap{} : find_body(*best->tree, best->other_legs);
        const float lead = std::min(best->legs_lead, best->score);
        return {{"legs", legs_text(best->body.legs.size()), evidence::confidence(lead), legs_text(other.legs.size())},
                stating(other)};
    }
    const auto upright = std::ranges::find(all, std::size_t{0}, &Hypothesis::up);
    if (upright == all.end()) return {{"legs", legs_text(0)}};
    return {{"legs", legs_text(0), evidence::confidence(-upright->score), legs_text(upright->body.legs.size())},
            stating(upright->body)};
}

/// What is stated is not in doubt.
void settle(Stance& stance, std::string_view name, const std::string& choice) {
    for (RigDecision& decision : stance.decisions) {
        if (decision.name != name) continue;
        if (decision.choice != choice) decision = {{decision.name, choice}};
        decision.confidence = 1.0f;
    }
}

void decide_kind(Stance& stance, BodyKind stated) {
    if (!is_biped(stance.body)) return;
    // It is no surer of that than of which way is up.
    const float up = std::clamp(stance.decisions[0].confidence, 0.01f, 0.9999f);
    const float score = std::min(humanoid_score(stance.tree, stance.body), std::log(up / (1.0f - up)));
    stance.is_humanoid = stated == BodyKind::automatic ? score >= evidence::sure : stated == BodyKind::humanoid;
    const float confidence =
        stated == BodyKind::automatic ? evidence::confidence(stance.is_humanoid ? score : -score) : 1.0f;
    const BodyKind other = stance.is_humanoid ? BodyKind::creature : BodyKind::humanoid;
    stance.decisions.push_back({{"body", stance.is_humanoid ? "humanoid" : "creature", confidence,
                                 enum_names(other)[static_cast<std::size_t>(other)]},
                                {.kind = other}});
}

/// Motion capture skeletons are often stored with the legs spread and the soles tilted to match.
bool is_splayed(const Stance& stance) {
    const Leg& leg = stance.body.legs[0];
    const glm::vec3 along = stance.tree.at(leg.ankle) - stance.tree.at(leg.hip);
    return !stance.tree.has_skin && angle_between(along, -up_axis) > glm::radians(12.0f);
}

}  // namespace

Stance best_stance(const RigSource& source, const BodySpec& spec) {
    const SkinInfluence influence = weigh_skin(source.skeleton, source.model, source.clips);
    Stance stance{source.skeleton.rest, make_bone_tree(source.skeleton, influence, source.skeleton.rest)};
    const Footwork footwork(source, stance.tree);
    const std::vector<Hypothesis> all = weigh_hypotheses(source, influence, footwork);
    const bool legs_are_stated = !spec.legs.empty() || !source.notes.humanoid.legs.empty();

    // Unless set-up is sure, the file stays the way up that it is, and nothing is taken for a leg.
    const Hypothesis* best = all.empty() ? nullptr : all.data();
    const auto upright = std::ranges::find(all, std::size_t{0}, &Hypothesis::up);
    if (upright != all.end() && best->up != 0 && best->score - upright->score < evidence::sure) best = nullptr;
    if (best && (best->score < evidence::sure || spec.kind == BodyKind::legless)) best = nullptr;
    stance.decisions = {up_decision(all, best), legs_decision(source, all, best)};
    if (best) stance = {*best->pose, *best->tree, best->body, turn_upright(best->up), 0.0f, false, stance.decisions};

    if (best && spec.facing && !legs_are_stated &&
        std::cos(usual_facing(stance, footwork) - glm::radians(*spec.facing)) < -0.5f)
        stance.body = find_body(stance.tree, facing_about(best->legs));
    if (spec.kind != BodyKind::legless) {
        override_body(stance.body, source.notes.humanoid, stance.tree);
        override_body(stance.body, spec, stance.tree);
    }
    if (stance.body.legs.empty()) {
        face_without_legs(stance, footwork);
    } else {
        stance.facing = usual_facing(stance, footwork);
        stance.decisions.push_back(facing_decision(stance.facing, best ? best->facing_lead : 0.0f, stance.facing + pi));
        const float posed = snapped(facing_of(stance.tree, stance.body), quarter_turn, glm::radians(10.0f));
        const std::size_t pose_up = best ? best->pose_up : 0;
        if (std::abs(wrap_angle(stance.facing - posed)) > 0.01f || (best && pose_up != best->up)) {
            turn_figure(source.skeleton, stance.body.hips,
                        glm::conjugate(stance.upright) * turn_by(stance.facing - posed) * turn_upright(pose_up),
                        stance.pose);
        }
    }
    if (source.notes.up == UpSource::user) stance.decisions[0].confidence = 1.0f;
    if (spec.facing) stance.facing = glm::radians(*spec.facing);
    if (spec.facing || legs_are_stated) settle(stance, "facing", facing_text(stance.facing));
    if (legs_are_stated || spec.kind == BodyKind::legless) settle(stance, "legs", legs_text(stance.body.legs.size()));
    decide_kind(stance, spec.kind == BodyKind::automatic ? source.notes.humanoid.kind : spec.kind);
    return stance;
}

glm::quat turn_to_walk(const RigSource& source, const AnalysedRig& rig) {
    constexpr float clear_steps = 0.7f;
    const BoneTree tree =
        make_bone_tree(source.skeleton, weigh_skin(source.skeleton, source.model, source.clips), rig.skeleton.rest);
    const std::vector<LowLimbs> legs = find_low_limbs(turned(tree, rig.staging.rotation));
    const Footwork footwork(source, tree);
    for (std::size_t up = 0; up < up_choices.size() && !legs.empty(); ++up) {
        const LimbUse use = footwork.use_of(legs[0], up).value_or(LimbUse{});
        const glm::vec3 own_up = glm::conjugate(rig.staging.rotation) * up_axis;
        if (use.steps > clear_steps)
            return glm::dot(up_choices[up], own_up) > 0.5f ? no_rotation : rotation_between(up_choices[up], own_up);
    }
    return no_rotation;
}

void stand_up(const RigSource& source, const Stance& stance, AnalysedRig& rig) {
    const bool mid_action = is_mid_action(stance.tree, stance.body);
    if (!rig.is_humanoid || !(mid_action || is_splayed(stance))) return;
    if (mid_action) {
        square_trunk(rig.skeleton, rig.body, rig.standing);
        spread_arms(rig.skeleton, rig.body, rig.standing);
    }
    straighten_legs(rig.skeleton, rig.body, rig.standing);
    flatten_feet(rig.skeleton, rig.body, source.clips, stance.upright, rig.standing);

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
