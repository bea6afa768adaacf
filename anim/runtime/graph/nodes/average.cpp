#include <algorithm>

#include "graph/nodes/nodes.h"

namespace sinew {
namespace {

/// Children by their weights, normalised. With no weight at all, the first child plays.
class AverageNode final : public Node {
public:
    AverageNode(const NodeSpec& spec, Compiler& compiler, const Place& place) {
        for (const NodeSpec& each : spec.children) {
            const std::string field = "weight " + std::to_string(weights_.size());
            weights_.push_back(compile_input(each.weight, field.c_str(), compiler, place));
        }
        compile_children(spec, compiler, place);
    }

    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override {
        const float sum = total(state);
        for (int index = 0; index < child_count(); ++index) {
            const float weight = normalised(state, index, sum);
            if (weight > 0.0f) child(index).weigh(state, share.times(weight), plan);
        }
    }

    [[nodiscard]] float child_weight(State state, int index) const noexcept override {
        return normalised(state, index, total(state));
    }

private:
    [[nodiscard]] float total(State state) const noexcept {
        float sum = 0.0f;
        for (const NodeInput& weight : weights_) sum += std::max(weight.get(state), 0.0f);
        return sum;
    }

    [[nodiscard]] float normalised(State state, int index, float sum) const noexcept {
        if (sum > 0.0f) return std::max(weights_[index].get(state), 0.0f) / sum;
        return index == 0 ? 1.0f : 0.0f;
    }

    std::vector<NodeInput> weights_;
};

}  // namespace

std::unique_ptr<Node> make_average_node(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    return std::make_unique<AverageNode>(spec, compiler, place);
}

}  // namespace sinew
