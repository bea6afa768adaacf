#include <gmock/gmock.h>

#include "tests/runtime/toy.h"

namespace sinew::test {
namespace {

constexpr double frame = 1.0 / 60.0;

Toy machine_toy() {
    Toy toy;
    toy.add_still("a", 0);
    toy.add_still("b", 10);
    toy.add_still("c", 20);
    toy.add_ramp("ramp", 4.0f, true);
    toy.add_ramp("shot", 1.0f, false, 50.0f);
    toy.add_walk_and_run();
    toy.add_parameter("go", ParameterKind::flag);
    toy.add_parameter("fire", ParameterKind::trigger);
    toy.add_parameter("x");
    return toy;
}

Character there_and_back(const std::string& from, const std::string& to, TransitionKind kind,
                         Curve curve = Curve::linear) {
    return machine_toy().with(
        machine({clip(from), clip(to)}, {when_go(from, to, true, kind, curve), when_go(to, from, false, kind, curve)}));
}

TransitionSpec on_fire(const std::string& from, const std::string& to) {
    return {from, to, {{"fire"}}, TransitionKind::cut};
}

TEST(Transition, FollowsItsCurve) {
    const auto quarter_way = [](Curve curve) {
        return Playing(there_and_back("a", "b", TransitionKind::smooth, curve)).set("go", 1).step(0.25).x();
    };
    EXPECT_NEAR(quarter_way(Curve::linear), 2.5f, 1e-4f);
    EXPECT_NEAR(quarter_way(Curve::ease_in), 0.625f, 1e-4f);
    EXPECT_NEAR(quarter_way(Curve::ease_out), 4.375f, 1e-4f);
    EXPECT_NEAR(quarter_way(Curve::ease_in_out), 1.5625f, 1e-4f);
}

TEST(Transition, KindsTreatTheOldClipDifferently) {
    const auto halfway = [](TransitionKind kind) {
        return Playing(there_and_back("ramp", "b", kind)).step(0.1, 10).set("go", 1).step(0.5).x();
    };
    EXPECT_NEAR(halfway(TransitionKind::cut), 10.0f, 1e-4f);
    EXPECT_NEAR(halfway(TransitionKind::smooth), (1.5f + 10.0f) / 2, 1e-4f);
    EXPECT_NEAR(halfway(TransitionKind::frozen), (1.0f + 10.0f) / 2, 1e-4f);
}

TEST(Transition, InertializationKeepsPositionAndVelocityAndPlaysOnlyTheTarget) {
    Playing playing(there_and_back("ramp", "b", TransitionKind::inertial, Curve::ease_in_out));
    playing.step(0.001, 1000).set("go", 1);
    EXPECT_NEAR(playing.step(0.001).x(), 1.001f, 1e-4f);
    EXPECT_NEAR(playing.step(0.001).x(), 1.002f + 9.0f * 3.0f * 0.002f * 0.002f, 1e-4f);
    EXPECT_EQ(playing.clip("b").weight, 1.0f);
    // Halfway, half of the offset of -9 is left, and the velocity of 1 has added an eighth.
    EXPECT_NEAR(playing.step(0.498).x(), 10.0f - 4.5f + 0.125f, 2e-3f);
    EXPECT_EQ(playing.step(0.6).x(), 10.0f);
}

TEST(Transition, AnyKindCanBeInterruptedWithoutAPop) {
    for (const TransitionKind kind : {TransitionKind::smooth, TransitionKind::frozen, TransitionKind::inertial}) {
        Playing playing(there_and_back("a", "b", kind));
        const float reached = 4.0f;
        EXPECT_NEAR(playing.set("go", 1).step(frame, 24).x(), reached, 1e-4f);
        EXPECT_NEAR(playing.set("go", 0).step(frame).x(), reached, 0.2f);

        const std::size_t size = playing.instance.size_in_bytes();
        for (int count = 0; count < 600; ++count) {
            const float before = playing.x();
            playing.set("go", static_cast<float>(count / 3 % 2)).step(frame);
            ASSERT_GE(playing.x(), 0.0f);
            ASSERT_LE(playing.x(), 10.0f);
            if (kind != TransitionKind::inertial) {
                ASSERT_NEAR(playing.x(), before, 0.3f);
            }
        }
        EXPECT_EQ(playing.instance.size_in_bytes(), size);
    }
}

TEST(Transition, AOneShotRestartsWithoutAPop) {
    TransitionSpec again = on_fire("shot", "shot");
    again.kind = TransitionKind::smooth;
    Playing playing(machine_toy().with(machine({clip("shot")}, {again})));
    EXPECT_NEAR(playing.step(0.9).set("fire", 1).step(0.001).x(), 50.9f, 1e-3f);
    EXPECT_NEAR(playing.step(0.299).x(), 50.3f, 1e-4f);
}

TEST(Transition, AStateThatFadesOutKeepsItsInputs) {
    const NodeSpec line = named("line", space(NodeKind::blend1d, {clip("b", {0, 0}), clip("c", {1, 0})}));
    Playing playing(machine_toy().with(machine({line, clip("a")}, {when_go("line", "a")})));
    EXPECT_NEAR(playing.set("x", 1).step(0.1).set("x", 0).set("go", 1).step(0.5).x(), 10.0f, 1e-4f);
}

TEST(Machine, PriorityBeatsANamedSourceWhichBeatsAWildcard) {
    std::vector transitions{on_fire("*", "b"), on_fire("a", "c")};
    const auto state_after_firing = [&] {
        Playing playing(machine_toy().with(machine({clip("a"), clip("b"), clip("c")}, transitions)));
        return std::string(playing.set("fire", 1).step(frame, 3).instance.state());
    };
    EXPECT_EQ(state_after_firing(), "c");
    transitions[0].priority = 1;
    EXPECT_EQ(state_after_firing(), "b");
}

TEST(Machine, ComparesParameters) {
    const auto goes = [](Comparison comparison, float value) {
        Playing playing(
            machine_toy().with(machine({clip("a"), clip("b")}, {{"a", "b", {{"go"}, {"x", comparison, 2.0f}}}})));
        return playing.set("x", value).set("go", 1).step(frame).instance.state() == "b";
    };
    EXPECT_TRUE(goes(Comparison::greater, 3) && !goes(Comparison::greater, 2));
    EXPECT_TRUE(goes(Comparison::at_least, 2) && !goes(Comparison::at_least, 1));
    EXPECT_TRUE(goes(Comparison::less, 1) && !goes(Comparison::less, 2));
    EXPECT_TRUE(goes(Comparison::at_most, 2) && !goes(Comparison::at_most, 3));
    EXPECT_TRUE(goes(Comparison::equal, 2) && !goes(Comparison::not_equal, 2));
}

TEST(Machine, AnUnwantedTriggerLapses) {
    Playing playing(machine_toy().with(
        machine({clip("a"), clip("b"), clip("c")}, {when_go("a", "b", true, TransitionKind::cut), on_fire("b", "c")})));
    EXPECT_EQ(playing.set("fire", 1).step(frame).set("go", 1).step(frame).instance.state(), "b");
}

TEST(Machine, AnExitTimeIsMetInsideAFrame) {
    const TransitionSpec at_end{.from = "shot", .to = "ramp", .kind = TransitionKind::cut, .exit_time = 1.0f};
    const Character character = machine_toy().with(machine({clip("shot"), clip("ramp")}, {at_end}));
    EXPECT_NEAR(Playing(character).step(1.4).x(), 0.4f, 1e-5f);
    EXPECT_NEAR(Playing(character).step(0.07, 20).x(), 0.4f, 1e-5f);
}

TEST(Machine, ATriggerWaitsForALoopsNextExitTime) {
    TransitionSpec at_core_pose = on_fire("ramp", "shot");
    at_core_pose.exit_time = 0.5f;
    Playing playing(machine_toy().with(machine({clip("ramp"), clip("shot")}, {at_core_pose})));
    playing.step(0.5, 6).set("fire", 1).step(0.5, 5);
    const MachineView view = inspect_machine(playing.instance, playing.root_spec());
    EXPECT_EQ(view.current, 0);
    EXPECT_TRUE(view.transitions[0].conditions[0] && view.transitions[0].waits_for_exit);
    EXPECT_NEAR(playing.step(0.75).x(), 50.25f, 1e-4f);
}

TEST(Machine, ATransitionalStatePlaysOnceOnTheWayAndCanBeLeft) {
    TransitionSpec by_shot = when_go("a", "b", true, TransitionKind::cut);
    by_shot.via = "shot";
    const Character character = machine_toy().with(
        machine({clip("a"), clip("b"), clip("shot")}, {by_shot, when_go("b", "a", false, TransitionKind::cut)}));
    EXPECT_NEAR(Playing(character).set("go", 1).step(0.9).x(), 50.9f, 1e-4f);
    EXPECT_EQ(Playing(character).set("go", 1).step(1.1).instance.state(), "b");
    EXPECT_EQ(Playing(character).set("go", 1).step(0.5).set("go", 0).step(frame).instance.state(), "a");
}

TEST(Machine, NestsAndFadesWithoutShowingTheRestPose) {
    const NodeSpec inner = named("inner", machine({clip("b"), clip("c")}, {when_go("b", "c")}));
    Playing playing(machine_toy().with(machine({clip("a"), inner}, {when_go("a", "inner")})));
    EXPECT_NEAR(playing.set("go", 1).step(0.5).x(), 7.5f, 1e-4f);
}

TEST(Machine, GivesTheSameResultAtAnyFrameRate) {
    const auto played_at = [](int fps) {
        Playing playing(there_and_back("walk", "run", TransitionKind::smooth, Curve::ease_in_out));
        playing.set("go", 1).step(1.0 / fps, fps * 3 / 5).set("go", 0).step(1.0 / fps, 2 * fps);
        return glm::vec3(playing.instance.placement().position.z, inspect_gait(playing.instance).phase,
                         static_cast<float>(playing.events.size()));
    };
    for (const int fps : {5, 30, 60}) EXPECT_TRUE(near(played_at(fps), played_at(1000), 1e-3f));
}

TEST(Instance, ACopyGoesOnExactlyAsTheOriginal) {
    Playing original(there_and_back("walk", "run", TransitionKind::inertial));
    original.step(frame, 9).set("go", 1).step(frame, 9);
    Playing copy(original.instance.character());
    copy.instance = original.instance;
    EXPECT_EQ(copy.step(frame, 20).x(), original.step(frame, 20).x());
    EXPECT_EQ(copy.instance.placement().position, original.instance.placement().position);
}

TEST(Instance, KeepsItsStateThroughAnEditOfTheGraph) {
    Playing playing(there_and_back("ramp", "b", TransitionKind::smooth));
    playing.step(1.0).set("go", 1).step(0.5);
    playing.instance.rebind(there_and_back("ramp", "b", TransitionKind::smooth, Curve::ease_in));
    EXPECT_NEAR(playing.step(0.0).x(), 5.75f, 1e-4f);

    const Character with_more_states = machine_toy().with(machine({clip("c"), clip("ramp"), clip("b")}, {}));
    playing.instance.rebind(with_more_states);
    playing.workspace.fit(with_more_states);
    EXPECT_EQ(playing.step(0.0).instance.state(), "b");
    EXPECT_EQ(playing.instance.get(with_more_states.parameter("go")), 1.0f);
}

TEST(Machine, AnExitTimeWaitsForAllOfANestedMachine) {
    Toy toy = machine_toy();
    toy.add_ramp("second", 2.0f, false, 70.0f);
    const auto at_end = [](const char* from, const char* to) {
        return TransitionSpec{.from = from, .to = to, .kind = TransitionKind::cut, .exit_time = 1.0f};
    };
    const NodeSpec routine = named("routine", machine({clip("shot"), clip("second")}, {at_end("shot", "second")}));
    Playing playing(toy.with(machine({clip("a"), routine}, {on_fire("a", "routine"), at_end("routine", "a")})));
    EXPECT_NEAR(playing.set("fire", 1).step(0.01, 200).x(), 71.0f, 0.02f);
    EXPECT_EQ(playing.step(0.01, 97).instance.state(), "routine");
    EXPECT_EQ(playing.step(0.01, 6).instance.state(), "a");
}

TEST(Machine, AnInterruptedOneShotFiresNoMoreEvents) {
    Toy toy = machine_toy();
    toy.add_ramp("attack", 1.0f, false).events = {{"damage", 0.5f}};
    const Character character = toy.with(machine({clip("attack"), clip("a")}, {when_go("attack", "a")}));
    EXPECT_THAT(Playing(character).step(0.1, 9).events, testing::ElementsAre("damage"));
    EXPECT_THAT(Playing(character).step(0.1, 4).set("go", 1).step(0.1, 5).events, testing::IsEmpty());
}

TEST(Travel, DoesNotVeerFarFromTheOrigin) {
    Instance instance(machine_toy().with(clip("walk")));
    const glm::vec3 start(10'000.0f, 0.0f, 10'000.0f);
    instance.set_placement({start, 0.3f});
    for (int step = 0; step < 2400; ++step) instance.update(1.0 / 240.0);
    EXPECT_TRUE(near(instance.placement().position - start, {10 * std::sin(0.3f), 0, 10 * std::cos(0.3f)}, 2e-3f));
}

}  // namespace
}  // namespace sinew::test
