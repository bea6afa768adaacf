#include <gmock/gmock.h>

#include "graph/stride_map.h"
#include "tests/runtime/toy.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;
using Names = std::vector<std::string>;

Toy gait_toy() {
    Toy toy;
    toy.add_walk_and_run();
    toy.add_parameter("x");
    toy.add_parameter("y");
    return toy;
}

const NodeSpec walk_to_run = space(NodeKind::blend1d, {clip("walk", {0, 0}), clip("run", {1, 0})});

TEST(StrideMap, AlignsClipsThatStartOnOppositeFeet) {
    const StrideMap run(std::array{0.5f, 0.1f}, 0.8f);
    EXPECT_NEAR(run.time_at(0.5).in_clip, 0.1f, 1e-6f);
    EXPECT_NEAR(run.time_at(-0.25).in_clip, 0.3f, 1e-6f);
    EXPECT_NEAR(run.time_at(3.0).running, 2.9, 1e-6);
    EXPECT_NEAR(run.phase_at(0.3f), 0.75f, 1e-6f);
}

TEST(StrideMap, SpreadsSeveralStridesOverAsManyPhases) {
    const StrideMap walk(std::array{0.0f, 0.4f, 1.0f, 1.6f}, 2.0f);
    EXPECT_FLOAT_EQ(walk.period(), 1.0f);
    EXPECT_NEAR(walk.time_at(1.25).in_clip, 1.3f, 1e-6f);
    EXPECT_NEAR(walk.time_at(2.25).in_clip, 0.2f, 1e-6f);
}

TEST(StrideMap, RefusesUnpairedOrUnorderedSteps) {
    EXPECT_THROW(StrideMap(std::array{0.0f}, 1.0f), Error);
    EXPECT_THROW(StrideMap(std::array{0.0f, 0.6f, 0.3f, 0.8f}, 1.0f), Error);
    EXPECT_THROW(StrideMap(std::array{0.0f, 1.0f}, 1.0f), Error);
}

TEST(Sync, BlendedGaitsShareOnePhaseAndPeriod) {
    Playing playing(gait_toy().with(walk_to_run));
    playing.set("x", 0.5f).step(0.0);
    EXPECT_NEAR(inspect_gait(playing.instance).period, 0.9f, 1e-6f);
    EXPECT_NEAR(playing.clip("walk").time, 0.0f, 1e-6f);
    EXPECT_NEAR(playing.clip("run").time, 0.4f, 1e-6f);

    playing.step(0.225);
    EXPECT_NEAR(playing.clip("walk").time, 0.25f, 1e-6f);
    EXPECT_NEAR(playing.clip("run").time, 0.6f, 1e-6f);

    // The run keeps its place while it has no weight.
    playing.set("x", 0.0f).step(0.5).set("x", 0.5f).step(0.0);
    EXPECT_NEAR(playing.clip("run").time, 0.2f, 1e-6f);
}

TEST(Sync, SwitchesLineClipsUpByTheirStartsOrNotAtAll) {
    Toy toy = gait_toy();
    toy.description.graph.sync_groups = {{.match_steps = false}};
    EXPECT_NEAR(Playing(toy.with(walk_to_run)).set("x", 0.5f).step(0.225).clip("run").time, 0.2f, 1e-6f);
    toy.description.graph.sync_groups = {{.blend_period = false}};
    EXPECT_NEAR(Playing(toy.with(walk_to_run)).set("x", 0.5f).step(0.225).clip("run").time, 0.225f, 1e-6f);
}

TEST(Sync, SolvesTheWeightFromTheSpeedAsked) {
    const Character character = gait_toy().with(space(NodeKind::blend1d, {clip("run"), clip("walk")}, true));
    // Half of each covers 2.1 m in 0.9 s.
    EXPECT_NEAR(Playing(character).set("x", 2.1f / 0.9f).step(0.0).clip("run").weight, 0.5f, 1e-5f);
    for (const float speed : {0.4f, 1.0f, 2.5f, 4.0f, 6.0f}) {
        EXPECT_NEAR(Playing(character).set("x", speed).step(0.1, 30).instance.placement().position.z, 3 * speed, 1e-3f);
    }
}

