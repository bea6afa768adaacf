#include "analysis/body/limbs.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

constexpr std::size_t max_chains = 64;       // The longest are kept, so that hair cannot make the search slow.
constexpr std::size_t max_limb_joints = 12;  // From the trunk to the wrist or the ankle.
constexpr float no_fit = std::numeric_limits<float>::lowest();

enum class LimbKind { leg, arm };

/// A branch of the figure, followed to its furthest end.
struct Chain {
    std::vector<int> joints;
    std::vector<float> along;  ///< The distance of each joint from the first, along the bones.
    float reach = 0.0f;
    float lowest = 0.0f;
};

Chain follow(const BoneTree& tree, int start) {
    Chain chain{tree.chain_from(start), {}, tree[start].reach};
    chain.lowest = tree[chain.joints.back()].end.y;
    for (const int joint : chain.joints) {
        chain.along.push_back(chain.reach - tree[joint].reach);
        chain.lowest = std::min(chain.lowest, tree.at(joint).y);
    }
    return chain;
}

template <class Test>
std::vector<Chain> branches(const BoneTree& tree, Test wanted) {
    std::vector<Chain> chains;
    for (int joint = 0; joint < tree.skeleton->joint_count(); ++joint) {
        const TreeJoint& here = tree[joint];
        if (!here.is_bone || here.reach < 0.06f * tree.height) continue;
        if (here.parent == no_joint || tree[here.parent].children.size() < 2) continue;
        Chain chain = follow(tree, joint);
        if (wanted(chain)) chains.push_back(std::move(chain));
    }
    std::stable_sort(chains.begin(), chains.end(), [](const Chain& a, const Chain& b) { return a.reach > b.reach; });
    chains.resize(std::min(chains.size(), max_chains));
    return chains;
}

float name_score(const TreeJoint& joint, BodyPart expected) {
    const BodyPart part = joint.hint.part;
    if (part == expected && !joint.hint.is_end) return 0.5f;
    const bool is_vague = part == BodyPart::unknown || part == BodyPart::leg || part == BodyPart::arm ||
                          part == BodyPart::shoulder || joint.hint.is_end;
    return is_vague ? 0.0f : -0.3f;
}

/// How well three joints of a chain serve as a limb's two long bones.
float fit_score(const BoneTree& tree, const Chain& chain, const std::array<std::size_t, 3>& picks, LimbKind kind) {
    const std::array joints{chain.joints[picks[0]], chain.joints[picks[1]], chain.joints[picks[2]]};
    const float upper = glm::distance(tree.at(joints[0]), tree.at(joints[1]));
    const float lower = glm::distance(tree.at(joints[1]), tree.at(joints[2]));
    if (std::min(upper, lower) < 0.05f * chain.reach) return no_fit;

    const float crookedness = 1.0f - (upper + lower) / (chain.along[picks[2]] - chain.along[picks[0]]);
    const float share = (upper + lower) / chain.reach;
    const auto skipped = static_cast<float>(picks[2] - picks[0] - 2);
    const float imbalance = std::max(std::abs(std::log(upper / lower)) - 0.2f, 0.0f);
    float score = -0.7f * imbalance - 6.0f * crookedness - 0.12f * skipped;
    if (kind == LimbKind::leg) {
        // A foot juts out from a shin, where a shin carries on from a thigh.
        const float bend =
            angle_between(tree.at(joints[1]) - tree.at(joints[0]), tree.at(joints[2]) - tree.at(joints[1]));
        score += 2.0f * share - 0.4f * std::min(bend, 0.8f);
    } else {
        score += (tree[joints[2]].children.size() >= 3 ? 0.6f : 0.0f) - 2.0f * std::abs(share - 0.66f);
    }
    const std::array parts = kind == LimbKind::leg ? std::array{BodyPart::thigh, BodyPart::shin, BodyPart::foot}
                                                   : std::array{BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand};
    for (std::size_t i = 0; i < 3; ++i) {
        score += name_score(tree[joints[i]], parts[i]) + (tree[joints[i]].weight > 0.0f ? 0.05f : 0.0f);
    }
    return score;
}

/// Joints that sit on the midline, on top of their counterparts, cannot be hips or shoulders.
std::size_t first_apart(const BoneTree& tree, const Chain& chain, const Chain& counterpart) {
    std::size_t index = 0;
    while (index + 1 < std::min(chain.joints.size(), counterpart.joints.size()) &&
           glm::distance(tree.at(chain.joints[index]), tree.at(counterpart.joints[index])) < 0.02f * chain.reach) {
        ++index;
    }
    return index;
}

