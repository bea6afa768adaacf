#include "graph/blend_space.h"

#include <algorithm>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/failure.h"
#include "graph/delaunay.h"

namespace sinew {
namespace {

double cross(glm::dvec2 a, glm::dvec2 b) {
    return a.x * b.y - a.y * b.x;
}

}  // namespace

void PointWeights::drop_crumbs() noexcept {
    const auto is_crumb = [](const Entry& entry) { return entry.weight <= 1e-5f; };
    if (count == 1 || std::ranges::none_of(all(), is_crumb)) return;
    count = static_cast<int>(std::remove_if(entries.begin(), entries.begin() + count, is_crumb) - entries.begin());
    float total = 0.0f;
    for (const Entry& entry : all()) total += entry.weight;
    for (Entry& entry : all()) entry.weight /= total;
}

void PointWeights::go_by_stride(std::span<const float> frequencies) noexcept {
    if (count == 1) return;
    float synced = 0.0f;
    float frequency = 0.0f;
    for (const Entry& entry : all()) {
        synced += frequencies[entry.point] > 0.0f ? entry.weight : 0.0f;
        frequency += entry.weight * frequencies[entry.point];
    }
    for (Entry& entry : all()) {
        if (frequencies[entry.point] > 0.0f)
            entry.weight = entry.weight * frequencies[entry.point] * synced / frequency;
    }
}

LineSpace::LineSpace(std::span<const glm::vec2> points) {
    for (const glm::vec2& point : points) stops_.push_back({point.x, static_cast<int>(stops_.size())});
    std::stable_sort(stops_.begin(), stops_.end(), [](const Stop& a, const Stop& b) { return a.x < b.x; });
    stops_.erase(std::unique(stops_.begin(), stops_.end(), [](const Stop& a, const Stop& b) { return a.x == b.x; }),
                 stops_.end());
}

PointWeights LineSpace::weigh(glm::vec2 query) const noexcept {
    const auto above =
        std::find_if(stops_.begin(), stops_.end(), [query](const Stop& stop) { return stop.x > query.x; });
    PointWeights weights;
    if (above == stops_.begin() || above == stops_.end()) {
        weights.add(above == stops_.begin() ? above->point : stops_.back().point, 1.0f);
        return weights;
    }
    const float share = (query.x - above[-1].x) / (above->x - above[-1].x);
    weights.add(above[-1].point, 1.0f - share);
    weights.add(above->point, share);
    return weights;
}

float LineSpace::overshoot(glm::vec2 query) const noexcept {
    const float reached = std::clamp(query.x, stops_.front().x, stops_.back().x);
    return reached == query.x || reached == 0.0f ? 1.0f : std::max(query.x / reached, 0.0f);
}

RectangleSpace::RectangleSpace(std::span<const glm::vec2> points) : low_(points[0]), high_(points[0]) {
    for (const glm::vec2& point : points) {
        low_ = glm::min(low_, point);
        high_ = glm::max(high_, point);
    }
    for (int corner = 0; corner < 4; ++corner) {
        const glm::vec2 wanted(corner & 1 ? high_.x : low_.x, corner & 2 ? high_.y : low_.y);
        const auto found = std::find(points.begin(), points.end(), wanted);
        if (found == points.end() || low_.x == high_.x || low_.y == high_.y) {
            raise_error(Error("a bilinear blend's children must be at the four corners of a rectangle"));
        }
        corners_[corner] = static_cast<int>(found - points.begin());
    }
}

PointWeights RectangleSpace::weigh(glm::vec2 query) const noexcept {
    const glm::vec2 share = glm::clamp((query - low_) / (high_ - low_), 0.0f, 1.0f);
    PointWeights weights;
    for (int corner = 0; corner < 4; ++corner) {
        weights.add(corners_[corner],
                    (corner & 1 ? share.x : 1.0f - share.x) * (corner & 2 ? share.y : 1.0f - share.y));
    }
    return weights;
}

PlaneSpace::PlaneSpace(std::span<const glm::vec2> points) : points_(points.begin(), points.end()) {
    Triangulation found = triangulate(points);
    triangles_ = std::move(found.triangles);
    outline_ = std::move(found.outline);
}

PointWeights PlaneSpace::weigh(glm::vec2 query) const noexcept {
    PointWeights weights;
    const auto from_query = [&](int point) { return glm::dvec2(points_[point]) - glm::dvec2(query); };
    for (const std::array<int, 3>& corners : triangles_) {
        const std::array to{from_query(corners[0]), from_query(corners[1]), from_query(corners[2])};
        const std::array areas{cross(to[1], to[2]), cross(to[2], to[0]), cross(to[0], to[1])};
        const double whole = areas[0] + areas[1] + areas[2];
        if (areas[0] < 0.0 || areas[1] < 0.0 || areas[2] < 0.0 || whole <= 0.0) continue;
        for (int corner = 0; corner < 3; ++corner)
            weights.add(corners[corner], static_cast<float>(areas[corner] / whole));
        return weights;
    }
    double nearest = std::numeric_limits<double>::infinity();
    for (const std::array<int, 2>& ends : outline_) {
        const glm::dvec2 start = from_query(ends[0]);
        const glm::dvec2 edge = glm::dvec2(points_[ends[1]]) - glm::dvec2(points_[ends[0]]);
        const double share =
            ends[0] == ends[1] ? 0.0 : std::clamp(-glm::dot(start, edge) / glm::dot(edge, edge), 0.0, 1.0);
        const double distance = glm::length(start + share * edge);
        if (distance >= nearest) continue;
        nearest = distance;
        weights.count = 0;
        weights.add(ends[0], static_cast<float>(1.0 - share));
        weights.add(ends[1], static_cast<float>(share));
    }
    return weights;
}

float PlaneSpace::overshoot(glm::vec2 query) const noexcept {
    // Where the ray from the origin through the query enters and leaves the outline, as shares of the query.
    double enters = std::numeric_limits<double>::infinity();
    double leaves = 0.0;
    int crossings_behind = 0;
    for (const std::array<int, 2>& ends : outline_) {
        const glm::dvec2 start = points_[ends[0]];
        const glm::dvec2 edge = glm::dvec2(points_[ends[1]]) - start;
        const double turn = cross(query, edge);
        const double along_edge = cross(start, query) / turn;
        if (!(along_edge >= -1e-6 && along_edge <= 1.0 + 1e-6)) continue;
        const double along_ray = cross(start, edge) / turn;
        crossings_behind += along_ray <= 0.0 ? 1 : 0;
        enters = std::min(enters, along_ray);
        leaves = std::max(leaves, along_ray);
    }
    if (leaves <= 1e-6) return 1.0f;
    return static_cast<float>(1.0 / std::clamp(1.0, crossings_behind > 0 ? 0.0 : enters, leaves));
}

}  // namespace sinew