TEST(Sync, ABlendOfDirectionsTravelsAsAsked) {
    Toy toy = gait_toy();
    toy.add_gait("left", 0.5f, {0.0f, 0.25f}, {0.5f, 0, 0});
    toy.add_gait("right", 0.7f, {0.0f, 0.35f}, {-0.7f, 0, 0});
    NodeSpec back = clip("walk");
    back.as<ClipNodeSpec>()->rate.value = -1.0f;
    const Character character =
        toy.with(space(NodeKind::blend2d, {clip("walk"), clip("left"), clip("right"), back}, true));
    for (const glm::vec2 asked : {glm::vec2(0.3f, 0.4f), {0.6f, 0.8f}, {-2.0f, 0.0f}, {0.5f, -1.0f}}) {
        Playing playing(character);
        playing.set("x", asked.x).set("y", asked.y).step(0.1, 10);
        EXPECT_TRUE(near(playing.instance.placement().position, {asked.x, 0, asked.y}, 1e-3f));
    }
}

TEST(Sync, ADayOfPlayLeavesNoDrift) {
    Instance instance(gait_toy().with(walk_to_run));
    for (int frame = 0; frame < 24 * 3600 * 60 + 15; ++frame) instance.update(1.0 / 60.0);
    EXPECT_NEAR(inspect_gait(instance).phase, 0.25f, 1e-4f);
}

TEST(ClipTime, FollowsRatePhaseAndLoopCount) {
    Toy toy;
    toy.add_ramp("ramp", 2.0f, true);
    const auto time_after = [&](double seconds, float rate, float phase, std::optional<int> loops) {
        return Playing(toy.with(
                           {.settings =
                                ClipNodeSpec{.clip = "ramp", .rate = {.value = rate}, .loops = loops, .phase = phase}}))
            .step(seconds)
            .x();
    };
    EXPECT_NEAR(time_after(0.5, 2.0f, 0.25f, {}), 1.5f, 1e-5f);
    EXPECT_NEAR(time_after(0.5, -1.0f, 0.0f, {}), 1.5f, 1e-5f);
    EXPECT_NEAR(time_after(3.5, 1.0f, 0.0f, 2), 1.5f, 1e-5f);
    EXPECT_NEAR(time_after(9.0, 1.0f, 0.0f, 2), 2.0f, 1e-5f);
    EXPECT_NEAR(time_after(0.5, -1.0f, 0.0f, 1), 1.5f, 1e-5f);
    EXPECT_NEAR(time_after(9.0, -1.0f, 0.0f, 1), 0.0f, 1e-5f);
}

TEST(ClipTime, AParameterCanBeTheTimeAxis) {
    Toy toy;
    toy.add_ramp("aim", 1.0f, false);
    toy.add_parameter("angle");
    Playing playing(
        toy.with({.settings = ClipNodeSpec{.clip = "aim", .time = InputSpec{"angle"}, .time_range = {-60, 60}}}));
    EXPECT_NEAR(playing.set("angle", 30).step(5.0).x(), 0.75f, 1e-5f);
    EXPECT_NEAR(playing.set("angle", -90).step(5.0).x(), 0.0f, 1e-5f);
    EXPECT_NEAR(playing.set("angle", 0).step(0.0).instance.channels()[0], 0.5f, 1e-5f);
}

TEST(ClipTime, TheGlobalClockKeepsALatecomerInStep) {
    Toy toy;
    toy.add_ramp("scene", 4.0f, false);
    const Character character =
        toy.with({.settings = ClipNodeSpec{.clip = "scene", .clock = ClockKind::global, .start = {.value = 2.0f}}});
    Playing early(character);
    EXPECT_EQ(early.step(1.0).x(), 0.0f);
    EXPECT_NEAR(early.step(2.5).x(), 1.5f, 1e-5f);
    Playing late(character);
    late.instance.set_global_time(3.0);
    EXPECT_NEAR(late.step(0.5).x(), 1.5f, 1e-5f);
}

TEST(Events, FireOnceInOrderHoweverTimeIsSplit) {
    Toy toy;
    toy.add_still("loop", 0).events = {{"a", 0.0f}, {"b", 0.5f}};
    const Names expected{"a", "b", "a", "b", "a", "b"};
    EXPECT_EQ(Playing(toy.with(clip("loop"))).step(2.9).events, expected);
    EXPECT_EQ(Playing(toy.with(clip("loop"))).step(0.01, 290).events, expected);
    EXPECT_EQ(Playing(toy.with(clip("loop"))).step(-2.9).events, expected);
    EXPECT_EQ(
        Playing(toy.with({.settings = ClipNodeSpec{.clip = "loop", .rate = {.value = -1}}})).step(0.01, 290).events,
        expected);
    EXPECT_NEAR(Playing(toy.with(clip("loop"))).step(2.9).instance.events()[3].offset, 1.5f, 1e-6f);
}

