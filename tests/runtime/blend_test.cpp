#include <gmock/gmock.h>

#include "tests/runtime/toy.h"

namespace sinew::test {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using Weights = std::vector<float>;

Toy plane_toy() {
    Toy toy;
    for (const char* name : {"a", "b", "c", "d", "e"}) toy.add_still(name, 10.0f * static_cast<float>(*name - 'a'));
    toy.add_parameter("x");
    toy.add_parameter("y");
    return toy;
}

Weights weights_at(NodeKind kind, const std::vector<glm::vec2>& points, float x, float y) {
    std::vector<NodeSpec> children;
    children.reserve(points.size());
    for (const glm::vec2& point : points) children.push_back(clip({static_cast<char>('a' + children.size())}, point));
    Playing playing(plane_toy().with(space(kind, children)));
    return inspect_blend(playing.set("x", x).set("y", y).step(0.0).instance, playing.root_spec()).weights;
}

auto are(const Weights& expected) {
    return Pointwise(FloatNear(1e-5f), expected);
}

std::string mistake_in(const Toy& toy, NodeSpec root) {
    try {
        (void)toy.with(std::move(root));
    } catch (const SpecError& error) {
        return error.what();
    }
    return "no mistake";
}

TEST(Average, NormalisesWeightsWithinGroups) {
    const NodeSpec group = node(NodeKind::average, {weighing(clip("b"), 10), weighing(clip("c"), 30)});
    // A fifth of 0, and four fifths of (10 + 3 * 20) / 4.
    EXPECT_NEAR(Playing(plane_toy().with(node(NodeKind::average, {clip("a"), weighing(group, 4)}))).x(), 14.0f, 1e-4f);
    EXPECT_EQ(Playing(plane_toy().with(node(NodeKind::average, {weighing(clip("b"), 0), weighing(clip("c"), -1)}))).x(),
              10.0f);
}

TEST(Average, IgnoresOrderAndTheSignOfARotation) {
    Toy toy;
    toy.add_turned("zero", no_rotation);
    toy.add_turned("forty", turn(40, forward_axis));
    toy.add_turned("negated", -turn(40, forward_axis));
    for (const char* forty : {"forty", "negated"}) {
        EXPECT_NEAR(Playing(toy.with(node(NodeKind::average, {clip("zero"), weighing(clip(forty), 3)}))).degrees(), 30,
                    0.1);
        EXPECT_NEAR(Playing(toy.with(node(NodeKind::average, {weighing(clip(forty), 3), clip("zero")}))).degrees(), 30,
                    0.1);
    }
}

TEST(BlendSpace, ALineTakesTheTwoNeighboursOrAnEnd) {
    const std::vector<glm::vec2> points{{4, 0}, {0, 0}, {1, 0}};
    EXPECT_THAT(weights_at(NodeKind::blend1d, points, 1.75f, 0), are({0.25f, 0, 0.75f}));
    EXPECT_THAT(weights_at(NodeKind::blend1d, points, -3, 0), are({0, 1, 0}));
    EXPECT_THAT(weights_at(NodeKind::blend1d, points, 9, 0), are({1, 0, 0}));
}

TEST(BlendSpace, BilinearAndTriangularWeights) {
    EXPECT_THAT(weights_at(NodeKind::bilinear, {{2, 4}, {0, 0}, {2, 0}, {0, 4}}, 0.5f, 2),
                are({0.125f, 0.375f, 0.125f, 0.375f}));
    EXPECT_THAT(weights_at(NodeKind::triangle, {{0, 0}, {2, 0}, {0, 2}}, 0.5f, 1), are({0.25f, 0.25f, 0.5f}));
    EXPECT_THAT(weights_at(NodeKind::triangle, {{0, 0}, {2, 0}, {0, 2}}, 3, 3), are({0, 0.5f, 0.5f}));
}

TEST(BlendSpace, CopesWithCollinearAndCocircularPoints) {
    EXPECT_THAT(weights_at(NodeKind::blend2d, {{0, 0}, {1, 0}, {2, 0}}, 0.5f, 0.3f), are({0.5f, 0.5f, 0}));
    EXPECT_THAT(weights_at(NodeKind::blend2d, {{3, 3}}, 0, 0), are({1}));
    EXPECT_THAT(weights_at(NodeKind::blend2d, {{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 0.5f, 0.5f),
                testing::AnyOf(are({0.5f, 0, 0.5f, 0}), are({0, 0.5f, 0, 0.5f})));
}

TEST(BlendSpace, SplitsAKiteAlongItsShortDiagonal) {
    EXPECT_THAT(weights_at(NodeKind::blend2d, {{0, -5}, {0, 5}, {-1, 0}, {1, 0}}, 0, 0), are({0, 0, 0.5f, 0.5f}));
    EXPECT_THAT(weights_at(NodeKind::blend2d, {{-5, 0}, {5, 0}, {0, -1}, {0, 1}}, 0, 0), are({0, 0, 0.5f, 0.5f}));
}

TEST(BlendSpace, SmoothingCoversNineTenthsInItsTime) {
    NodeSpec line = space(NodeKind::blend1d, {clip("a", {0, 0}), clip("b", {1, 0})});
    line.as<BlendNodeSpec>()->x.smoothing = 0.5f;
    // 1 - 5 / e^4.
    EXPECT_NEAR(Playing(plane_toy().with(line)).set("x", 1).step(0.5).x(), 9.0842f, 1e-3f);
    EXPECT_EQ(Playing(plane_toy().with(line)).set("x", 1).step(0.1, 50).x(), 10.0f);
}

TEST(Mask, FeathersInAndLeavesOtherJointsAlone) {
    Toy toy(6);
    toy.add_turned("zero", no_rotation);
    toy.add_turned("forty", -turn(40, forward_axis));
    toy.description.graph.masks = {{"arm", {{"j1", 1.0f, 1}, {"j4", 0.0f}}}};
    NodeSpec overlay = node(NodeKind::overlay, {clip("zero"), clip("forty")});
    overlay.as<OverlayNodeSpec>()->mask = "arm";
    const Playing full(toy.with(overlay));
    const Weights degrees{full.degrees(0), full.degrees(1), full.degrees(2),
                          full.degrees(3), full.degrees(4), full.degrees(5)};
    EXPECT_THAT(degrees, Pointwise(FloatNear(0.01f), Weights{0, 20, 40, 40, 0, 0}));
    overlay.as<OverlayNodeSpec>()->amount.value = 0.75f;
    EXPECT_NEAR(Playing(toy.with(overlay)).degrees(2), 30.0f, 0.1f);
    EXPECT_NEAR(explain_joint(Playing(toy.with(overlay)).instance, 1).back().weight, 0.375f, 1e-6f);
}

TEST(Additive, TurnsInTheJointsOwnFrame) {
    Toy toy;
    toy.add_turned("base", turn(90, forward_axis));
    const glm::quat reference = turn(90, left_axis);
    toy.add_turned("delta", glm::inverse(reference) * (reference * turn(90, up_axis))).additive_reference = "reference";
    const Playing playing(toy.with(node(NodeKind::additive, {clip("base"), clip("delta")})));
    EXPECT_TRUE(near(transform_vector(playing.joint(), left_axis), {0, 0, -1}, 1e-3f));

    EXPECT_THAT(mistake_in(toy, node(NodeKind::additive, {clip("base"), clip("base")})),
                HasSubstr("\"base\" is an absolute pose"));
    EXPECT_THAT(mistake_in(toy, clip("delta")), HasSubstr("\"delta\" is a difference clip"));
}

TEST(Layers, RunTheirOwnMachinesAndLetTheBaseThrough) {
    Toy toy = plane_toy();
    toy.add_walk_and_run();
    toy.add_still("nudge", 1).additive_reference = "a";
    toy.add_parameter("go", ParameterKind::flag);
    const NodeSpec gesture = machine({named("none", {.settings = EmptyNodeSpec{}}), clip("c")}, {when_go("none", "c")});
    toy.description.graph.layers = {
        {.name = "gesture", .root = gesture},
        {.name = "noise", .mode = LayerMode::additive, .weight = {.value = 0.5f}, .root = clip("nudge")}};
    Playing playing(toy.with(clip("walk")));
    EXPECT_NEAR(playing.x(), 0.5f, 1e-5f);

    // Halfway from the walk's 0.5 to 20; and the walk has had three quarters of the root on average.
    EXPECT_NEAR(playing.set("go", 1).step(0.5).x(), 10.25f + 0.5f, 1e-4f);
    EXPECT_NEAR(playing.instance.placement().position.z, 0.375f, 1e-4f);
    EXPECT_FLOAT_EQ(playing.clip("walk").weight, 1.0f);
    EXPECT_FLOAT_EQ(playing.step(1.0).clip("walk").weight, 1.0f);
}

TEST(MissingClip, LeavesTheBlendToTheOthersOrHoldsThePose) {
    Toy toy = plane_toy();
    toy.description.model = std::make_shared<Model>(Model{.skin = {{0, {}}}});
    Playing playing(toy.with(node(NodeKind::average, {clip("b"), clip("d")})));
    toy.description.clips[3].samples->resident = nullptr;
    EXPECT_NEAR(playing.step(0.1).x(), 10.0f, 1e-3f);
    toy.description.clips[1].samples->resident = nullptr;
    EXPECT_NEAR(playing.step(0.1).instance.palette()[0].translation().x, 10.0f, 1e-3f);
}

TEST(Mistakes, AreNamed) {
    const Toy toy = plane_toy();
    EXPECT_THAT(mistake_in(toy, space(NodeKind::blend2d, {clip("a", {1, 2}), clip("b"), clip("c", {1, 2})})),
                HasSubstr("\"a\" and \"c\" are at the same point"));
    EXPECT_THAT(mistake_in(toy, clip("B")), HasSubstr("unknown clip \"B\"; did you mean \"b\"?"));
    EXPECT_THAT(mistake_in(toy, node(NodeKind::triangle, {clip("a")})), HasSubstr("takes three"));
    EXPECT_THAT(mistake_in(toy, space(NodeKind::bilinear,
                                      {clip("a"), clip("b", {1, 0}), clip("c", {0, 1}), clip("d", {2, 2})})),
                HasSubstr("corners of a rectangle"));
    EXPECT_THAT(mistake_in(toy, machine({clip("a"), clip("a")}, {})), HasSubstr("more than one state is named \"a\""));
    EXPECT_THAT(mistake_in(toy, {.settings = ClipNodeSpec{.clip = "a", .phase = NAN}}), HasSubstr("phase is"));
}

TEST(Mistakes, IncludeTheLimits) {
    Toy toy = plane_toy();
    NodeSpec deep = clip("a");
    for (int depth = 1; depth < 32; ++depth) deep = node(NodeKind::average, {deep});
    EXPECT_EQ(mistake_in(toy, deep), "no mistake");
    EXPECT_THAT(mistake_in(toy, node(NodeKind::average, {deep})), HasSubstr("32 levels"));
    EXPECT_EQ(Playing(toy.with(node(NodeKind::average, std::vector(4095, clip("a"))))).x(), 0.0f);
    EXPECT_THAT(mistake_in(toy, node(NodeKind::average, std::vector(4096, clip("a")))), HasSubstr("4096 nodes"));
    toy.description.graph.layers.resize(16, {.root = clip("a")});
    EXPECT_THAT(mistake_in(toy, clip("a")), HasSubstr("16 layers"));
}

}  // namespace
}  // namespace sinew::test
