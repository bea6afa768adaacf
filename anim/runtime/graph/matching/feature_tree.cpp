#include "graph/matching/feature_tree.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace sinew {
namespace {

using Axis = std::array<double, feature_count>;
using Axes = std::array<Axis, feature_count>;

constexpr float far_away = 1e15f;

double dot_of(const Axis& a, const Axis& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Axes covariance_of(std::span<const Features> poses) {
    const std::size_t stride = 1 + poses.size() / 2000;
    const double count = std::ceil(static_cast<double>(poses.size()) / static_cast<double>(stride));
    Axis mean{};
    for (std::size_t pose = 0; pose < poses.size(); pose += stride) {
        for (int i = 0; i < feature_count; ++i) mean[i] += poses[pose][i] / count;
    }
    Axes sums{};
    for (std::size_t pose = 0; pose < poses.size(); pose += stride) {
        for (int i = 0; i < feature_count; ++i) {
            for (int j = 0; j < feature_count; ++j)
                sums[i][j] += (poses[pose][i] - mean[i]) * (poses[pose][j] - mean[j]);
        }
    }
    return sums;
}

/// By orthogonal iteration. Only the speed of a search depends on how far that has converged.
Axes principal_axes(std::span<const Features> poses) {
    Axes covariance = covariance_of(poses);
    double total = 1.0;
    for (int i = 0; i < feature_count; ++i) total += covariance[i][i];
    Axes axes{};
    for (int i = 0; i < feature_count; ++i) {
        covariance[i][i] += 1e-5 * total;  // A feature that never changes still gets an axis.
        axes[i][feature_count - 1 - i] = 1.0;
    }
    for (int round = 0; round < 30; ++round) {
        for (int index = 0; index < feature_count; ++index) {
            Axis axis;
            for (int i = 0; i < feature_count; ++i) axis[i] = dot_of(covariance[i], axes[index]);
            for (const Axis& earlier : std::span(axes).first(index)) {
                const double along = dot_of(axis, earlier);
                for (int i = 0; i < feature_count; ++i) axis[i] -= along * earlier[i];
            }
            const double length = std::sqrt(dot_of(axis, axis));
            for (int i = 0; i < feature_count; ++i) axes[index][i] = axis[i] / length;
        }
    }
    return axes;
}

struct SortedPose {
    float key;
    int pose;
};

/// Puts like poses side by side. Each cut leaves a power of two on its left, so whole boxes never straddle one.
void arrange(std::span<const Features> poses, std::span<SortedPose> order) {
    if (order.size() <= lanes) return;
    const std::size_t stride = 1 + order.size() / 64;
    const Features& origin = poses[order[0].pose];
    Features sums{};
    Features squares{};
    float count = 0.0f;
    for (std::size_t index = 0; index < order.size(); index += stride, ++count) {
        const Features& pose = poses[order[index].pose];
        for (int i = 0; i < feature_count; ++i) {
            sums[i] += pose[i] - origin[i];
            squares[i] += (pose[i] - origin[i]) * (pose[i] - origin[i]);
        }
    }
    for (int i = 0; i < feature_count; ++i) squares[i] -= sums[i] * sums[i] / count;
    const auto widest = std::ranges::max_element(squares) - squares.begin();
    for (SortedPose& each : order) each.key = poses[each.pose][widest];
    const std::size_t cut = std::bit_floor(order.size() - 1);
    std::nth_element(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(cut), order.end(),
                     [](const SortedPose& a, const SortedPose& b) { return a.key < b.key; });
    arrange(poses, order.first(cut));
    arrange(poses, order.subspan(cut));
}

/// The boxes round `count` children. `extent(child, feature)` gives the least and the greatest value in one.
template <class Extent>
HostVector<FeatureTree::Branch> boxes_round(std::size_t count, const Extent& extent) {
    HostVector<FeatureTree::Branch> level((count + lanes - 1) / lanes);
    for (std::size_t child = 0; child < level.size() * lanes; ++child) {
        for (int i = 0; i < feature_count; ++i) {
            const auto [low, high] = child < count ? extent(child, i) : std::pair(far_away, far_away);
            level[child / lanes][i].middle.lane[child % lanes] = 0.5f * (low + high);
            level[child / lanes][i].reach.lane[child % lanes] = 0.5f * (high - low);
        }
    }
    return level;
}

std::pair<float, float> extent_of(const FeatureTree::Span& boxes) {
    std::pair extent(far_away, -far_away);
    for (int lane = 0; lane < lanes && boxes.middle.lane[lane] != far_away; ++lane) {
        extent = {std::min(extent.first, boxes.middle.lane[lane] - boxes.reach.lane[lane]),
                  std::max(extent.second, boxes.middle.lane[lane] + boxes.reach.lane[lane])};
    }
    return extent;
}

}  // namespace

FeatureTree::FeatureTree(std::span<const Features> poses) {
    const Axes axes = principal_axes(poses);
    for (int i = 0; i < feature_count; ++i) {
        for (int axis = 0; axis < feature_count; ++axis) axes_[i][axis] = static_cast<float>(axes[axis][i]);
    }
    if (poses.empty()) return;
    std::vector<Features> turned(poses.size());
    std::vector<SortedPose> order(poses.size());
    for (int pose = 0; pose < std::ssize(poses); ++pose) {
        turned[pose] = on_axes(poses[pose]);
        order[pose].pose = pose;
    }
    arrange(turned, order);

    leaves.resize((poses.size() + lanes - 1) / lanes);
    for (std::size_t place = 0; place < leaves.size() * lanes; ++place) {
        const int pose = poses_in_leaves.emplace_back(order[std::min(place, order.size() - 1)].pose);
        for (int i = 0; i < feature_count; ++i) leaves[place / lanes][i].lane[place % lanes] = turned[pose][i];
    }
    levels.push_back(boxes_round(leaves.size(), [this](std::size_t leaf, int i) {
        return std::pair(std::ranges::min(leaves[leaf][i].lane), std::ranges::max(leaves[leaf][i].lane));
    }));
    while (levels.back().size() > 1) {
        levels.push_back(boxes_round(levels.back().size(),
                                     [this](std::size_t child, int i) { return extent_of(levels.back()[child][i]); }));
    }
}

Features FeatureTree::on_axes(const Features& features) const noexcept {
    Features turned{};
    for (int i = 0; i < feature_count; ++i) {
        for (int axis = 0; axis < feature_count; ++axis) turned[axis] += features[i] * axes_[i][axis];
    }
    return turned;
}

Match FeatureTree::nearest(const Features& query, float ceiling, PoseRange skipped) const noexcept {
    Match best{.cost = std::min(ceiling, far_away)};
    if (!leaves.empty()) search_tree(*this, on_axes(query), skipped, best);
    return best;
}

}  // namespace sinew