TEST(Events, AOneShotFiresItsLastInstantOnce) {
    Toy toy;
    toy.add_still("shot", 0, 1.0f, false).events = {{"start", 0.0f}, {"end", 1.0f}};
    EXPECT_THAT(Playing(toy.with(clip("shot"))).step(0.25, 40).events, ElementsAre("start", "end"));
    EXPECT_THAT(
        Playing(toy.with({.settings = ClipNodeSpec{.clip = "shot", .rate = {.value = -1}}})).step(0.3, 40).events,
        ElementsAre("end", "start"));
    EXPECT_THAT(Playing(toy.with({.settings = ClipNodeSpec{.clip = "shot", .loops = 2}})).step(7.0, 2).events,
                ElementsAre("start", "end", "start", "end"));
}

TEST(Events, ABlendFiresEachStepAndEachSharedEventOnce) {
    Toy toy = gait_toy();
    toy.description.clips[0].events = {{"dust", 0.1f}};
    toy.description.clips[1].events = {{"dust", 0.7f}};
    const std::vector<std::function<float(int)>> weights{
        [](int) { return 0.0f; }, [](int) { return 0.5f; }, [](int) { return 1.0f; },
        [](int frame) { return 0.5f + 0.5f * std::sin(0.37f * frame); }};
    for (const auto& weight : weights) {
        Playing playing(toy.with(walk_to_run));
        float last_phase = 0.0f;
        for (int frame = 0, cycles = 0; cycles < 9 || last_phase < 0.9f; ++frame) {
            const float phase = inspect_gait(playing.set("x", weight(frame)).step(1.0 / 60).instance).phase;
            cycles += phase < last_phase ? 1 : 0;
            last_phase = phase;
        }
        Names expected;
        for (int cycle = 0; cycle < 10; ++cycle)
            expected.insert(expected.end(), {"foot_down_left", "dust", "foot_down_right"});
        EXPECT_EQ(playing.events, expected);
    }
}

TEST(RootMotion, CrossesAnyNumberOfWrapsEitherWay) {
    Toy toy;
    toy.add_still("line", 0).root_track = {{}, {{0, 0, 2}}};
    toy.add_still("keyed", 0).root_track = {{}, {{0, 0, 1}}, {{0, 0, 2}}};
    for (const char* name : {"line", "keyed"}) {
        for (const auto& [seconds, metres] : {std::pair(0.2, 0.4f), {2.3, 4.6f}, {-2.3, -4.6f}}) {
            Playing playing(toy.with(clip(name)));
            EXPECT_TRUE(near(playing.step(0.9).step(seconds).instance.root_motion().position, {0, 0, metres}));
        }
    }
}

TEST(RootMotion, AOneShotTurnKeepsItsLastSlice) {
    Toy toy;
    toy.add_still("turn", 0, 1.0f, false).root_track = {{}, {{1, 0, 1}, pi / 2}};
    Playing playing(toy.with(clip("turn")));
    playing.step(0.07, 30);
    EXPECT_NEAR(playing.instance.placement().heading, pi / 2, 1e-5f);
    EXPECT_TRUE(near(playing.instance.placement().position, {1, 0, 1}));
}

TEST(RootMotion, FourQuarterTurnsCloseASquare) {
    Toy toy;
    toy.add_still("corner", 0).root_track = {{}, {{0, 0, 1}}, {{0, 0, 1}, pi / 2}};
    EXPECT_TRUE(near(Playing(toy.with(clip("corner"))).step(2.0).instance.placement().position, {1, 0, 1}));
    EXPECT_TRUE(near(Playing(toy.with(clip("corner"))).step(0.1, 40).instance.placement().position, {0, 0, 0}));
}

TEST(RootMotion, BlendsInTheCharactersFrame) {
    Toy toy;
    toy.add_still("straight", 0, 2.0f, false).root_track = {{}, {{0, 0, 2}}};
    toy.add_still("turned", 0, 2.0f, false).root_track = {{}, {{0, 0, 0}, pi / 2}, {{1, 0, 0}, pi / 2}};
    Playing playing(toy.with(node(NodeKind::average, {clip("straight"), clip("turned")})));
    EXPECT_TRUE(near(playing.step(1.0).step(0.5).instance.root_motion().position, {0, 0, 0.5f}));
}

TEST(Locators, AreGivenInTheMovingCharactersSpace) {
    Toy toy;
    Clip& approach = toy.add_still("approach", 0, 1.0f, false);
    approach.root_track = {{}, {{0, 0, 2}}};
    approach.locators = {{"camera", {0.0f, 1.0f}, {{{0, 1, 3}}, {{0, 2, 3}}}}};
    const Character character = toy.with(clip("approach"));
    const auto camera = Playing(character).step(0.5).instance.locator(character.find_locator("camera").value());
    EXPECT_TRUE(near(camera.value().translation, {0, 1.5f, 2}));
}

}  // namespace
}  // namespace sinew::test
