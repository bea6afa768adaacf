#include "graph/nodes/nodes.h"

namespace sinew {
namespace {

class EmptyNode final : public Node {
public:
    explicit EmptyNode(const Place& place) : is_additive_(place.is_additive), is_see_through_(place.is_see_through) {}

    void weigh(State, const Share& share, PlanWriter& plan) const noexcept override {
        if (!is_see_through_) plan.push(is_additive_ ? Op::neutral : Op::rest, 0, share);
    }

private:
    bool is_additive_;
    bool is_see_through_;
};

}  // namespace

std::unique_ptr<Node> make_empty_node(Compiler& compiler, const Place& place) {
    compiler.graph.max_steps += 1;
    return std::make_unique<EmptyNode>(place);
}

}  // namespace sinew
