// The default character under a `Controller`, with its starts, stops and pivots and with its loops alone.
#include <functional>
#include <set>

#include <gmock/gmock.h>

#include "sinew/controller.h"
#include "sinew/maths.h"
#include "sinew/modifier.h"
#include "sinew/project.h"
#include "tests/support/allocations.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::Contains;
using testing::StartsWith;

const Project& whole_mannequin() {
    static const Project project = open_project({});
    return project;
}

/// With an idle, a walk, a run, and only these other roles.
Character with_loops_and(const std::vector<RoleSpec>& others = {}) {
    CharacterFile file = whole_mannequin().authored;
    for (const Role& role : whole_mannequin().character.description().roles) {
        if (role.name != "idle" && role.name != "walk" && role.name != "run") file.set_role(role.name, "");
    }
    for (const RoleSpec& role : others) file.set_role(role.name, role.clip);
    return rebuild(whole_mannequin(), file).character;
}

const Character& loops_only() {
    static const Character character = with_loops_and();
    return character;
}

class Runner {
public:
    explicit Runner(const Character& character, float frames_a_second = 60.0f)
        : instance(character),
          workspace(character),
          speeds(character.description().gait_speeds()),
          step(1.0f / frames_a_second) {}

    void hold(float seconds, const std::function<void()>& steer, const std::function<void()>& watch = {}) {
        for (long frame = 0; frame < std::lround(seconds / step); ++frame) {
            steer();
            instance.update(step);
            instance.evaluate(workspace);
            std::array<PlayingClip, 16> room;
            for (const PlayingClip& clip : instance.playing_clips(room)) {
                if (clip.weight > 0.9f) played.emplace(instance.character().name(clip.clip));
            }
            if (watch) watch();
        }
    }
    void go(const glm::vec3& velocity, float seconds, const std::function<void()>& watch = {}) {
        hold(
            seconds, [&] { controller.go(instance, velocity, step); }, watch);
    }
    void go_facing(float heading, const glm::vec3& velocity, float seconds, const std::function<void()>& watch = {}) {
        hold(
            seconds, [&] { controller.go(instance, velocity, heading, step); }, watch);
    }

    [[nodiscard]] const BodyMap& body() const { return instance.character().description().body; }
    [[nodiscard]] glm::vec3 in_model(int joint) const {
        return workspace.model_from_joint(JointId{joint}).translation();
    }
    [[nodiscard]] glm::vec3 in_world(int joint) const {
        return transform_point(to_affine(instance.placement()), in_model(joint));
    }
    [[nodiscard]] glm::vec3 velocity() const {
        return turn_by(instance.placement().heading) * instance.root_motion().position / step;
    }

    /// From the feet to the head, over its height.
    [[nodiscard]] glm::vec3 tilt() const {
        const glm::vec3 line =
            in_model(body().head) - 0.5f * (in_model(body().legs[0].ankle) + in_model(body().legs[1].ankle));
        return line / line.y;
    }
    /// Degrees that a joint has turned to the left of the character's facing.
    [[nodiscard]] float yaw_of(int joint) const {
        const Skeleton& skeleton = instance.character().description().skeleton;
        const Affine change =
            workspace.model_from_joint(JointId{joint}) * inverse(to_model_space(skeleton, skeleton.rest)[joint]);
        return glm::degrees(heading_of(transform_vector(change, forward_axis)));
    }

    Instance instance;
    Workspace workspace;
    Controller controller;
    GaitSpeeds speeds;
    float step;
    std::set<std::string> played;
};

/// Watches a runner's toes: how fast the slower one moves while either is down, and how often one lifts.
class FootWatch {
public:
    explicit FootWatch(const Runner& runner) : runner_(runner), last_{toe(0), toe(1)} {}

    void operator()() {
        float slowest = std::numeric_limits<float>::max();
        bool is_down = false;
        for (int leg = 0; leg < 2; ++leg) {
            const glm::vec3 now = toe(leg);
            slowest = std::min(slowest, std::hypot(now.x - last_[leg].x, now.z - last_[leg].z) / runner_.step);
            is_down = is_down || std::max(now.y, last_[leg].y) < rest_height() + 0.005f;
            lifts += now.y > rest_height() + 0.015f && last_[leg].y <= rest_height() + 0.015f;
            last_[leg] = now;
        }
        if (is_down) skating_ += glm::vec2(slowest, 1.0f);
    }
    [[nodiscard]] float skate() const { return skating_.x / skating_.y; }

    int lifts = 0;

private:
    [[nodiscard]] glm::vec3 toe(int leg) const { return runner_.in_world(runner_.body().legs[leg].toes[0]); }
    [[nodiscard]] float rest_height() const {
        const Skeleton& skeleton = runner_.instance.character().description().skeleton;
        return to_model_space(skeleton, skeleton.rest)[runner_.body().legs[0].toes[0]].translation().y;
    }

    const Runner& runner_;
    std::array<glm::vec3, 2> last_;
    glm::vec2 skating_{0.0f};
};

