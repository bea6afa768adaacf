#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/compiler.h"
#include "graph/matching/feature_tree.h"

namespace sinew {

/// Seconds before its end at which a take looks for another, which leaves some to play if it must wait or fade.
constexpr float take_margin = 0.2f;

/// A compiled `TakeSpec`.
struct Take {
    const Clip* clip = nullptr;
    int player = 0;
    int pool = 0;
    glm::vec2 range{0.0f};
    PoseRange poses;    ///< Those of its pool at which it can be entered.
    float step = 0.0f;  ///< Seconds between them.

    [[nodiscard]] float time_of(int pose) const noexcept {
        return range.x + step * static_cast<float>(pose - poses.first);
    }
    /// Its poses between two times.
    [[nodiscard]] PoseRange poses_within(float from, float to) const noexcept;
};

/// The takes of one tag, which are searched together.
struct Pool {
    std::string tag;
    std::optional<Parameter> parameter;
    std::vector<int> takes;
    FeatureTree tree;

    [[nodiscard]] Match best_for(const Query& query, float ceiling = Match().cost,
                                 PoseRange skipped = {}) const noexcept;
    [[nodiscard]] bool plays_through() const noexcept { return parameter && parameter->is_trigger; }
};

/// All that a matching node can play.
struct Database {
    /// Adds a player for each clip, and gives them all the one `clock`. Throws SpecError.
    Database(const MatchingNodeSpec& spec, Compiler& compiler, const Place& place, Slot<PlayerState> clock);

    /// The index of the take that one of a pool's poses is in.
    [[nodiscard]] int take_with(int pool, int pose) const noexcept;

    FeatureScales scales;
    std::vector<Take> takes;
    std::vector<Pool> pools;  ///< The first has no tag.
};

}  // namespace sinew
