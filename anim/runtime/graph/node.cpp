#include "graph/node.h"

#include <algorithm>
#include <set>

#include "graph/compiler.h"
#include "sinew/inspect.h"

namespace sinew {

void Node::enter(State state, float fade) const noexcept {
    if (fade == 0.0f) {
        for (const NodeInput& input : followed_) input.snap(state);
    }
    for (const auto& each : children_) each->enter(state, fade);
}

void Node::interrupt(State state) const noexcept {
    for (const auto& each : children_) each->interrupt(state);
}

void Node::decide(State state, Decisions& decisions) const noexcept {
    for (const Node* each : deciding_) each->decide(state, decisions);
}

bool Node::advance(State state, float seconds, bool is_current) const noexcept {
    bool is_changing = false;
    if (is_current) {
        for (const NodeInput& input : followed_) is_changing |= input.follow(state, seconds);
    }
    for (const Node* each : advancing_) is_changing |= each->advance(state, seconds, is_current);
    return is_changing;
}

Playhead Node::progress(State state) const noexcept {
    int heaviest = -1;
    float most = -1.0f;
    for (int index = 0; index < child_count(); ++index) {
        if (const float weight = child_weight(state, index); weight > most) {
            most = weight;
            heaviest = index;
        }
    }
    // A node with nothing to play is over at once.
    return heaviest < 0 ? Playhead{.cycles = std::numeric_limits<float>::max()} : child(heaviest).progress(state);
}

Travel Node::travel() const noexcept {
    return children_.empty() ? Travel{} : child(0).travel();
}

bool Node::steers(State state) const noexcept {
    return std::ranges::any_of(deciding_, [state](const Node* each) { return each->steers(state); });
}

float Node::child_weight(State, int) const noexcept {
    return 1.0f;
}

void Node::describe(State state, BlendView& view) const {
    for (int index = 0; index < child_count(); ++index) view.weights.push_back(child_weight(state, index));
}

void Node::compile_children(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    std::multiset<std::string> labels;
    for (const NodeSpec& each : spec.children) {
        // Ids go by name and not by position, so that they outlive the insertion of a sibling.
        const std::string label = label_of(each);
        adopt(compiler.node(each, place.below(label + "." + std::to_string(labels.count(label)))));
        labels.insert(label);
    }
}

Node& Node::adopt(std::unique_ptr<Node> child) {
    if (child->advances_) advancing_.push_back(child.get());
    if (child->decides_) deciding_.push_back(child.get());
    advances_ |= child->advances_;
    decides_ |= child->decides_;
    return *children_.emplace_back(std::move(child));
}

NodeInput Node::compile_input(const InputSpec& spec, const char* field, Compiler& compiler, const Place& place) {
    const NodeInput input = compiler.input(spec, place.id + "#" + field, *place.origin);
    if (!input.is_constant) followed_.push_back(input);
    advances_ |= !input.is_constant;
    return input;
}

}  // namespace sinew
