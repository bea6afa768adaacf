#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>
#include <random>

#include <gtest/gtest.h>

#include "graph/blend_space.h"
#include "tests/runtime/toy.h"
#include "tests/support/allocations.h"

namespace sinew::test {
namespace {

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

TEST(Property, RandomGraphsGiveSoundPosesAndAllocateNothing) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        const Toy toy = rng.toy();
        Playing playing(toy.with(rng.tree(3, false, false)));
        for (int count = 0; count < 120; ++count) {
            if (count == 80) {
                const Character edited = toy.with(rng.tree(3, false, false));
                playing.instance.rebind(edited);
                playing.workspace.fit(edited);
            }
            const auto parameter = static_cast<ParameterId>(rng.below(12));
            const float value = rng.below(3) == 0 ? 0.0f : rng.between(-1.5f, 1.5f);
            const double seconds = rng.time_step();

            const std::size_t before = allocations;
            playing.instance.set(parameter, value);
            advance({&playing.instance, 1}, seconds, playing.workspace);
            ASSERT_EQ(allocations, before);

            // With no scale in the clips, the chain's end is a pure rotation only if every rotation has unit length.
            const Affine tip = playing.joint(10);
            for (const glm::vec4& row : tip.rows) ASSERT_NEAR(glm::length(glm::vec3(row)), 1.0f, 1e-3f);
            ASSERT_LT(glm::length(tip.translation() + playing.instance.placement().position), 1e5f);
            float base_weight = 0.0f;
            for (const PlayingClip& each : playing_clips(playing.instance))
                base_weight += each.layer == LayerId{} ? each.weight : 0.0f;
            ASSERT_NEAR(base_weight, 1.0f, 1e-4f);
        }
    }
}

TEST(Property, RandomGraphsPlayAlikeInABatchWhichAllocatesNothing) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        Toy toy = rng.toy();
        toy.description.model = std::make_shared<Model>(Model{.skin = {{10}, {3}}});
        const Character character = toy.with(rng.tree(3, false, false));
        Workspace workspace(character);
        std::vector<Instance> batch(20, Instance(character));
        for (int frame = 0; frame < 20; ++frame) {
            for (Instance& instance : batch) instance.set(ParameterId{rng.below(4)}, rng.between(-1.5f, 1.5f));
            std::vector<Instance> alone = batch;
            const double seconds = rng.time_step();
            const std::size_t before = allocations;
            advance(batch, seconds, workspace);
            ASSERT_EQ(allocations, before);
            for (std::size_t index = 0; index < batch.size(); ++index) {
                advance({&alone[index], 1}, seconds, workspace);
                ASSERT_EQ(batch[index].palette()[0].rows, alone[index].palette()[0].rows);
            }
        }
    }
}

TEST(Property, RandomGraphsPlayAlikeHoweverSeldomTheyAreEvaluated) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        Rng rng(seed);
        Toy toy = rng.toy();
        toy.description.model = std::make_shared<Model>(Model{.skin = {{10}}});
        const Character character = toy.with(rng.tree(3, false, false));
        Workspace workspace(character);
        std::vector<Instance> pair(2, Instance(character));
        for (int frame = 0; frame < 120; ++frame) {
            const auto parameter = static_cast<ParameterId>(rng.below(12));
            const float value = rng.between(-1.5f, 1.5f);
            const double seconds = rng.time_step();
            for (Instance& each : pair) {
                each.set(parameter, value);
                each.update(seconds);
            }
            pair[0].evaluate(workspace);
            if (rng.below(10) != 0) continue;
            pair[1].evaluate(workspace);
            ASSERT_EQ(pair[0].palette()[0].rows, pair[1].palette()[0].rows) << "seed " << seed << ", frame " << frame;
        }
    }
}

TEST(Property, NoSplitOfTimeLosesOrDoublesAnEvent) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        Toy toy;
        const float duration = rng.between(0.5f, 2.0f);
        Clip& loop = toy.add_still("loop", 0, duration);
        loop.events = {{"a", 0.0f}, {"b", rng.between(0.1f, 0.9f) * duration}};
        if (rng.below(2) == 0) loop.foot_downs = {0.95f * duration, 0.05f * duration};
        const float rate = rng.between(0.5f, 2.0f) * (rng.below(2) == 0 ? 1.0f : -1.0f);
        Playing playing(toy.with({.settings = ClipNodeSpec{.clip = "loop", .rate = {.value = rate}}}));

        // Just short of five loops, so that each event has come round exactly five times.
        for (double left = 4.99 * duration / std::abs(rate); left > 0.0;) {
            const double seconds =
                std::min<double>(left, rng.below(5) == 0 ? rng.between(0, 2) : rng.between(0, 0.05f));
            playing.step(seconds);
            left -= seconds;
        }
        for (const char* name : {"a", "b"})
            ASSERT_EQ(std::count(playing.events.begin(), playing.events.end(), name), 5);
        ASSERT_EQ(playing.events.size(), loop.foot_downs.empty() ? 10u : 20u);
    }
}

TEST(Property, APlaneReproducesAnyPointInsideIt) {
    for (unsigned seed = 0; seed < 500; ++seed) {
        SCOPED_TRACE(seed);
        Rng rng(seed);
        // A small grid makes collinear, cocircular and equal points common.
        std::vector<glm::vec2> points(1 + rng.below(14));
        for (glm::vec2& point : points) point = glm::vec2(rng.below(5), rng.below(5)) * (seed % 2 == 0 ? 1.0f : 0.1f);
        const PlaneSpace plane(points);
        const auto any = [&] { return points[rng.below(static_cast<int>(points.size()))]; };
        for (int count = 0; count < 20; ++count) {
            const glm::vec2 query = glm::mix(glm::mix(any(), any(), rng.between(0, 1)), any(), rng.between(0, 1));
            PointWeights weights = plane.weigh(query);
            glm::vec3 sum(0.0f);
            for (const auto& entry : weights.all()) sum += glm::vec3(points[entry.point], 1.0f) * entry.weight;
            ASSERT_TRUE(near(sum, {query, 1.0f}));
        }
    }
}

}  // namespace
}  // namespace sinew::test