FoundLimb fit_limb(const BoneTree& tree, const Chain& chain, const Chain& counterpart, LimbKind kind) {
    const std::size_t first = first_apart(tree, chain, counterpart);
    const std::size_t count = std::min(chain.joints.size(), max_limb_joints);
    FoundLimb limb{chain.joints[0], chain.joints[first], no_joint, chain.joints.back(), chain.reach, chain.lowest};
    float best = no_fit;
    for (std::size_t end = first + 2; end < count; ++end) {
        for (std::size_t middle = first + 1; middle < end; ++middle) {
            for (std::size_t upper = first; upper < middle; ++upper) {
                const float score = fit_score(tree, chain, {upper, middle, end}, kind);
                if (score <= best) continue;
                best = score;
                limb.upper = chain.joints[upper];
                limb.middle = chain.joints[middle];
                limb.end = chain.joints[end];
                limb.length = chain.along[end] - chain.along[upper];
            }
        }
    }
    return limb;
}

/// From -3 to 1: whether the names along a chain speak for or against its being this kind of limb.
float name_support(const BoneTree& tree, const Chain& chain, LimbKind kind) {
    float support = 0.0f;
    for (const int joint : chain.joints) {
        const JointHint& hint = tree[joint].hint;
        if (hint.part == BodyPart::accessory || hint.part == BodyPart::twist) support -= 1.0f;
        if (kind == LimbKind::leg ? hint.is_leg() : hint.is_arm()) support += 1.0f;
    }
    return std::clamp(support, -3.0f, 1.0f);
}

bool are_related(const BoneTree& tree, int a, int b) {
    return tree.skeleton->is_under(a, b) || tree.skeleton->is_under(b, a);
}

bool touches(const BoneTree& tree, const Chain& chain, const LimbPair& pair) {
    return are_related(tree, chain.joints[0], pair[0].start) || are_related(tree, chain.joints[0], pair[1].start);
}

/// The counterparts that `judge` scores highest.
template <class Judge>
std::optional<LimbPair> best_pair(const BoneTree& tree, const std::vector<Chain>& chains, LimbKind kind, Judge judge) {
    std::optional<LimbPair> best;
    float best_score = -2.0f;
    for (std::size_t i = 0; i < chains.size(); ++i) {
        for (std::size_t j = i + 1; j < chains.size(); ++j) {
            const Chain& a = chains[i];
            const Chain& b = chains[j];
            if (b.reach < 0.4f * a.reach || are_related(tree, a.joints[0], b.joints[0])) continue;
            const LimbPair pair{fit_limb(tree, a, b, kind), fit_limb(tree, b, a, kind)};
            const float mismatch = std::abs(std::log(pair[0].length / pair[1].length));
            const glm::vec3 gap = tree.at(pair[0].upper) - tree.at(pair[1].upper);
            const float width = glm::length(on_ground(gap));
            const auto sides = static_cast<float>(tree[pair[0].upper].hint.side * tree[pair[1].upper].hint.side);
            if (mismatch > (sides < 0.0f ? 0.7f : 0.2f) || width < 0.02f * pair[0].length ||
                std::abs(gap.y) > 0.6f * width)
                continue;

            const float score = judge(pair) - 3.0f * mismatch - 0.5f * sides +
                                0.5f * (name_support(tree, a, kind) + name_support(tree, b, kind));
            if (score <= best_score) continue;
            best_score = score;
            best = pair;
        }
    }
    return best;
}

/// A rig exported with its controls has each foot on an IK target, and the shin leads to nothing but an end marker.
void adopt_loose_foot(const BoneTree& tree, FoundLimb& leg, const FoundLimb& counterpart) {
    const TreeJoint& last = tree[leg.end];
    const bool is_marker = last.children.empty() && (last.hint.is_end || (tree.has_skin && last.weight == 0.0f));
    const bool stops_at_shin = leg.middle == no_joint && leg.end != leg.upper;
    if (!is_marker && !stops_at_shin) return;

    int foot = no_joint;
    float nearest = 0.45f * leg.length;
    for (int joint = 0; joint < tree.skeleton->joint_count(); ++joint) {
        const TreeJoint& here = tree[joint];
        const bool could_be_foot = tree.has_skin ? here.weight > 0.0f : here.hint.part == BodyPart::foot;
        if (!could_be_foot || are_related(tree, joint, leg.start) || are_related(tree, joint, counterpart.start))
            continue;
        const float distance = glm::distance(here.position, last.end);
        if (distance >= nearest || distance > glm::distance(here.position, tree[counterpart.end].end)) continue;
        nearest = distance;
        foot = joint;
    }
    if (foot == no_joint) return;
    while (tree[foot].parent != no_joint && tree[tree[foot].parent].weight > 0.0f &&
           !are_related(tree, tree[foot].parent, leg.start)) {
        foot = tree[foot].parent;
    }
    if (stops_at_shin) leg.middle = leg.end;
    leg.end = foot;
}

