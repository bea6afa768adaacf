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
    float highest = 0.0f;
    float span = 0.0f;
    std::size_t ankle = 0;  ///< Where a loose foot puts it; else 0.
};

Chain follow(const BoneTree& tree, int start, LimbKind kind) {
    Chain chain{tree.chain_from(start), {}, tree[start].reach};
    const TreeJoint& last = tree[chain.joints.back()];
    if (kind == LimbKind::leg && last.loose_foot != no_joint) {
        // The foot takes the place of a bare marker, and shares that of a heel.
        const int foot = last.loose_foot;
        const bool is_marker = last.hint.is_end || (tree.has_skin && last.weight == 0.0f);
        const bool has_heel = !is_marker && glm::distance(last.position, tree.at(foot)) < 0.05f * chain.reach;
        if (is_marker) chain.joints.pop_back();
        chain.ankle = chain.joints.size() - (has_heel ? 1 : 0);
        const std::vector<int> rest = tree.chain_from(foot);
        chain.joints.insert(chain.joints.end(), rest.begin(), rest.end());
    }
    chain.lowest = chain.highest = tree[chain.joints.back()].end.y;
    chain.span = glm::distance(tree.at(start), tree[chain.joints.back()].end);
    float along = 0.0f;
    for (std::size_t i = 0; i < chain.joints.size(); ++i) {
        const glm::vec3& position = tree.at(chain.joints[i]);
        if (i > 0) along += glm::distance(position, tree.at(chain.joints[i - 1]));
        chain.along.push_back(along);
        if (i + 3 >= chain.joints.size()) chain.lowest = std::min(chain.lowest, position.y);
        chain.highest = std::max(chain.highest, position.y);
    }
    chain.reach = along + tree[chain.joints.back()].reach;
    return chain;
}

template <class Test>
std::vector<Chain> branches(const BoneTree& tree, LimbKind kind, Test wanted) {
    std::vector<Chain> chains;
    for (int joint = 0; joint < tree.skeleton->joint_count(); ++joint) {
        const TreeJoint& here = tree[joint];
        if (!here.is_bone || here.reach < 0.06f * tree.height) continue;
        if (here.parent == no_joint || tree[here.parent].children.size() < 2) continue;
        Chain chain = follow(tree, joint, kind);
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
        // A hock is no ankle: the sole would not keep its place under it.
        score -= 8.0f * std::max((tree.at(joints[2]).y - chain.lowest) / chain.reach - 0.17f, 0.0f);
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
    FoundLimb limb{chain.joints[0], chain.joints[first], no_joint,   chain.joints.back(), chain.reach,
                   chain.lowest,    chain.highest,       chain.span, chain.joints};
    if (chain.ankle > 0) limb.end = chain.joints[chain.ankle];
    float best = no_fit;
    for (std::size_t end = first + 2; end < count; ++end) {
        if (chain.ankle > 0 && end != chain.ankle) continue;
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
        if (hint.is_appendage() || hint.part == BodyPart::twist) support -= 1.0f;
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

            const float score = judge(pair) - 3.0f * mismatch - (sides > 0.0f ? 2.0f : 0.5f) * sides +
                                0.5f * (name_support(tree, a, kind) + name_support(tree, b, kind));
            if (score <= best_score) continue;
            best_score = score;
            best = pair;
        }
    }
    return best;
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

/// The branches that come down to the floor, but not those that fork into several such, as a trunk does.
std::vector<Chain> low_branches(const BoneTree& tree) {
    const std::vector<Chain> all = branches(tree, LimbKind::leg, [&tree](const Chain& chain) {
        return !is_all_hand(tree, chain) && chain.highest - chain.lowest > 0.15f * chain.span &&
               chain.lowest - tree.floor < 0.4f * tree.height;
    });
    std::vector<Chain> chains;
    for (const Chain& chain : all) {
        const auto is_fork = [&](const Chain& other) {
            const int start = other.joints[0];
            return std::ranges::count(chain.joints, start) == 0 && tree.skeleton->is_under(start, chain.joints[0]) &&
                   other.reach > 0.45f * chain.reach && !tree[start].hint.is_appendage() &&
                   tree[start].hint.part != BodyPart::twist && other.lowest < chain.lowest + 0.1f * other.reach;
        };
        const auto is_its_foot = [&](const Chain& other) {
            return other.ankle > 0 && &other != &chain && std::ranges::count(other.joints, chain.joints[0]) > 0 &&
                   !tree.skeleton->is_under(chain.joints[0], other.joints[0]);
        };
        if (std::ranges::none_of(all, is_fork) && std::ranges::none_of(all, is_its_foot)) chains.push_back(chain);
    }
    return chains;
}

}  // namespace

