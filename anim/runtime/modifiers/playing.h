#pragma once

#include "graph/character_data.h"

namespace sinew {

/// Calls `visit(player, share)` for each clip that is being played.
template <class Visit>
void for_each_playing(const Instance& instance, const Visit& visit) {
    const Graph& graph = instance.character().data().graph;
    for (const PlanStep& step : graph.steps(state_of(instance))) {
        if (step.op == Op::clip) visit(graph.players[step.index], step.share);
    }
}

/// Whether a clip is a loop of steps in a straight line, which knows nothing of turns or changes of speed.
[[nodiscard]] inline bool is_straight_gait(const ClipPlayer& player) noexcept {
    return player.steady_velocity && !player.clip->foot_downs.empty();
}

/// How much of the pose comes from clips that animate any of `joints`, from 0 to 1.
[[nodiscard]] inline float animated_share(const Instance& instance, std::span<const int> joints) noexcept {
    float sum = 0.0f;
    for_each_playing(instance, [&](const ClipPlayer& player, const Share& share) {
        const std::vector<std::uint8_t>& turning = player.clip->turning_joints;
        const auto turns = [&](std::size_t joint) { return joint < turning.size() && turning[joint] != 0; };
        if (!player.is_additive && std::ranges::any_of(joints, turns)) sum += share.presence;
    });
    return std::min(sum, 1.0f);
}

}  // namespace sinew
