#include "analysis/body/body_evidence.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"
#include "sources/evidence.h"

namespace sinew {
namespace {

float within_one(float value) {
    return std::clamp(value, -1.0f, 1.0f);
}

template <class Test>
bool any_named(const BoneTree& tree, const FoundLimb& limb, Test test) {
    return std::ranges::any_of(limb.joints, [&](int joint) { return test(tree[joint].hint); });
}

glm::vec3 centre_of_bones(const BoneTree& tree) {
    glm::vec4 sum(0.0f);
    for (const TreeJoint& joint : tree.joints) {
        if (joint.is_bone && (joint.weight > 0.0f || !tree.has_skin)) sum += glm::vec4(joint.position, 1.0f);
    }
    return glm::vec3(sum) / std::max(sum.w, 1.0f);
}

/// The way to the left by the bones' names, as long as the share of them that agree.
glm::vec3 named_left(const BoneTree& tree) {
    std::array<glm::vec4, 2> sides{};
    for (const TreeJoint& joint : tree.joints) {
        if (joint.is_bone && joint.hint.side != 0) sides[joint.hint.side < 0] += glm::vec4(joint.position, 1.0f);
    }
    if (sides[0].w == 0.0f || sides[1].w == 0.0f) return glm::vec3(0.0f);
    const glm::vec3 left = glm::vec3(sides[0]) / sides[0].w;
    const glm::vec3 right = glm::vec3(sides[1]) / sides[1].w;
    const glm::vec3 line = unit(on_ground(left - right));
    float agreement = 0.0f;
    for (const TreeJoint& joint : tree.joints) {
        if (joint.is_bone)
            agreement +=
                static_cast<float>(joint.hint.side) * glm::sign(glm::dot(joint.position - 0.5f * (left + right), line));
    }
    return line * agreement / (sides[0].w + sides[1].w);
}

/// From `centre` towards what is named the head and away from the tail; of length 1 if they are well clear of it.
glm::vec3 headward(const BoneTree& tree, const glm::vec3& centre) {
    std::array<glm::vec4, 2> sums{};
    for (const TreeJoint& joint : tree.joints) {
        const bool is_tail = joint.hint.part == BodyPart::tail;
        if (joint.is_bone && (is_tail || joint.hint.part == BodyPart::head))
            sums[is_tail] += glm::vec4(joint.end - centre, 1.0f);
    }
    const glm::vec3 way =
        on_ground(glm::vec3(sums[0]) / std::max(sums[0].w, 1.0f) - glm::vec3(sums[1]) / std::max(sums[1].w, 1.0f));
    return unit(way) * glm::smoothstep(0.05f, 0.3f, glm::length(way) / tree.size);
}

/// From the ankle to the middle of the foot, and to a joint that is named a toe.
std::pair<glm::vec3, glm::vec3> foot_lines(const BoneTree& tree, const FoundLimb& leg) {
    glm::vec4 middle(0.0f);
    glm::vec3 toe(0.0f);
    for (int joint = 0; joint < tree.skeleton->joint_count(); ++joint) {
        const TreeJoint& here = tree[joint];
        const bool is_beyond =
            std::find(std::ranges::find(leg.joints, leg.end), leg.joints.end(), joint) != leg.joints.end();
        if (!here.is_bone || !(is_beyond || tree.skeleton->is_under(joint, leg.end))) continue;
        const float weight = tree.has_skin ? here.weight + 1e-6f : 1.0f;
        middle += weight * glm::vec4(here.end - tree.at(leg.end), 1.0f);
        if (here.hint.part == BodyPart::toe) toe = here.position - tree.at(leg.end);
    }
    return {glm::vec3(middle) / middle.w, toe};
}

float length_along(const BoneTree& tree, int top, int bottom) {
    float length = 0.0f;
    for (; bottom != top && tree[bottom].parent != no_joint; bottom = tree[bottom].parent)
        length += glm::distance(tree.at(bottom), tree.at(tree[bottom].parent));
    return length;
}

}  // namespace

float legs_score(const BoneTree& tree, const LowLimbs& limbs, const std::optional<LimbUse>& use, bool is_further) {
    namespace of = evidence::legs;
    float score = 0.0f;
    float lowest = tree.floor + tree.height;
    for (const FoundLimb& limb : limbs.limbs) {
        const bool is_leg = any_named(tree, limb, [](const JointHint& hint) { return hint.is_leg(); });
        const bool is_arm = any_named(tree, limb, [](const JointHint& hint) { return hint.is_arm(); });
        const bool is_other = tree[limb.upper].hint.is_appendage() || tree[limb.end].hint.is_appendage() ||
                              any_named(tree, limb, [](const JointHint& hint) {
                                  return hint.part == BodyPart::head || hint.part == BodyPart::neck;
                              });
        score += is_other ? of::named_other : is_leg ? of::named_leg : is_arm && !is_further ? of::named_arm : 0.0f;
        score += of::has_knee * (limb.middle != no_joint) +
                 of::has_fingers * (!is_leg && tree[limb.end].children.size() > 3);
        score += of::is_long * std::clamp((limb.length / tree.size - 0.1f) / 0.05f, -3.0f, 1.0f);
        score +=
            of::lies_flat *
            (1.0f - glm::smoothstep(0.25f, 0.45f, (limb.highest - limb.lowest) / std::min(limb.span, limb.length)));
        lowest = std::min(lowest, limb.lowest);
    }
    score = of::prior + score / static_cast<float>(limbs.limbs.size());
    score += of::on_floor * std::clamp(1.0f - (lowest - tree.floor) / (0.1f * tree.height), -2.0f, 1.0f);
    score += of::mirrors_body * (2.0f * limbs.symmetry - 1.0f) + of::is_unpaired * (limbs.limbs.size() == 1);
    return use ? score + of::stands_in_clips * (2.0f * use->stands - 1.0f) + of::steps_in_clips * use->steps : score;
}

float facing_score(const BoneTree& tree, std::span<const LowLimbs> legs, const GaitVotes& gaits) {
    namespace of = evidence::facing;
    const LimbPair first = legs[0].pair();
    const glm::vec3 left = unit(on_ground(tree.at(first[0].upper) - tree.at(first[1].upper)));
    const glm::vec3 forward = glm::cross(left, up_axis);
    float count = 0.0f;
    glm::vec3 centre(0.0f);
    for (const LowLimbs& pair : legs) {
        for (const FoundLimb& leg : pair.limbs) centre += (tree.at(leg.upper) - centre) / ++count;
    }
    float each = 0.0f;
    for (const LowLimbs& pair : legs) {
        for (const FoundLimb& leg : pair.limbs) {
            const auto [middle, toe] = foot_lines(tree, leg);
            each +=
                of::feet_point * (leg.end != leg.upper) * within_one(glm::dot(middle, forward) / (0.1f * leg.length)) +
                of::named_toes_point * within_one(glm::dot(toe, forward) / (0.05f * leg.length));
            const float ahead = glm::dot(tree.at(leg.upper) - centre, forward) / (0.1f * leg.length);
            if (legs.size() > 1) {
                each += of::legs_named_front *
                        static_cast<float>(tree[leg.upper].hint.end + tree[leg.upper].hint.is_arm()) *
                        within_one(ahead);
            } else if (leg.middle != no_joint) {
                const glm::vec3 bend = tree.at(leg.middle) - 0.5f * (tree.at(leg.upper) + tree.at(leg.end));
                each += of::knees_bend * within_one(glm::dot(bend, forward) / (0.06f * leg.length));
            }
        }
    }
    float score = each / count + of::named_walk_goes * gaits.named + of::other_gait_goes * gaits.others +
                  of::named_sides * glm::dot(named_left(tree), left) +
                  of::head_is_ahead * glm::dot(headward(tree, centre), forward) +
                  of::is_plus_z * (forward.z + 0.05f * forward.x);
    // Riggers start an animal's spine at its hips.
    const int root =
        legs.size() > 1 ? common_ancestor(*tree.skeleton, first[0].start, legs[1].limbs[0].start) : no_joint;
    if (root != no_joint)
        score += of::root_is_behind * within_one(glm::dot(centre - tree.at(root), forward) / (0.1f * tree.size));
    return score;
}

float legless_facing_score(const BoneTree& tree, const glm::vec3& travel, const glm::vec3& forward) {
    namespace of = evidence::facing;
    if (!(tree.size > 0.0f)) return of::is_plus_z * forward.z;
    const glm::vec3 centre = centre_of_bones(tree);
    const glm::vec3 left = glm::cross(up_axis, forward);
    return of::named_walk_goes * glm::dot(travel, forward) + of::named_sides * glm::dot(named_left(tree), left) +
           of::head_is_ahead * glm::dot(headward(tree, centre), forward) + of::is_plus_z * forward.z +
           of::is_mirrored_across * symmetry_about(tree, centre + left, centre - left);
}

float humanoid_score(const BoneTree& tree, const BodyMap& body) {
    namespace of = evidence::humanoid;
    if (!is_biped(body)) return of::prior + of::has_wings;
    const Leg& leg = body.legs[0];
    const bool hangs_from_knee = tree.skeleton->is_under(leg.ankle, leg.knee);
    const float length = length_along(tree, leg.hip, leg.knee) +
                         (hangs_from_knee ? length_along(tree, leg.knee, leg.ankle)
                                          : glm::distance(tree.at(leg.knee), tree.at(leg.ankle)));
    const float two_bones =
        glm::distance(tree.at(leg.hip), tree.at(leg.knee)) + glm::distance(tree.at(leg.knee), tree.at(leg.ankle));
    float score = of::prior + of::has_head * (body.head != no_joint);

    // A hock is a third long bone, above the three joints, among them or below them.
    float lowest = tree.at(leg.ankle).y;
    for (const int toe : leg.toes) lowest = std::min(lowest, tree.at(toe).y);
    const int above = tree[leg.hip].parent;
    const bool is_in_leg = above != no_joint && !tree.skeleton->is_under(body.legs[1].hip, above);
    score +=
        of::legs_zigzag *
        std::max({glm::smoothstep(0.03f, 0.1f, 1.0f - two_bones / length),
                  glm::smoothstep(0.3f, 0.5f, (tree.at(leg.ankle).y - lowest) / length),
                  is_in_leg ? glm::smoothstep(0.3f, 0.4f,
                                              glm::length(across(tree.at(above) - tree.at(leg.hip),
                                                                 unit(tree.at(leg.hip) - tree.at(body.legs[1].hip)))) /
                                                  length)
                            : 0.0f});
    const glm::vec3 hips = tree.at(leg.hip) - tree.at(body.legs[1].hip);
    const float apart = glm::dot(tree.at(leg.ankle) - tree.at(body.legs[1].ankle) - hips, unit(hips));
    score += of::legs_sprawl * glm::smoothstep(0.9f, 1.4f, apart / length);

    const int top = body.head != no_joint ? body.head : body.spine.empty() ? body.hips : body.spine.back();
    const float lean = angle_between(tree.at(top) - tree.at(leg.hip) + 0.5f * hips, up_axis);
    if (top != body.hips)
        score += of::is_upright * (1.0f - 2.5f * glm::smoothstep(glm::radians(25.0f), glm::radians(65.0f), lean));
    if (body.arms.empty()) return score;

    const Arm& arm = body.arms[0];
    const auto says = [&](auto test) { return test(tree[arm.shoulder].hint) || test(tree[arm.wrist].hint); };
    return score + of::has_arms + of::arms_named * says([](const JointHint& hint) { return hint.is_arm(); }) +
           of::has_wings * says([](const JointHint& hint) { return hint.part == BodyPart::wing; }) +
           of::arms_are_long * glm::smoothstep(1.6f, 2.6f, length_along(tree, arm.shoulder, arm.wrist) / length);
}

}  // namespace sinew
