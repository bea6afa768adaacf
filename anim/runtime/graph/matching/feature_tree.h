#pragma once

#include <limits>
#include <span>
#include <vector>

#include "graph/matching/features.h"
#include "pose/pose.h"

namespace sinew {

struct Match {
    int pose = -1;  ///< Into the list that the tree was made from; -1 if none will do.
    float cost = std::numeric_limits<float>::max();
};

/// Poses from `first` up to `end`. If `end` comes before `first`, it runs on round from the last pose to the first.
struct PoseRange {
    int first = 0;
    int end = 0;

    [[nodiscard]] bool holds(int pose) const noexcept {
        return static_cast<unsigned>(pose - first) < static_cast<unsigned>(end - first);
    }
};

/// Finds the nearest of many poses exactly. They are turned onto their principal axes, so that most of any distance is
/// in the first few numbers, and are kept in a tree of boxes with a child in each SIMD lane.
class FeatureTree {
public:
    FeatureTree() = default;
    explicit FeatureTree(std::span<const Features> poses);

    /// The cheapest pose outside `skipped` that costs less than `ceiling`.
    [[nodiscard]] Match nearest(const Features& query, float ceiling = Match().cost,
                                PoseRange skipped = {}) const noexcept;

    /// Eight poses, and eight boxes.
    using Leaf = std::array<Row, feature_count>;
    struct Span {
        Row middle;
        Row reach;
    };
    using Branch = std::array<Span, feature_count>;

    HostVector<Leaf> leaves;
    HostVector<int> poses_in_leaves;        ///< The last leaf is filled up with its last pose.
    HostVector<HostVector<Branch>> levels;  ///< From the leaves' parents to the root. Spare boxes are far away.

private:
    [[nodiscard]] Features on_axes(const Features& features) const noexcept;

    std::array<Features, feature_count> axes_{};  ///< For each feature, its part in each axis.
};

/// `query` is on the tree's axes, and `best` holds the ceiling.
void search_tree(const FeatureTree& tree, const Features& query, PoseRange skipped, Match& best) noexcept;

}  // namespace sinew
