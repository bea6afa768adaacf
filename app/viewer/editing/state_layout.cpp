#include "app/viewer/editing/state_layout.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "app/viewer/editing/graph_edits.h"

namespace sinew::viewer {
namespace {

constexpr glm::vec2 cell_size{170.0f, 70.0f};
constexpr glm::vec2 box_reach{60.0f, 24.0f};  // Half a box, with a margin.

using Edge = std::pair<int, int>;

float cross(glm::vec2 a, glm::vec2 b) {
    return a.x * b.y - a.y * b.x;
}

bool straddles(glm::vec2 from, glm::vec2 to, glm::vec2 one, glm::vec2 other) {
    return cross(to - from, one - from) * cross(to - from, other - from) < 0.0f;
}

bool passes_through(glm::vec2 from, glm::vec2 to, glm::vec2 box) {
    const glm::vec2 line = (to - from) / box_reach;
    const glm::vec2 offset = (box - from) / box_reach;
    const float share = std::clamp(glm::dot(offset, line) / glm::dot(line, line), 0.0f, 1.0f);
    return glm::length(offset - line * share) < 1.0f;
}

std::set<Edge> edges_of(const NodeSpec& machine) {
    std::set<Edge> edges;
    for (const TransitionSpec& transition : machine.transitions()) {
        const int any = static_cast<int>(machine.children.size());
        const int from = transition.from == "*" ? any : find_state(machine, transition.from);
        const int to = find_state(machine, transition.to);
        if (from >= 0 && to >= 0 && from != to) edges.insert(std::minmax(from, to));
    }
    return edges;
}

/// The first `boxes` of `places` are taken.
float untidiness(const std::vector<glm::vec2>& places, int boxes, const std::set<Edge>& edges) {
    float cost = 0.0f;
    for (int box = 0; box < boxes; ++box) cost += places[box].x * (box == 0 ? 0.012f : 0.0001f);
    for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
        const glm::vec2 from = places[edge->first];
        const glm::vec2 to = places[edge->second];
        cost += glm::distance(from, to) / cell_size.x;
        for (int box = 0; box < boxes; ++box) {
            if (box != edge->first && box != edge->second && passes_through(from, to, places[box])) cost += 8.0f;
        }
        for (auto other = edges.begin(); other != edge; ++other) {
            const glm::vec2 start = places[other->first];
            const glm::vec2 end = places[other->second];
            if (straddles(from, to, start, end) && straddles(start, end, from, to)) cost += 1.0f;
        }
    }
    return cost;
}

}  // namespace

std::vector<glm::vec2> arrange_states(const NodeSpec& machine) {
    const int boxes = static_cast<int>(machine.children.size()) + 1;
    const int rows = std::max(3, static_cast<int>(std::sqrt(static_cast<float>(boxes) * 0.8f)));
    std::vector<glm::vec2> places;
    for (int cell = 0; cell < rows * (boxes * 5 / (4 * rows) + 1); ++cell) {
        const int column = cell / rows;
        const int row = cell % rows;
        places.push_back(cell_size * glm::vec2(static_cast<float>(column) + (row % 2 ? 0.0f : 0.5f), row));
    }

    // Simulated annealing over swaps of cells. A large machine gets fewer tries, so that it takes no longer.
    const std::set<Edge> edges = edges_of(machine);
    const std::size_t tries = std::min<std::size_t>(4'000'000 / (1 + edges.size() * (edges.size() + boxes)), 6000);
    std::minstd_rand random;
    float cost = untidiness(places, boxes, edges);
    for (std::size_t attempt = 0; attempt < tries; ++attempt) {
        glm::vec2& one = places[random() % boxes];
        glm::vec2& other = places[random() % places.size()];
        std::swap(one, other);
        const float heat = 4.0f * static_cast<float>(tries - attempt) / static_cast<float>(tries);
        const float allowed = -heat * std::log(static_cast<float>(random() % 1000 + 1) / 1000.0f);
        const float swapped = untidiness(places, boxes, edges);
        if (swapped <= cost + allowed) {
            cost = swapped;
        } else {
            std::swap(one, other);
        }
    }
    places.resize(boxes);
    return places;
}

glm::vec2 free_place(const std::vector<glm::vec2>& taken) {
    glm::vec2 corner = taken.empty() ? glm::vec2(0.0f) : taken.front();
    for (const glm::vec2& place : taken) corner = glm::min(corner, place);
    for (int cell = 0;; ++cell) {
        const int column = cell / 3;
        const glm::vec2 place = corner + cell_size * glm::vec2(0.5f * static_cast<float>(column), cell % 3);
        const auto is_near = [&](glm::vec2 other) {
            return std::abs(other.x - place.x) < 0.9f * cell_size.x && std::abs(other.y - place.y) < 0.6f * cell_size.y;
        };
        if (std::ranges::none_of(taken, is_near)) return place;
    }
}

}  // namespace sinew::viewer
