#include "graph/nodes/nodes.h"

#include <algorithm>

namespace sinew {
namespace {

/// Lays a layer's voices over that layer and those below it.
class VoicesNode final : public Node {
public:
    VoicesNode(std::unique_ptr<Node> below, int layer, Compiler& compiler) : graph_(compiler.graph), layer_(layer) {
        adopt(std::move(below));
        advances_ = true;
        compiler.graph.max_steps += 1 + 3 * voices_per_layer;
    }

    bool advance(State state, float seconds, bool is_current) const noexcept override {
        const bool is_fading = state[header_slot].voice_count > 0 && advance_voices(graph_, state, layer_, seconds);
        return Node::advance(state, seconds, is_current) || is_fading;
    }

    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override {
        if (state[header_slot].voice_count == 0) return child(0).weigh(state, share, plan);
        const int first = plan.size();
        const PlanWriter::Blend outer = plan.open();
        child(0).weigh(state, share.inner(), plan);
        plan.close({});

        const std::span<const Voice> voices = voices_of(graph_, state, layer_);
        for (std::size_t index = 0; index < voices.size(); ++index) {
            const float amount = amount_of(voices.subspan(index));
            if (amount <= 0.0f) continue;
            const Voice& voice = voices[index];
            const bool is_additive = graph_.players[voice.player].is_additive;
            const float hold_on_root = is_additive ? 0.0f : graph_.masks[voice.mask].at_hips(state);
            for (PlanStep& step : plan.steps(first, plan.size())) {
                step.share.motion *= 1.0f - amount * hold_on_root;
                if (voice.mask == 0 && !is_additive) step.share.presence *= 1.0f - amount;
            }

            const int start = plan.size();
            plan.push(Op::clip, voice.player, {1.0f, share.presence * amount, share.motion * amount * hold_on_root});
            plan.close({});
            plan.push(layering_op(is_additive, voice.is_in_model), voice.mask, {}, amount);
            (void)plan.open();  // That step leaves one pose, which is no blend's yet.
            for (PlanStep& step : plan.steps(start, plan.size())) step.voice = 1 + layer_ * voices_per_layer + index;
        }
        plan.close(outer);
        plan.keep(share);
    }

private:
    /// For the first of `voices`. Later ones of the same mask will cover some of it, so it is laid on that much more
    /// thickly, and the graph does not show through a cross-fade.
    [[nodiscard]] float amount_of(std::span<const Voice> voices) const noexcept {
        const auto covers = [&](const Voice& voice) {
            return voice.mask == voices[0].mask && !graph_.players[voice.player].is_additive;
        };
        float uncovered = 1.0f;
        for (const Voice& later : voices.subspan(1)) {
            if (covers(voices[0]) && covers(later)) uncovered -= voice_weight(graph_, later);
        }
        return std::min(voice_weight(graph_, voices[0]) / std::max(uncovered, 1e-6f), 1.0f);
    }

    const Graph& graph_;
    int layer_;
};

}  // namespace

std::unique_ptr<Node> make_voices_node(std::unique_ptr<Node> below, int layer, Compiler& compiler) {
    return std::make_unique<VoicesNode>(std::move(below), layer, compiler);
}

}  // namespace sinew
