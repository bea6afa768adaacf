#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "sinew/controller.h"
#include "sinew/description.h"

// What tools read from a `matching` node. These allocate.
namespace sinew {

/// The base layer's first matching node, or null.
[[nodiscard]] const NodeSpec* find_matching_node(const GraphSpec& graph) noexcept;

/// A moment of a take, and what it would cost to play it now.
struct MatchingCandidate {
    int take = 0;  ///< Into the node's `takes`.
    float time = 0.0f;
    float cost = 0.0f;
    std::array<float, 5> costs{};  ///< In the order of `MatchingWeights`.
};

struct MatchingView {
    bool is_playing = false;  ///< If not, the rest is as it was left.
    MatchingCandidate playing;
    float rate = 1.0f;
    std::uint32_t jumps = 0;  ///< Since the node was entered.
    // In world space.
    Course wished;
    Course chosen;
    std::vector<MatchingCandidate> candidates;  ///< The best moment of each take, the cheapest first.
};

/// `node` is one of `character.description()`'s, and is found by address. Empty if it is no matching node.
[[nodiscard]] std::optional<MatchingView> inspect_matching(const Instance& instance, const NodeSpec& node,
                                                           int candidates = 0);

/// How many seconds of takes there are at each speed and rate of turn.
struct TakeCoverage {
    static constexpr int speed_cells = 10;
    static constexpr int turn_cells = 9;
    static constexpr float turn_step = 45.0f;  ///< Degrees a second. The middle column goes straight.

    float speed_step = 0.5f;  ///< Metres a second. The first row stands.
    std::array<std::array<float, turn_cells>, speed_cells> seconds{};

    /// As (column, row); empty off the map.
    [[nodiscard]] std::optional<glm::ivec2> cell_at(float speed, float turn_rate) const noexcept;
};

[[nodiscard]] TakeCoverage coverage_of(const Description& description, const MatchingNodeSpec& node,
                                       std::string_view tag = {});

}  // namespace sinew
