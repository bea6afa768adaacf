#include <algorithm>

#include "graph/nodes/nodes.h"

namespace sinew {
namespace {

/// A second pose laid over, or added to, a base pose. Layers are these too.
class OverlayNode final : public Node {
public:
    struct Top {
        const NodeSpec& node;
        const InputSpec& amount;
        const std::string& mask;
        bool is_additive;
        BlendSpace space;
        bool keeps_travel = false;
    };

    OverlayNode(std::unique_ptr<Node> base, const Top& top, Compiler& compiler, const Place& place, Place top_place)
        : graph_(compiler.graph),
          op_(layering_op(top.is_additive, top.space == BlendSpace::model)),
          moves_root_(!top.is_additive && !top.keeps_travel),
          mask_(compiler.mask(top.mask, *place.origin)) {
        amount_ = compile_input(top.amount, "amount", compiler, place);
        top_place.is_additive |= top.is_additive;
        top_place.is_see_through = true;
        adopt(std::move(base));
        adopt(compiler.node(top.node, std::move(top_place)));
        compiler.graph.max_steps += 3;
    }

    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override {
        const float amount = child_weight(state, 1);
        const float hold_on_root = moves_root_ ? graph_.masks[mask_].at_hips(state) : 0.0f;
        const int first = plan.size();
        const PlanWriter::Blend outer = plan.open();
        child(0).weigh(state, share.inner(), plan);
        plan.close({});
        const int end_of_base = plan.size();

        float covered = 0.0f;
        if (amount > 0.0f) {
            Share top = share.inner().times(amount);
            top.weight = 1.0f;
            top.motion *= hold_on_root;
            child(1).weigh(state, top, plan);
            covered = std::min(plan.close({}), 1.0f) * amount;
        }
        const bool has_top = plan.size() > end_of_base;
        plan.close(outer);
        if (!has_top) return plan.keep(share);
        for (PlanStep& step : plan.steps(first, end_of_base)) step.share.motion *= 1.0f - covered * hold_on_root;
        plan.push(op_, mask_, share, covered);
    }

    /// When the base only supplies the travel, exit times go by what is laid over it.
    [[nodiscard]] Playhead progress(State state) const noexcept override {
        return child(moves_root_ || adds(op_) ? 0 : 1).progress(state);
    }

    [[nodiscard]] float child_weight(State state, int index) const noexcept override {
        return index == 0 ? 1.0f : std::clamp(amount_.get(state), 0.0f, 1.0f);
    }

private:
    const Graph& graph_;
    Op op_;
    bool moves_root_;
    int mask_;
    NodeInput amount_;
};

}  // namespace

std::unique_ptr<Node> make_overlay_node(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    Place base_place = place.below("base");
    base_place.is_see_through = false;
    const auto& settings = std::get<OverlayNodeSpec>(spec.settings);
    const OverlayNode::Top top{spec.children[1],     settings.amount, settings.mask,
                               settings.is_additive, settings.space,  settings.keeps_travel};
    return std::make_unique<OverlayNode>(compiler.node(spec.children[0], base_place), top, compiler, place,
                                         place.below("top"));
}

std::unique_ptr<Node> make_layer_node(std::unique_ptr<Node> below, const LayerSpec& layer, Compiler& compiler,
                                      const Place& place) {
    const OverlayNode::Top top{layer.root, layer.weight, layer.mask, layer.mode == LayerMode::additive, layer.space};
    return std::make_unique<OverlayNode>(std::move(below), top, compiler, place, place);
}

}  // namespace sinew
