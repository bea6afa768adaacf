#include <algorithm>

#include "graph/matching/feature_tree.h"
#include "pose/simd_targets.h"

#define SINEW_LANES row_lanes
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/matching/tree_search.cpp"
#include <hwy/foreach_target.h>

#include "pose/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::SINEW_LANES::HWY_NAMESPACE {

struct TreeSearch {
    const FeatureTree& tree;
    const Features& query;
    PoseRange skipped;
    Match& best;

    [[nodiscard]] HWY_INLINE V gap(const FeatureTree::Leaf& leaf, int feature, int lane) const {
        return all(query[feature]) - load(&leaf[feature], lane);
    }
    [[nodiscard]] HWY_INLINE V gap(const FeatureTree::Branch& branch, int feature, int lane) const {
        const V apart = hn::Abs(all(query[feature]) - load(&branch[feature].middle, lane));
        return hn::Max(apart - load(&branch[feature].reach, lane), hn::Zero(Floats()));
    }

    /// Gives whether any lane may beat the best. The others' costs are only lower bounds.
    template <class Eight>
    HWY_INLINE bool measure(const Eight& eight, Row& costs) const {
        constexpr int leading = 12;
        bool has_hope = false;
        for (int lane = 0; lane < lanes; lane += width) {
            V even = hn::Zero(Floats());
            V odd = even;
            for (const auto& [first, end] : {std::pair(0, leading), std::pair(leading, feature_count)}) {
                for (int feature = first; feature < end; feature += 2) {
                    const V a = gap(eight, feature, lane);
                    const V b = gap(eight, feature + 1, lane);
                    even = hn::MulAdd(a, a, even);
                    odd = hn::MulAdd(b, b, odd);
                }
                if (hn::AllFalse(Floats(), even + odd < all(best.cost))) break;
                has_hope = has_hope || end == feature_count;
            }
            store(even + odd, &costs, lane);
        }
        return has_hope;
    }

    void visit_leaf(std::size_t leaf) const {
        Row costs;
        if (!measure(tree.leaves[leaf], costs)) return;
        for (int lane = 0; lane < lanes; ++lane) {
            const int pose = tree.poses_in_leaves[leaf * lanes + lane];
            if (costs.lane[lane] < best.cost && !skipped.holds(pose)) best = {pose, costs.lane[lane]};
        }
    }

    /// The nearest box goes first, since what it holds rules out the most.
    void visit(std::size_t level, std::size_t branch) const {
        Row costs;
        if (!measure(tree.levels[level][branch], costs)) return;
        for (;;) {
            int nearest = 0;
            for (int lane = 1; lane < lanes; ++lane) nearest = costs.lane[lane] < costs.lane[nearest] ? lane : nearest;
            if (!(costs.lane[nearest] < best.cost)) return;
            costs.lane[nearest] = Match().cost;
            level == 0 ? visit_leaf(branch * lanes + nearest) : visit(level - 1, branch * lanes + nearest);
        }
    }
};

void search(const FeatureTree& tree, const Features& query, PoseRange skipped, Match& best) {
    TreeSearch{tree, query, skipped, best}.visit(tree.levels.size() - 1, 0);
}

}  // namespace sinew::SINEW_LANES::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

using namespace SINEW_LANES;
HWY_EXPORT(search);

void search_tree(const FeatureTree& tree, const Features& query, PoseRange skipped, Match& best) noexcept {
    HWY_DYNAMIC_DISPATCH(search)(tree, query, skipped, best);
}

}  // namespace sinew
#endif