TEST(Lean, BalancesARunningTurnAndTheHeadLeadsIt) {
    for (const float rate : {-1.0f, 1.0f}) {
        for (const bool leans : {true, false}) {
            Runner runner(loops_only());
            ASSERT_TRUE(set_modifier_enabled(runner.instance, "lean", leans));
            const auto circle = [&] { runner.controller.drive(runner.instance, runner.speeds.run, rate, runner.step); };
            runner.hold(2.0f, circle);
            glm::vec2 mean(0.0f);
            runner.hold(1.4f, circle,
                        [&] { mean += glm::vec2(runner.tilt().x, runner.yaw_of(runner.body().head)) / 84.0f; });
            EXPECT_NEAR(mean.x / (rate * runner.speeds.run / 9.81f), leans ? 1.0f : 0.0f, 0.25f);
            EXPECT_EQ(rate * mean.y > 5.0f, leans);
        }
    }
}

TEST(Warping, HalfWayThroughAStartThePlantedFootIsUnderTheHips) {
    for (const bool runs : {false, true}) {
        Runner runner(loops_only());
        ASSERT_TRUE(set_modifier_enabled(runner.instance, "feet", false));
        runner.go({}, 0.5f);
        runner.go((runs ? runner.speeds.run : runner.speeds.walk) * forward_axis, 0.15f);
        const auto ankle = [&](const Leg& leg) { return runner.in_model(leg.ankle); };
        const Leg planted = std::ranges::min(runner.body().legs, {}, [&](const Leg& leg) { return ankle(leg).y; });
        EXPECT_NEAR(ankle(planted).z, runner.in_model(runner.body().hips).z, 0.06f) << runs;
    }
}

TEST(Manoeuvres, PlayWhereTheyFitAndEndAsAsked) {
    for (const std::string gait : {"walk", "run"}) {
        Runner runner(whole_mannequin().character);
        const float speed = gait == "walk" ? runner.speeds.walk : runner.speeds.run;
        const glm::vec3 back = turn(165, up_axis) * forward_axis;
        runner.go({}, 0.5f);
        runner.go(speed * forward_axis, 2.5f);
        runner.go(speed * back, 3.0f);
        EXPECT_TRUE(near(runner.velocity(), speed * back, 0.03f));
        runner.go({}, 3.0f);
        EXPECT_TRUE(near(runner.velocity(), {}, 1e-3f));
        for (const char* move : {"_start", "_pivot", "_stop"})
            EXPECT_THAT(runner.played, Contains(StartsWith(gait + move)));
    }
}

TEST(Manoeuvres, FeetHoldThroughAnyChangeOfWayAtAnyFrameRate) {
    for (const Character& character : {whole_mannequin().character, loops_only()}) {
        for (const float fps : {30.0f, 120.0f}) {
            Runner runner(character, fps);
            runner.go({}, 0.3f);
            FootWatch feet(runner);
            for (int change = 1; change <= 12; ++change) {
                const float speed =
                    std::array{0.0f, runner.speeds.walk, runner.speeds.run, runner.speeds.run}[change % 4];
                const glm::vec3 wanted =
                    speed * (turn(static_cast<float>(change * change * 37), up_axis) * forward_axis);
                runner.go(wanted, 2.03f, std::ref(feet));
                EXPECT_TRUE(near(runner.velocity(), wanted, 0.3f)) << change;
            }
            EXPECT_LT(feet.skate(), 0.05f) << fps;
        }
    }
}

TEST(Controller, TurnsOnTheSpotWithRealSteps) {
    for (const Character& character : {whole_mannequin().character, loops_only()}) {
        for (const float degrees : {70.0f, -100.0f, 170.0f}) {
            Runner runner(character);
            runner.go({}, 0.5f);
            FootWatch feet(runner);
            runner.go_facing(glm::radians(degrees), {}, 3.5f, std::ref(feet));
            EXPECT_NEAR(glm::degrees(runner.instance.placement().heading), degrees, 3.0f);
            EXPECT_LT(glm::length(runner.instance.placement().position), 0.25f);
            EXPECT_GE(feet.lifts, 2) << degrees;
            EXPECT_LT(feet.skate(), 0.03f) << degrees;
        }
    }
}

TEST(Controller, StopsWhereItIsSent) {
    for (const Character& character : {whole_mannequin().character, loops_only()}) {
        for (const glm::vec3& place : {glm::vec3(0, 0, 1.2f), glm::vec3(5, 0, 3), glm::vec3(-2, 0, -7.3f)}) {
            for (const bool runs : {false, true}) {
                Runner runner(character);
                const float speed = runs ? runner.speeds.run : runner.speeds.walk;
                bool has_arrived = false;
                runner.hold(10.0f,
                            [&] { has_arrived = runner.controller.go_to(runner.instance, place, speed, runner.step); });
                EXPECT_TRUE(has_arrived);
                EXPECT_TRUE(near(runner.instance.placement().position, place, 0.15f)) << runs;
            }
        }
    }
}