/// The lowest thing on a figure that has no legs, such as a headset's avatar.
bool is_all_hand(const BoneTree& tree, const Chain& chain) {
    return std::ranges::all_of(chain.joints, [&tree](int joint) {
        return has_word(words_of(tree.skeleton->names[joint]), "hand finger thumb");
    });
}

int depth_of(const BoneTree& tree, int joint) {
    int depth = 0;
    for (; joint != no_joint; joint = tree[joint].parent) ++depth;
    return depth;
}

/// Larger for the pair that is more likely a quadruped's front.
float frontness(const BoneTree& tree, const LimbPair& pair) {
    const std::vector<std::string> words = words_of(tree.skeleton->names[pair[0].upper]);
    const bool is_named = tree[pair[0].upper].hint.is_arm() || has_word(words, "front fore fl fr f");
    return (is_named ? 100.0f : 0.0f) + static_cast<float>(depth_of(tree, pair[0].start)) +
           0.1f * centre_of(tree, pair).z / tree.height;
}

}  // namespace

glm::vec3 centre_of(const BoneTree& tree, const LimbPair& pair) noexcept {
    return 0.5f * (tree.at(pair[0].upper) + tree.at(pair[1].upper));
}

std::vector<LimbPair> find_legs(const BoneTree& tree) {
    if (!(tree.height > 0.0f)) return {};
    std::vector<Chain> chains = branches(tree, [&tree](const Chain& chain) {
        if (is_all_hand(tree, chain)) return false;
        const float drop = tree.at(chain.joints[0]).y - chain.lowest;
        return drop > 0.3f * chain.reach && chain.lowest - tree.floor < 0.4f * tree.height;
    });
    const auto judge = [&tree](const LimbPair& pair) {
        const float clearance = (std::min(pair[0].lowest, pair[1].lowest) - tree.floor) / tree.height;
        const float top = (centre_of(tree, pair).y - tree.floor) / tree.height;
        const float width = glm::distance(tree.at(pair[0].upper), tree.at(pair[1].upper)) / tree.height;
        return 2.0f * std::min(top, 0.5f) - 3.0f * std::max(top - 0.7f, 0.0f) - 8.0f * clearance - width;
    };
    const std::optional<LimbPair> first = best_pair(tree, chains, LimbKind::leg, judge);
    if (!first) return {};
    std::vector<LimbPair> pairs{*first};

    std::erase_if(chains, [&](const Chain& chain) {
        const glm::vec3 offset = tree.at(chain.joints[0]) - centre_of(tree, pairs[0]);
        const glm::vec3 across = unit(tree.at(pairs[0][0].upper) - tree.at(pairs[0][1].upper));
        const float ahead = std::abs(glm::dot(offset, glm::cross(across, up_axis)));
        return touches(tree, chain, pairs[0]) || chain.lowest - tree.floor > 0.3f * pairs[0][0].length ||
               ahead < std::max(0.5f * pairs[0][0].length, std::abs(offset.y));
    });
    if (const auto second = best_pair(tree, chains, LimbKind::leg, judge)) {
        const bool is_front = frontness(tree, *second) > frontness(tree, pairs[0]);
        pairs.insert(is_front ? pairs.end() : pairs.begin(), *second);
    }
    for (LimbPair& pair : pairs) {
        const LimbPair found = pair;
        adopt_loose_foot(tree, pair[0], found[1]);
        adopt_loose_foot(tree, pair[1], found[0]);
    }
    return pairs;
}

std::optional<LimbPair> find_arms(const BoneTree& tree, const LimbPair& legs) {
    const glm::vec3 pelvis = centre_of(tree, legs);
    const glm::vec3 across = unit(tree.at(legs[0].upper) - tree.at(legs[1].upper));
    const std::vector<Chain> chains = branches(tree, [&](const Chain& chain) {
        return !touches(tree, chain, legs) && tree.at(chain.joints[0]).y > pelvis.y + 0.05f * tree.height;
    });
    return best_pair(tree, chains, LimbKind::arm, [&](const LimbPair& pair) {
        const glm::vec3 gap = tree.at(pair[0].upper) - tree.at(pair[1].upper);
        const float length = pair[0].length / tree.height;
        const bool has_fingers = tree[pair[0].end].children.size() >= 3;
        const bool leaves_trunk = tree[pair[0].start].parent == tree[pair[1].start].parent;
        return 3.0f * std::min(length, 0.35f) + 2.0f * (std::abs(glm::dot(unit(gap), across)) - 1.0f) +
               (has_fingers ? 0.5f : 0.0f) + (leaves_trunk ? 0.5f : 0.0f) -
               0.1f * static_cast<float>(depth_of(tree, pair[0].start) - depth_of(tree, legs[0].start));
    });
}

}  // namespace sinew
