#include "graph/delaunay.h"

#include <algorithm>
#include <map>
#include <numeric>

#include <glm/geometric.hpp>

namespace sinew {
namespace {

using Edge = std::array<int, 2>;

/// Triangles as a map from each directed edge to the corner on its left.
class TriangleMesh {
public:
    explicit TriangleMesh(std::span<const glm::vec2> points) : points_(points) {}

    /// Twice the signed area; positive if counter-clockwise.
    [[nodiscard]] double area(int a, int b, int c) const {
        const glm::dvec2 u = between(a, b);
        const glm::dvec2 v = between(a, c);
        return u.x * v.y - u.y * v.x;
    }

    /// Adds the counter-clockwise triangle (a, b, added), flipping edges until all are Delaunay again.
    void attach(int a, int b, int added) {
        std::vector<Edge> facing{{a, b}};
        while (!facing.empty()) {
            const auto [from, to] = facing.back();
            facing.pop_back();
            const auto across = left_of_.find({to, from});
            if (across != left_of_.end() && should_flip(from, to, added, across->second)) {
                const int far = across->second;
                for (const Edge& edge : {Edge{to, from}, Edge{from, far}, Edge{far, to}}) left_of_.erase(edge);
                facing.push_back({from, far});
                facing.push_back({far, to});
            } else {
                left_of_[{from, to}] = added;
                left_of_[{to, added}] = from;
                left_of_[{added, from}] = to;
            }
        }
    }

    [[nodiscard]] std::vector<std::array<int, 3>> triangles() const {
        std::vector<std::array<int, 3>> result;
        for (const auto& [edge, corner] : left_of_) {
            if (edge[0] < edge[1] && edge[0] < corner) result.push_back({edge[0], edge[1], corner});
        }
        return result;
    }

private:
    [[nodiscard]] glm::dvec2 between(int from, int to) const {
        return glm::dvec2(points_[to]) - glm::dvec2(points_[from]);
    }

    /// Whether `far` is inside the circle through the other three. Points on one circle are left alone.
    [[nodiscard]] bool should_flip(int a, int b, int c, int far) const {
        const auto lifted = [&](int point) { return glm::dot(between(far, point), between(far, point)); };
        const double inside = lifted(a) * area(far, b, c) + lifted(b) * area(far, c, a) + lifted(c) * area(far, a, b);
        const double size = lifted(a) + lifted(b) + lifted(c);
        return inside > 1e-12 * size * size && area(a, far, c) > 0.0 && area(far, b, c) > 0.0;
    }

    std::span<const glm::vec2> points_;
    std::map<Edge, int> left_of_;
};

}  // namespace

Triangulation triangulate(std::span<const glm::vec2> points) {
    std::vector<int> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [points](int a, int b) {
        return std::pair(points[a].x, points[a].y) < std::pair(points[b].x, points[b].y);
    });
    order.erase(std::unique(order.begin(), order.end(), [points](int a, int b) { return points[a] == points[b]; }),
                order.end());

    // Sweeping from left to right, each point joins the hull edges that it can see.
    TriangleMesh mesh(points);
    std::vector<int> lower;
    std::vector<int> upper;
    for (const int point : order) {
        for (; lower.size() > 1 && mesh.area(lower.end()[-2], lower.back(), point) < 0.0; lower.pop_back()) {
            mesh.attach(lower.back(), lower.end()[-2], point);
        }
        for (; upper.size() > 1 && mesh.area(upper.end()[-2], upper.back(), point) > 0.0; upper.pop_back()) {
            mesh.attach(upper.end()[-2], upper.back(), point);
        }
        lower.push_back(point);
        upper.push_back(point);
    }

    Triangulation result{mesh.triangles(), {}};
    for (const std::vector<int>* chain : {&lower, &upper}) {
        for (std::size_t end = 1; end < chain->size(); ++end)
            result.outline.push_back({(*chain)[end - 1], (*chain)[end]});
    }
    if (result.outline.empty()) result.outline.push_back({order.front(), order.front()});
    return result;
}

}  // namespace sinew
