#include "analysis/body/find_body.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/body/geometry.h"
#include "analysis/body/limbs.h"

namespace sinew {
namespace {

glm::vec3 line_across(const BoneTree& tree, const LimbPair& pair) {
    return unit(on_ground(tree.at(pair[0].upper) - tree.at(pair[1].upper)));
}

void put_left_first(const BoneTree& tree, LimbPair& pair, const glm::vec3& left) {
    if (glm::dot(line_across(tree, pair), left) < 0.0f) std::swap(pair[0], pair[1]);
}

/// From `base` out to the far end of the head, never entering a limb.
std::vector<int> trunk_from(const BoneTree& tree, int base, const std::vector<FoundLimb>& limbs,
                            const glm::vec3& headward, int chest) {
    constexpr float barred = std::numeric_limits<float>::lowest();
    const int count = tree.skeleton->joint_count();
    std::vector<float> claim(count, barred);
    for (int joint = count - 1; joint > base; --joint) {
        const TreeJoint& here = tree[joint];
        if (!here.is_bone) continue;
        float own = std::max(glm::dot(here.position, headward), glm::dot(here.end, headward));
        if (here.hint.part == BodyPart::head) own += 2.0f * tree.height;
        if (here.hint.is_appendage() || here.hint.side != 0) own -= tree.height;
        if (joint == chest) own += 4.0f * tree.height;
        claim[joint] = std::max(claim[joint], own);
        const bool is_limb = std::any_of(limbs.begin(), limbs.end(), [joint](const FoundLimb& limb) {
            return limb.start == joint || limb.end == joint;
        });
        if (is_limb) claim[joint] = barred;
        if (here.parent != no_joint) claim[here.parent] = std::max(claim[here.parent], claim[joint]);
    }
    std::vector<int> trunk;
    for (int joint = base; !tree[joint].children.empty();) {
        const std::vector<int>& children = tree[joint].children;
        joint = *std::max_element(children.begin(), children.end(), [&](int a, int b) { return claim[a] < claim[b]; });
        if (claim[joint] == barred) break;
        trunk.push_back(joint);
    }
    return trunk;
}

/// `beyond` runs from above the chest to the trunk's end.
int pick_head(const BoneTree& tree, std::vector<int> beyond, int arms_parent) {
    std::erase_if(beyond, [&](int joint) { return tree[joint].hint.is_end; });
    const auto first = [&](auto test) {
        const auto found = std::find_if(beyond.begin(), beyond.end(), [&](int joint) { return test(tree[joint]); });
        return found == beyond.end() ? no_joint : *found;
    };
    int head = first([](const TreeJoint& joint) { return joint.hint.part == BodyPart::head; });
    if (head == no_joint)
        head = first([&](const TreeJoint& joint) {
            return joint.children.size() >= 3 && (arms_parent == no_joint || &joint != &tree[arms_parent]);
        });
    std::erase_if(beyond, [&](int joint) { return tree[joint].hint.is_appendage(); });
    if (head != no_joint || beyond.empty()) return head;
    if (!tree.has_skin) return beyond[beyond.size() - (beyond.size() > 2 ? 2 : 1)];
    return *std::max_element(beyond.begin(), beyond.end(),
                             [&](int a, int b) { return tree[a].weight < tree[b].weight; });
}

/// Where the legs meet, or its parent if that is the real pelvis: 3ds Max's Biped hangs the thighs from the spine.
int pick_hips(const BoneTree& tree, int fork, const glm::vec3& pelvis) {
    const int parent = tree[fork].parent;
    if (parent == no_joint || tree[fork].hint.part == BodyPart::hips) return fork;
    const float from_fork = glm::distance(tree.at(fork), pelvis);
    const float from_parent = glm::distance(tree.at(parent), pelvis);
    const bool is_named = tree[parent].hint.part == BodyPart::hips && from_parent < 0.2f * tree.height;
    return is_named || from_parent < from_fork - 0.02f * tree.height ? parent : fork;
}

void find_trunk(const BoneTree& tree, const std::vector<FoundLimb>& limbs, bool has_upper_limbs,
                const glm::vec3& headward, BodyMap& body) {
    const Skeleton& skeleton = *tree.skeleton;
    int fork = common_ancestor(skeleton, limbs[0].start, limbs[1].start);
    int chest = has_upper_limbs ? common_ancestor(skeleton, limbs[2].start, limbs[3].start) : no_joint;
    if (chest != no_joint && common_ancestor(skeleton, fork, chest) != no_joint) {
        fork = common_ancestor(skeleton, fork, chest);
    }
    if (!tree[fork].is_bone && tree[fork].parent != no_joint) fork = tree[fork].parent;
    if (chest != no_joint && !tree[chest].is_bone) chest = tree[chest].parent;
    body.hips = pick_hips(tree, fork, 0.5f * (tree.at(limbs[0].upper) + tree.at(limbs[1].upper)));

    const std::vector<int> trunk = trunk_from(tree, body.hips, limbs, headward, chest);
    auto neck = std::find(trunk.begin(), trunk.end(), chest);
    if (neck != trunk.end()) {
        // Biped hangs the clavicles from the neck, too.
        const float above_arms = tree.at(chest).y - tree.at(limbs[2].start).y;
        const bool is_neck = tree[chest].hint.part == BodyPart::neck ||
                             (tree[chest].hint.part == BodyPart::unknown && headward == up_axis && trunk.size() > 3 &&
                              above_arms > 0.01f * tree.height);
        if (!is_neck || neck == trunk.begin()) ++neck;
    } else {
        const float shoulders =
            has_upper_limbs ? glm::dot(tree.at(limbs[2].upper), headward) : tree.floor + 0.8f * tree.height;
        neck = std::find_if(trunk.begin(), trunk.end(), [&](int joint) {
            const BodyPart part = tree[joint].hint.part;
            return part == BodyPart::neck || part == BodyPart::head || glm::dot(tree.at(joint), headward) > shoulders;
        });
    }
    body.spine.assign(trunk.begin(), neck);
    body.head = pick_head(tree, {neck, trunk.end()}, chest);
    if (body.head != no_joint) body.neck.assign(neck, std::find(neck, trunk.end(), body.head));
}

}  // namespace

BodyMap find_body(const BoneTree& tree, std::vector<LowLimbs> legs) {
    const glm::vec3 left = line_across(tree, legs[0].pair());
    const glm::vec3 forward = glm::cross(left, up_axis);
    // A spider's hips lie close together, so its feet have a say in the order.
    std::ranges::sort(legs, {}, [&](const LowLimbs& pair) {
        const glm::vec3 feet = tree.at(pair.limbs.front().end) + tree.at(pair.limbs.back().end);
        return std::pair(pair.limbs.size() < 2, glm::dot(centre_of(tree, pair.pair()) + 0.1f * feet, forward));
    });
    if (common_ancestor(*tree.skeleton, legs[0].limbs[0].start, legs[0].limbs[1].start) == no_joint) return {};

    BodyMap body;
    for (const LowLimbs& pair : legs) {
        for (const FoundLimb& leg : pair.limbs)
            body.legs.push_back(
                {.hip = leg.upper, .knee = leg.middle, .ankle = leg.end, .toes = find_toes(tree, leg.end)});
    }
    label_legs(body.legs);

    // The trunk runs from the hindmost pair to the arms, or to the foremost pair.
    const std::size_t pairs = body.legs.size() / 2;
    std::vector<FoundLimb> limbs = legs[0].limbs;
    if (pairs > 1) limbs.insert(limbs.end(), legs[pairs - 1].limbs.begin(), legs[pairs - 1].limbs.end());
    if (auto arms = pairs == 1 ? find_arms(tree, legs[0].pair()) : std::nullopt) {
        put_left_first(tree, *arms, left);
        for (const FoundLimb& arm : *arms) {
            body.arms.push_back({.clavicle = arm.start == arm.upper ? no_joint : arm.start,
                                 .shoulder = arm.upper,
                                 .elbow = arm.middle,
                                 .wrist = arm.end,
                                 .fingers = find_fingers(tree, arm.end),
                                 .is_left = body.arms.empty()});
            limbs.push_back(arm);
        }
    }
    const bool has_upper_limbs = limbs.size() > 2;
    for (const LowLimbs& pair : legs) limbs.insert(limbs.end(), pair.limbs.begin(), pair.limbs.end());
    find_trunk(tree, limbs, has_upper_limbs, pairs > 1 ? forward : up_axis, body);
    return body;
}

void label_legs(std::span<Leg> legs) noexcept {
    const std::size_t pairs = legs.size() / 2;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        legs[i].is_left = i % 2 == 0 && i / 2 < pairs;
        legs[i].is_front = i / 2 < pairs && 2 * (i / 2) >= pairs;
    }
}

float facing_of(const BoneTree& tree, const BodyMap& body) noexcept {
    glm::vec3 left(0.0f);
    for (const Leg& leg : std::span(body.legs).first(body.legs.size() / 2 * 2))
        left += tree.at(leg.hip) * (leg.is_left ? 1.0f : -1.0f);
    for (const Arm& arm : body.arms) left += tree.at(arm.shoulder) * (arm.is_left ? 1.0f : -1.0f);
    return heading_of(glm::cross(left, up_axis));
}

}  // namespace sinew