glm::vec3 centre_of(const BoneTree& tree, const LimbPair& pair) noexcept {
    return 0.5f * (tree.at(pair[0].upper) + tree.at(pair[1].upper));
}

std::vector<LowLimbs> find_low_limbs(const BoneTree& tree) {
    constexpr std::size_t max_pairs = 8;
    if (!(tree.height > 0.0f)) return {};
    std::vector<Chain> chains = low_branches(tree);
    std::vector<LowLimbs> found;
    glm::vec3 left(0.0f);
    const auto off_midline = [&](const glm::vec3& point) {
        return std::abs(glm::dot(point - centre_of(tree, found[0].pair()), left));
    };
    const auto judge = [&](const LimbPair& pair) {
        const glm::vec3& a = tree.at(pair[0].upper);
        const glm::vec3& b = tree.at(pair[1].upper);
        if (!found.empty() &&
            (std::abs(glm::dot(unit(a - b), left)) < 0.8f || off_midline(0.5f * (a + b)) > 0.4f * glm::distance(a, b)))
            return no_fit;
        const float clearance = (std::min(pair[0].lowest, pair[1].lowest) - tree.floor) / tree.height;
        const float top = (centre_of(tree, pair).y - tree.floor) / tree.height;
        return 2.0f * std::min(top, 0.5f) - 8.0f * clearance - glm::distance(a, b) / tree.size +
               (found.empty() ? 4.0f * (symmetry_about(tree, a, b) - 0.5f) : 1.0f);
    };
    while (found.size() < max_pairs) {
        std::optional<LimbPair> pair = best_pair(tree, chains, LimbKind::leg, judge);
        if (!pair) break;
        const glm::vec3 gap = tree.at((*pair)[0].upper) - tree.at((*pair)[1].upper);
        if (found.empty()) left = unit(on_ground(gap));
        if (glm::dot(gap, left) < 0.0f) std::swap((*pair)[0], (*pair)[1]);
        found.push_back(
            {{pair->begin(), pair->end()}, symmetry_about(tree, tree.at((*pair)[0].upper), tree.at((*pair)[1].upper))});

        // A second chain to the same foot is a copy for IK, or a trouser leg.
        std::erase_if(chains, [&](const Chain& chain) {
            const auto shares_foot = [&](const FoundLimb& leg) {
                return glm::distance(tree.at(chain.joints.back()), tree.at(leg.joints.back())) < 0.06f * leg.length;
            };
            return touches(tree, chain, *pair) || std::ranges::any_of(*pair, shares_foot);
        });
    }
    for (const Chain& chain : chains) {
        if (found.empty() || off_midline(tree.at(chain.joints.back())) > 0.1f * chain.reach) continue;
        const Chain none{{chain.joints[0]}};
        found.push_back({{fit_limb(tree, chain, none, LimbKind::leg)}, found[0].symmetry});
    }
    return found;
}

std::optional<LimbPair> find_arms(const BoneTree& tree, const LimbPair& legs) {
    const glm::vec3 pelvis = centre_of(tree, legs);
    const glm::vec3 across = unit(tree.at(legs[0].upper) - tree.at(legs[1].upper));
    const std::vector<Chain> chains = branches(tree, LimbKind::arm, [&](const Chain& chain) {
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
