#include "analysis/retarget/same_skeleton.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

/// The share by which offsets may differ in all, and sizes each. Exporters round, and some bones slide a little.
constexpr float max_difference = 0.01f;

/// One of the two skeletons.
struct Side {
    explicit Side(const Skeleton& source) : skeleton(source), sizes(source.joint_count(), 1), is_used(sizes.size()) {
        child_lists.resize(sizes.size() + 1);
        for (int joint = 0; joint < source.joint_count(); ++joint)
            child_lists[source.parents[joint] + 1].push_back(joint);
        for (int joint = source.joint_count(); joint-- > 0;) {
            if (source.parents[joint] != no_joint) sizes[source.parents[joint]] += sizes[joint];
        }
    }

    /// For `no_joint`, the roots.
    [[nodiscard]] const std::vector<int>& children(int joint) const { return child_lists[joint + 1]; }

    void use_with_ancestors(int joint) {
        for (; joint != no_joint; joint = skeleton.parents[joint]) is_used[joint] = true;
    }

    const Skeleton& skeleton;
    std::vector<int> sizes;  ///< Of subtrees.
    std::vector<bool> is_used;
    std::vector<std::vector<int>> child_lists;
};

/// Why two children of matches may be matches, from the strongest reason to none.
enum class Evidence { name, place_and_size, place, size, none };

class SkeletonMatcher {
public:
    SkeletonMatcher(const Skeleton& source, const Skeleton& target)
        : matches(target.joint_count(), no_joint), source_(source), target_(target) {}

    /// Pairs the two, then their parents, and so on. False if that contradicts an earlier chain.
    bool pair_upwards(int source, int target) {
        const int source_end = source;
        const int target_end = target;
        for (; source != no_joint && target != no_joint;
             source = source_.skeleton.parents[source], target = target_.skeleton.parents[target]) {
            if (matches[target] != source && (target_.is_used[target] || source_.is_used[source])) return false;
            matches[target] = source;
        }
        source_.use_with_ancestors(source_end);
        target_.use_with_ancestors(target_end);
        return true;
    }

    void pair_downwards() {
        for (int parent = no_joint; parent < target_.skeleton.joint_count(); ++parent) {
            if (parent != no_joint && matches[parent] == no_joint) continue;
            for (const Evidence wanted : {Evidence::name, Evidence::place_and_size, Evidence::place, Evidence::size}) {
                for (const int child : target_.children(parent)) {
                    if (!target_.is_used[child]) pair_with_nearest(child, wanted);
                }
            }
        }
    }

    /// Of two joints' offsets from their parents.
    [[nodiscard]] float gap(int source, int target) const {
        return glm::distance(source_.skeleton.rest[source].translation, target_.skeleton.rest[target].translation);
    }

    std::vector<int> matches;

private:
    [[nodiscard]] Evidence evidence(int source, int target) const {
        const int parent = target_.skeleton.parents[target];
        const bool is_near =
            gap(source, target) <= 1e-5f + 0.1f * glm::length(target_.skeleton.rest[target].translation);
        const bool is_as_large = source_.sizes[source] == target_.sizes[target];
        if (source_.skeleton.names[source] == target_.skeleton.names[target] && (is_near || is_as_large))
            return Evidence::name;
        const bool has_as_many_siblings =
            source_.children(source_.skeleton.parents[source]).size() == target_.children(parent).size();
        // Unrelated roots, such as a mesh and a camera's target, all lie at the origin.
        if (is_near && (parent != no_joint || has_as_many_siblings))
            return is_as_large ? Evidence::place_and_size : Evidence::place;
        return is_as_large && has_as_many_siblings ? Evidence::size : Evidence::none;
    }

    void pair_with_nearest(int target, Evidence wanted) {
        const Transform& rest = target_.skeleton.rest[target];
        // The turn tells apart joints that share a place, as an eye and its lids do.
        const auto unlikeness = [&](int source) {
            const glm::quat turn = glm::conjugate(rest.rotation) * source_.skeleton.rest[source].rotation;
            return gap(source, target) + 0.01f * glm::length(rest.translation) * glm::length(to_rotation_vector(turn));
        };
        const int parent = target_.skeleton.parents[target];
        int& match = matches[target];
        for (const int source : source_.children(parent == no_joint ? no_joint : matches[parent])) {
            if (source_.is_used[source] || evidence(source, target) != wanted) continue;
            if (match == no_joint || unlikeness(source) < unlikeness(match)) match = source;
        }
        if (match != no_joint) target_.is_used[target] = source_.is_used[match] = true;
    }

    Side source_;
    Side target_;
};

/// Pairs the chains from the ends of the limbs to the roots.
bool pair_limbs(SkeletonMatcher& finder, const BodyMap& source, const BodyMap& target) {
    const auto pair = [&finder](int from, int to) {
        return from == no_joint || to == no_joint || finder.pair_upwards(from, to);
    };
    bool agrees = true;
    for (std::size_t i = 0; i < target.legs.size(); ++i) {
        agrees =
            agrees && pair(source.legs[i].ankle, target.legs[i].ankle) && pair(source.legs[i].hip, target.legs[i].hip);
    }
    for (std::size_t i = 0; i < std::min(source.arms.size(), target.arms.size()); ++i)
        agrees = agrees && pair(source.arms[i].shoulder, target.arms[i].shoulder);
    return agrees;
}

/// Whether each of `joints` has a match as far from its parent, and as large. With a body, the pelvis and what carries
/// it stand where the pose puts them, and are no measure of it.
bool agree(const SkeletonMatcher& finder, const AnalysedRig& source, const AnalysedRig& target,
           std::span<const int> joints) {
    const Skeleton& skeleton = target.skeleton;
    const std::vector<Leg>& legs = target.body.legs;
    const int pelvis = legs.size() < 2 ? no_joint : common_ancestor(skeleton, legs[0].hip, legs[1].hip);
    const std::vector<Affine> source_rest = to_model_space(source.skeleton, source.skeleton.rest);
    const std::vector<Affine> target_rest = to_model_space(skeleton, skeleton.rest);
    float length = 0.0f;
    float difference = 0.0f;
    for (const int joint : joints) {
        const int match = finder.matches[joint];
        if (match == no_joint) return false;
        const float volume = determinant(target_rest[joint]);
        if (std::abs(determinant(source_rest[match]) - volume) > 3.0f * max_difference * std::abs(volume)) return false;
        if (skeleton.parents[joint] == no_joint || skeleton.is_under(pelvis, joint)) continue;
        length += glm::length(skeleton.rest[joint].translation);
        difference += finder.gap(match, joint);
    }
    return difference <= max_difference * length;
}

}  // namespace

std::optional<std::vector<int>> match_same_skeleton(const AnalysedRig& source, const AnalysedRig& target,
                                                    std::span<const int> body_pairs) {
    const bool has_bodies = std::ranges::any_of(body_pairs, [](int joint) { return joint != no_joint; });
    std::vector<int> needed;
    for (int joint = 0; joint < target.skeleton.joint_count(); ++joint) {
        if (!has_bodies || body_pairs[joint] != no_joint) needed.push_back(joint);
    }
    // Going down from the roots does not depend on finding the bodies. Going up from the limbs sees past wrappings.
    for (const bool from_limbs : {false, true}) {
        SkeletonMatcher finder(source.skeleton, target.skeleton);
        if (from_limbs && !(has_bodies && pair_limbs(finder, source.body, target.body))) break;
        finder.pair_downwards();
        if (agree(finder, source, target, needed)) return finder.matches;
    }
    return std::nullopt;
}

}  // namespace sinew
