#pragma once

#include <optional>

#include "graph/graph.h"

namespace sinew {

/// How a body stands and moves at one instant, in model space.
struct PoseFeatures {
    FootworkKey place;
    FootworkKey velocity;  ///< Over the ground, so a planted foot has none.
};

/// `clip` must have footwork.
[[nodiscard]] PoseFeatures features_at(const Clip& clip, float time, float rate = 1.0f) noexcept;

/// Of the plan's clips, by their say in the root motion. Empty if most of them have no footwork.
[[nodiscard]] std::optional<PoseFeatures> present_features(const Graph& graph, State state) noexcept;

/// The summed squares of how far apart the parts are, now and in a moment.
[[nodiscard]] float mismatch(const PoseFeatures& first, const PoseFeatures& second) noexcept;

/// Whether the plan has a clip that this sync group's phase drives.
[[nodiscard]] bool is_in_play(const Graph& graph, State state, int group) noexcept;

/// Moves a sync group on to the next time that its phase is at `phase`, with no events or root motion.
void skip_to_phase(const Graph& graph, State state, int group, float phase) noexcept;

}  // namespace sinew
