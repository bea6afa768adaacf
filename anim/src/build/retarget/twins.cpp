#include "build/retarget/twins.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sinew {
namespace {

/// Equal but for the rounding of a text format.
bool are_alike(const Transform& a, const Transform& b) {
    const auto agree = [](const glm::vec3& x, const glm::vec3& y) {
        return glm::distance(x, y) <= 1e-5f + 1e-4f * glm::length(x);
    };
    const glm::quat turn = glm::conjugate(a.rotation) * b.rotation;
    return agree(a.translation, b.translation) && agree(a.scale, b.scale) &&
           glm::length(glm::vec3(turn.x, turn.y, turn.z)) < 1e-4f;
}

std::vector<int> subtree_sizes(const Skeleton& skeleton) {
    std::vector<int> sizes(skeleton.joint_count(), 1);
    for (int joint = skeleton.joint_count(); joint-- > 0;) {
        if (skeleton.parents[joint] != no_joint) sizes[skeleton.parents[joint]] += sizes[joint];
    }
    return sizes;
}

}  // namespace

std::vector<int> pair_twins(const StudiedRig& source, const StudiedRig& target) {
    const std::vector<int> source_sizes = subtree_sizes(source.skeleton);
    const std::vector<int> target_sizes = subtree_sizes(target.skeleton);
    std::vector<int> twins(target_sizes.size(), no_joint);
    std::vector<bool> is_taken(source_sizes.size());

    // Siblings may lie on each other, as a root and its mesh do. The largest choose first, by name and then by size.
    std::vector<int> order(twins.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return target_sizes[a] > target_sizes[b]; });
    for (const int joint : order) {
        const int parent = target.skeleton.parents[joint];
        if (parent != no_joint && twins[parent] == no_joint) continue;
        const auto unlikeness = [&](int other) {
            return std::pair(source.skeleton.names[other] != target.skeleton.names[joint],
                             std::abs(source_sizes[other] - target_sizes[joint]));
        };
        int& twin = twins[joint];
        for (int other = 0; other < source.skeleton.joint_count(); ++other) {
            const bool fits = source.skeleton.parents[other] == (parent == no_joint ? no_joint : twins[parent]) &&
                              !is_taken[other] && are_alike(source.file_rest[other], target.file_rest[joint]);
            if (fits && (twin == no_joint || unlikeness(other) < unlikeness(twin))) twin = other;
        }
        if (twin != no_joint) is_taken[twin] = true;
    }
    return twins;
}

}  // namespace sinew
