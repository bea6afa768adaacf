#include <algorithm>
#include <optional>

#include <glm/geometric.hpp>

#include "core/failure.h"
#include "graph/blend_space.h"
#include "graph/nodes/nodes.h"
#include "sinew/inspect.h"

namespace sinew {
namespace {

constexpr float fastest_overshoot = 8.0f;

void require_distinct(const NodeSpec& spec, std::span<const glm::vec2> points, const Origin& origin) {
    for (std::size_t later = 0; later < points.size(); ++later) {
        const auto first =
            static_cast<std::size_t>(std::find(points.begin(), points.end(), points[later]) - points.begin());
        if (first == later) continue;
        raise_error(SpecError(origin, "\"" + label_of(spec.children[first]) + "\" and \"" +
                                          label_of(spec.children[later]) +
                                          "\" are at the same point of a blend space"));
    }
}

/// Children at points of a `Space`, weighed by where the query falls.
template <class Space>
class SpaceNode final : public Node {
public:
    SpaceNode(const NodeSpec& spec, Compiler& compiler, const Place& place) {
        const auto& settings = std::get<BlendNodeSpec>(spec.settings);
        by_velocity_ = settings.by_velocity;
        constexpr bool is_line = std::is_same_v<Space, LineSpace>;
        x_ = compile_input(settings.x, "x", compiler, place);
        if (!is_line) y_ = compile_input(settings.y, "y", compiler, place);
        compile_children(spec, compiler, place);
        for (int index = 0; index < child_count(); ++index) {
            const Travel travel = child(index).travel();
            glm::vec2 point = by_velocity_ ? travel.velocity : spec.children[index].at;
            if (is_line) point = {by_velocity_ ? glm::length(point) : point.x, 0.0f};
            for (const float part : {point.x, point.y}) {
                require_within(part, -largest_number, largest_number, "a point", *place.origin);
            }
            points_.push_back(point);
            frequencies_.push_back(travel.period > 0.0f ? 1.0f / travel.period : 0.0f);
        }
        // Two clips may happen to be equally fast; two written points are a slip.
        if (!by_velocity_) require_distinct(spec, points_, *place.origin);
        Result<Space> space = attempt<Error>([this] { return Result<Space>{Space(points_)}; });
        if (!space) raise_error(SpecError(*place.origin, space.error));
        space_ = std::move(space.value);
    }

    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override {
        Share paced = share;
        PointWeights weights = solve(state, paced.rate);
        for (const auto& entry : weights.all()) child(entry.point).weigh(state, paced.times(entry.weight), plan);
    }

    [[nodiscard]] float child_weight(State state, int index) const noexcept override {
        float rate = 1.0f;
        PointWeights weights = solve(state, rate);
        for (const auto& entry : weights.all()) {
            if (entry.point == index) return entry.weight;
        }
        return 0.0f;
    }

    void describe(State state, BlendView& view) const override {
        Node::describe(state, view);
        view.query = {x_.get(state), y_.get(state)};
        view.points = points_;
        if constexpr (std::is_same_v<Space, PlaneSpace>) view.triangles = space_->triangles();
    }

private:
    /// A velocity that the clips cannot reach by blending is reached by scaling `rate`.
    [[nodiscard]] PointWeights solve(State state, float& rate) const noexcept {
        glm::vec2 query(x_.get(state), y_.get(state));
        if (by_velocity_) {
            if (const float overshoot = space_->overshoot(query); overshoot != 1.0f) {
                if (overshoot > 1e-6f) query /= overshoot;
                rate *= std::min(overshoot, fastest_overshoot);
            }
        }
        PointWeights found = space_->weigh(query);
        if (by_velocity_) found.go_by_stride(frequencies_);
        found.drop_crumbs();
        return found;
    }

    NodeInput x_;
    NodeInput y_;
    bool by_velocity_;
    std::optional<Space> space_;
    std::vector<float> frequencies_;  ///< Strides a second; 0 for a child that is not synced.
    std::vector<glm::vec2> points_;
};

}  // namespace

std::unique_ptr<Node> make_space_node(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    if (std::get<BlendNodeSpec>(spec.settings).warp != Warping::none) return make_warp_node(spec, compiler, place);
    if (spec.kind() == NodeKind::blend1d) return std::make_unique<SpaceNode<LineSpace>>(spec, compiler, place);
    if (spec.kind() == NodeKind::bilinear) return std::make_unique<SpaceNode<RectangleSpace>>(spec, compiler, place);
    return std::make_unique<SpaceNode<PlaneSpace>>(spec, compiler, place);
}

}  // namespace sinew
