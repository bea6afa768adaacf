#pragma once

#include <random>

#include "tests/runtime/toy.h"

namespace sinew::test {

/// Random characters. Each test names its seed when it fails.
class Rng {
public:
    explicit Rng(unsigned seed) : random_(seed) {}

    int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
    float between(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }
    std::string parameter() { return std::array{"x", "y", "go", "fire"}[below(4)]; }

    double time_step() {
        const int kind = below(20);
        return kind == 0 ? 0.0 : kind == 1 ? between(-1, 0) : kind == 2 ? between(0, 3) : between(0, 0.05f);
    }

    Toy toy() {
        Toy toy(11);
        for (int index = 0; index < 8; ++index) {
            const float duration = index == 3 ? 0.0f : between(0.3f, 2.0f);
            Clip& made = toy.add(
                std::to_string(index), duration, index % 2 == 0,
                [this](float, std::span<Transform> pose) {
                    for (Transform& joint : pose)
                        joint.rotation = from_rotation_vector({between(-2, 2), between(-2, 2), between(-2, 2)});
                },
                4);
            made.events = {{"event", between(0, 1) * duration}};
            if (index >= 6) made.additive_reference = "0";
            if (index < 3) made.root_track = {{}, {{between(-1, 1), 0, between(-1, 1)}, between(-1, 1)}};
            if (index == 0 || index == 2) made.foot_downs = {0.6f * duration, 0.1f * duration};
        }
        toy.add_parameter("x");
        toy.add_parameter("y");
        toy.add_parameter("go", ParameterKind::flag);
        toy.add_parameter("fire", ParameterKind::trigger);
        toy.description.graph.masks = {{"upper", {{"j4", 0.8f, 2}}}};
        for (int count = below(3); count > 0; --count) {
            const bool adds = below(2) == 0;
            toy.description.graph.layers.push_back({"layer " + std::to_string(count),
                                                    adds ? LayerMode::additive : LayerMode::replace, mask(), input(),
                                                    tree(2, adds, true)});
        }
        return toy;
    }

    NodeSpec tree(int depth, bool is_additive, bool may_be_empty) {
        const auto kind = depth == 0 ? NodeKind::clip : static_cast<NodeKind>(below(10));
        if (kind == NodeKind::empty && may_be_empty) return {.settings = EmptyNodeSpec{}};
        if (kind == NodeKind::clip || kind == NodeKind::empty) return leaf(is_additive);

        NodeSpec spec{.settings = settings_for(kind)};
        if (auto* blend = spec.as<BlendNodeSpec>())
            *blend = {blend->shape, input(), input(), kind != NodeKind::bilinear && below(3) == 0};
        if (auto* overlay = spec.as<OverlayNodeSpec>()) *overlay = {overlay->is_additive, input(), mask()};
        const bool is_pair = kind == NodeKind::overlay || kind == NodeKind::additive;
        const int count = is_pair ? 2 : kind == NodeKind::triangle ? 3 : kind == NodeKind::bilinear ? 4 : 1 + below(4);
        for (int index = 0; index < count; ++index) {
            const bool child_adds = is_additive || (kind == NodeKind::additive && index == 1);
            NodeSpec& child = spec.children.emplace_back(tree(depth - 1, child_adds, may_be_empty));
            child.name = std::to_string(index);
            child.weight = input();
            child.at = kind == NodeKind::bilinear ? glm::vec2(index % 2, index / 2)
                                                  : glm::vec2(between(-1, 1), between(-1, 1));
        }
        for (int left = kind == NodeKind::machine ? below(7) : 0; left > 0; --left)
            spec.transitions().push_back(transition(count));
        return spec;
    }

private:
    std::string mask() { return below(2) == 0 ? "upper" : ""; }

    InputSpec input() {
        return below(3) == 0 ? InputSpec{.value = between(-1, 2)}
                             : InputSpec{parameter(), 0.0f, below(2) * between(0, 0.5f)};
    }

    NodeSpec leaf(bool is_additive) {
        NodeSpec spec{.settings = ClipNodeSpec{.clip = std::to_string(is_additive ? 6 + below(2) : below(6)),
                                               .phase = below(2) * between(0, 1)}};
        if (below(3) == 0) spec.as<ClipNodeSpec>()->rate = input();
        if (below(5) == 0) spec.as<ClipNodeSpec>()->loops = below(3);
        if (below(8) == 0) spec.as<ClipNodeSpec>()->clock = ClockKind::global;
        if (below(8) == 0) spec.as<ClipNodeSpec>()->time = input();
        return spec;
    }

    TransitionSpec transition(int states) {
        TransitionSpec spec{below(3) == 0 ? "*" : std::to_string(below(states)),
                            std::to_string(below(states)),
                            {},
                            static_cast<TransitionKind>(below(4)),
                            between(0, 0.6f),
                            static_cast<Curve>(below(4))};
        if (below(5) != 0) spec.when = {{parameter(), static_cast<Comparison>(below(8)), between(-1, 1)}};
        if (below(3) == 0) spec.exit_time = between(0, 1.5f);
        if (const std::string via = std::to_string(below(4 * states)); std::stoi(via) < states && via != spec.to)
            spec.via = via;
        return spec;
    }

    std::mt19937 random_;
};

}  // namespace sinew::test