TEST(Controller, AllocatesNothingAndACopyGoesOnExactly) {
    Runner runner(whole_mannequin().character);
    runner.go(3.0f * forward_axis, 0.4f);
    Instance copy = runner.instance;
    Controller its_controller = runner.controller;
    const auto before = static_cast<long>(allocations);
    for (auto [instance, controller] : {std::pair(&runner.instance, &runner.controller), {&copy, &its_controller}}) {
        for (int frame = 0; frame < 300; ++frame) {
            controller->go(*instance, frame < 200 ? (frame < 80 ? 3.7f : -3.7f) * forward_axis : glm::vec3(NAN),
                           runner.step);
            instance->update(runner.step);
            instance->evaluate(runner.workspace);
        }
    }
    EXPECT_EQ(allocations, before);
    EXPECT_TRUE(std::ranges::equal(runner.instance.palette(), copy.palette(), {}, &Affine::rows, &Affine::rows));
}

TEST(Warping, KeepsTheCadenceAtASlowWalk) {
    std::vector<int> steps;
    for (const float share : {1.0f, 0.4f}) {
        Runner runner(loops_only());
        const glm::vec3 velocity = share * runner.speeds.walk * forward_axis;
        runner.go(velocity, 2.0f);
        FootWatch feet(runner);
        int count = 0;
        runner.go(velocity, 8.0f, [&] {
            feet();
            count += static_cast<int>(runner.instance.events().size());
        });
        EXPECT_TRUE(near(runner.velocity(), velocity, 0.01f));
        EXPECT_LT(feet.skate(), 0.02f);
        steps.push_back(count);
    }
    EXPECT_GT(steps[0], 10);
    EXPECT_GT(steps[1], 0.8f * static_cast<float>(steps[0]));
}

TEST(Warping, GoesAnyWayOnAForwardLoopAndKeepsTheChestAhead) {
    for (int degrees = 0; degrees < 360; degrees += 45) {
        Runner runner(loops_only());
        const glm::vec3 velocity = turn(static_cast<float>(degrees), up_axis) * forward_axis;
        runner.go_facing(0.0f, velocity, 2.0f);
        FootWatch feet(runner);
        runner.go_facing(0.0f, velocity, 2.0f, [&] {
            feet();
            ASSERT_LT(std::abs(runner.yaw_of(runner.body().spine.back())), 15.0f) << degrees;
        });
        EXPECT_TRUE(near(runner.velocity(), velocity, 0.03f)) << degrees;
        EXPECT_LT(feet.skate(), 0.03f) << degrees;
    }
}

TEST(Leap, AStandingJumpClipKeepsARunsSpeed) {
    Runner runner(with_loops_and({{"jump", "jump_land"}}));
    const glm::vec3 velocity = runner.speeds.run * forward_axis;
    runner.go(velocity, 2.0f);
    runner.instance.set(runner.instance.character().parameter("jump"), 1.0f);
    bool has_leapt = false;
    runner.go(velocity, 2.0f, [&] {
        has_leapt = has_leapt || runner.instance.state() == "leap";
        ASSERT_TRUE(near(runner.velocity(), velocity, 0.1f));
    });
    EXPECT_TRUE(has_leapt);
    EXPECT_EQ(runner.instance.state(), "run");
}

TEST(ModelSpace, AnUpperBodyPointsAsItsClipHasItWhicheverWayTheLegsGo) {
    for (const Character& character : {whole_mannequin().character, loops_only()}) {
        const auto spread_in = [&](BlendSpace space) {
            Description description = character.description();
            description.graph.layers.push_back(
                {.name = "attack", .mask = "upper_body", .root = clip_node("aim"), .space = space});
            const Character attacker = make_character(std::move(description));
            std::set<float> yaws;
            for (int degrees = 0; degrees < 360; degrees += 45) {
                Runner runner(attacker);
                runner.go_facing(0.0f, turn(static_cast<float>(degrees), up_axis) * forward_axis,
                                 1.0f + 0.002f * static_cast<float>(degrees));
                yaws.insert(runner.yaw_of(runner.body().spine.back()));
            }
            return *yaws.rbegin() - *yaws.begin();
        };
        EXPECT_LT(spread_in(BlendSpace::model), 1.0f);
        EXPECT_GT(spread_in(BlendSpace::local), 3.0f);
    }
}

TEST(Locomotion, TappedKeysNeverRestartAClipThatIsStillOnScreen) {
    Runner runner(whole_mannequin().character);
    std::array<glm::vec3, 2> before{};
    int frames = 0;
    float worst = 0.0f;
    const auto watch = [&] {
        const glm::vec3 hand = runner.in_world(runner.body().arms[0].wrist);
        if (++frames > 2) worst = std::max(worst, glm::length(hand - 2.0f * before[1] + before[0]));
        before = {before[1], hand};
    };
    for (int tap = 0; tap < 30; ++tap) {
        runner.go((tap % 3 == 0 ? runner.speeds.walk : runner.speeds.run) * forward_axis, 0.13f, watch);
        runner.go(glm::vec3(0.0f), 0.06f, watch);
    }
    EXPECT_LT(worst / (runner.step * runner.step), 200.0f);
}

}  // namespace
}  // namespace sinew::test
