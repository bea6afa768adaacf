#include <algorithm>

#include <gmock/gmock.h>

#include "app/scene/controllers/steering.h"
#include "app/scene/recording/trace.h"
#include "app/scene/scene_helpers.h"
#include "tests/scene/driver.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Input, ReadsChordsInAnyCase) {
    const Input input{.keys = keys_of("shift+w")};
    EXPECT_TRUE(input.holds("W"));
    EXPECT_TRUE(input.holds("SHIFT+W"));
    EXPECT_FALSE(input.holds("Ctrl+W"));
    EXPECT_FALSE(input.holds(""));
    EXPECT_THAT([] { return keys_of("Shfit+W"); }, ThrowsMessage<Error>(HasSubstr("\"Shift\"")));
}

TEST(Steering, TakesTheDeadZoneOutOfAStick) {
    EXPECT_EQ(live_stick({0.1f, -0.1f}), glm::vec2(0.0f));
    EXPECT_NEAR(live_stick({0.0f, 0.6f}).y, 0.5f, 1e-6f);  // Midway from 0.2 to 1.
    EXPECT_NEAR(glm::length(live_stick({1.0f, 1.0f})), 1.0f, 1e-6f);
}

TEST(FollowCamera, KeepsASubjectOfAnySizeInView) {
    for (const float height : {0.02f, 1.8f, 300.0f}) {
        for (const glm::vec2 size : {glm::vec2(1280, 720), glm::vec2(400, 900)}) {
            FollowCamera follow;
            glm::vec3 centre{0.0f, 0.5f * height, 0.0f};
            for (int frame = 0; frame < 180; ++frame) {
                centre.z += 2.0f * height / 60.0f;
                follow.follow({centre, height, 0.5f * height}, 1.0f / 60.0f);
            }
            const Camera camera = follow.camera({}, size.x / size.y);
            EXPECT_TRUE(near(camera.target, centre, 1e-3f * height));
            const float head = project(camera, size, centre + 0.5f * height * up_axis).value().y / size.y;
            const float feet = project(camera, size, centre - 0.5f * height * up_axis).value().y / size.y;
            EXPECT_GT(head, 0.05f);
            EXPECT_LT(feet, 0.95f);
            EXPECT_GT(feet - head, 0.6f);
        }
    }
}

TEST(Locomotion, WalksAndRunsAtTheClipsOwnSpeeds) {
    const GaitSpeeds speeds = default_project()->character.description().gait_speeds();
    Driver driver;
    driver.hold("", 0.5);
    EXPECT_EQ(driver.log().state, "idle");
    driver.hold("W", 2.0);
    EXPECT_EQ(driver.log().state, "walk");
    EXPECT_NEAR(driver.log().speed, speeds.walk, 0.01f);
    driver.hold("Shift+W", 2.0);
    EXPECT_EQ(driver.log().state, "run");
    EXPECT_NEAR(driver.log().speed, speeds.run, 0.02f);
    EXPECT_NEAR(driver.actor().position().x, 0.0f, 1e-3f);
    driver.hold("", 2.0);
    EXPECT_FLOAT_EQ(driver.weight("idle"), 1.0f);
    driver.hold("S", 2.0);
    EXPECT_GT(driver.weight("walk_back"), 0.95f);
    EXPECT_LT(driver.actor().instance.root_motion().position.z, 0.0f);
}

TEST(Locomotion, TakesTheSamePathAtAnyFrameRate) {
    std::vector<Placement> ends;
    for (const double fps : {240.0, 60.0, 20.0}) {
        Driver driver;
        driver.fps = fps;
        driver.hold("W", 1.0);
        driver.hold("W+A", 1.0);
        driver.hold("Shift+W", 2.0);
        driver.hold("", 1.0);
        ends.push_back(driver.actor().placement());
        EXPECT_NEAR(ends.back().heading, 2.0f, 1e-3f);  // A second at 2 radians a second, to the left.
        EXPECT_TRUE(near(ends.back().position, ends.front().position, 0.02f)) << fps;
    }
}

TEST(Locomotion, AGamepadDoesWhatTheKeysDo) {
    Driver keys;
    keys.hold("Shift+W", 1.0);
    Driver pad;
    pad.input.left_stick = {0.0f, 1.0f};
    pad.input.right_trigger = 1.0f;
    pad.hold("", 1.0);
    EXPECT_TRUE(near(pad.actor().position(), keys.actor().position()));
    pad.hold("PadA", 0.4);
    EXPECT_GT(pad.actor().position().y, 0.1f);
}

TEST(Locomotion, AHeldSpeedOverridesTheKeysUntilItIsLetGo) {
    Driver driver;
    driver.input.values["speed"] = 2.5f;
    driver.hold("W", 2.0);
    EXPECT_NEAR(driver.log().speed, 2.5f, 0.01f);
    driver.input.values.clear();
    driver.hold("", 2.0);
    EXPECT_EQ(driver.log().state, "idle");
}

TEST(Locomotion, JumpsToItsHeightKeepingItsMomentum) {
    Driver driver;
    driver.hold("Shift+W", 2.0);
    const float running = driver.log().speed;
    float top = 0.0f;
    std::set<std::string> states;
    driver.hold("Shift+W+J", 2.0, [&] {
        top = std::max(top, driver.actor().position().y);
        states.insert(driver.log().state);
        if (driver.actor().position().y > 0.2f) {
            EXPECT_NEAR(driver.log().speed, running, 0.01f * running);
        }
    });
    EXPECT_NEAR(top, 0.28f * driver.actor().height(), 0.005f);
    EXPECT_THAT(states, testing::ElementsAre("jump_air", "run"));
    EXPECT_EQ(driver.actor().position().y, 0.0f);
    EXPECT_EQ(driver.log().state, "run");
}

TEST(Locomotion, HoldsNoFootInTheAirThoughTheClipRestsOnItsFloor) {
    Driver driver({},
                  edited(*default_project(), [](CharacterFile& document) { document.set_role("jump_air", "noise"); }));
    driver.hold("Shift+W", 1.0);
    driver.hold("Shift+W+J", 0.3);
    ASSERT_FLOAT_EQ(driver.weight("noise"), 1.0f);
    for (const FootLog& foot : driver.log().feet) EXPECT_EQ(foot.contact, 0.0f);
}

TEST(Locomotion, CrouchesWhileTheKeyIsHeld) {
    Driver driver;
    const int head = driver.actor().description().body.head;
    const float standing = driver.actor().joint_position(head).y;
    driver.hold("Shift+W+C", 2.0);
    EXPECT_FLOAT_EQ(driver.weight("crouch_walk"), 1.0f);
    EXPECT_LT(driver.actor().joint_position(head).y, standing - 0.2f);
    driver.hold("", 2.0);
    EXPECT_EQ(driver.log().state, "idle");
}

TEST(Scene, AParametersKeySetsIt) {
    Driver driver({}, edited(*default_project(), [](CharacterFile& document) {
                      document.graph.parameters.push_back({.name = "guard", .kind = ParameterKind::flag, .key = "G"});
                      document.graph.parameters.push_back({.name = "lean", .range = {0.0f, 3.0f}, .key = "Shift+G"});
                  }));
    const auto values = [&] { return glm::vec2(driver.actor().get("guard"), driver.actor().get("lean")); };
    driver.hold("G", 0.1);
    EXPECT_EQ(values(), glm::vec2(1.0f, 0.0f));
    driver.hold("Shift+G", 0.1);
    EXPECT_EQ(values(), glm::vec2(0.0f, 3.0f));
    driver.hold("", 0.1);
    EXPECT_EQ(values(), glm::vec2(0.0f));
    EXPECT_EQ(driver.player.scene().key_hints().back().action, "lean");
}

TEST(Scene, PreviewsAClipAndBlendsByHand) {
    Driver driver;
    driver.input.clip = "wave";
    driver.input.values[setting::clip_time] = 0.75f;
    driver.hold("W", 0.2);
    const std::vector<PlayingClip> playing = playing_clips(driver.actor().instance);
    ASSERT_EQ(playing.size(), 1U);
    EXPECT_FLOAT_EQ(driver.weight("wave"), 1.0f);
    EXPECT_NEAR(playing[0].time, 0.75f, 1e-5f);

    driver.input = {.values = {{"weight.walk", 0.2f}, {"weight.run", 0.6f}}};
    driver.hold("", 0.2);
    EXPECT_NEAR(driver.weight("walk"), 0.25f, 1e-5f);
    EXPECT_NEAR(driver.weight("run"), 0.75f, 1e-5f);

    driver.input = {};
    driver.hold("W", 2.0);
    EXPECT_EQ(driver.log().state, "walk");
}

TEST(Scene, KeepsItsStateAndCameraThroughAnEdit) {
    Driver driver;
    driver.hold("Shift+W", 1.5);
    const FrameLog before = driver.log();
    const Camera camera = driver.player.scene().camera({}, 1.0f);
    driver.player.rebind(with_fades_of(*default_project(), 0.9f));
    EXPECT_EQ(driver.actor().instance.state(), "run");
    EXPECT_EQ(driver.player.scene().camera({}, 1.0f).eye, camera.eye);
    for (int joint = 0; joint < driver.actor().character.joint_count(); ++joint) {
        EXPECT_TRUE(near(driver.actor().joint_position(joint), before.joints[joint], 1e-3f));
    }
}

TEST(Scene, EveryCloneGoesOnExactlyAsItsOriginal) {
    const Input input{.keys = keys_of("W+A")};
    for (const SceneEntry& entry : scene_table()) {
        SCOPED_TRACE(entry.name);
        const std::unique_ptr<Scene> original = open_scene(entry, default_project(), {.crowd = 20});
        for (int step = 0; step < 40; ++step) original->step(input, 1.0 / 30.0);
        const std::unique_ptr<Scene> clone = original->clone();
        for (Scene* scene : {original.get(), clone.get()}) {
            for (int step = 0; step < 60; ++step) scene->step(input, 1.0 / 30.0);
        }
        EXPECT_EQ(trace_line(*clone), trace_line(*original));
        EXPECT_THAT(trace_line(*original), testing::Not(HasSubstr("null")));
    }
}

TEST(Lessons, OnlyPhaseSyncKeepsTheFeetStillWhicheverFootTheRunStartsOn) {
    const auto in_step = edited(*default_project(), [](CharacterFile& document) {
        document.set_role("run", add_mirrored_clip(document, "run"));
    });
    for (const auto& project : {default_project(), in_step}) {
        Driver driver("lessons", project);
        driver.hold("", 6.0);
        std::map<std::string, int> percent;
        for (const Readout& readout : driver.player.scene().readouts()) {
            if (readout.text.ends_with('%'))
                percent[readout.label] = std::stoi(readout.text.substr(readout.text.rfind(' ')));
        }
        EXPECT_GT(percent.at("Naive blend"), 3 * percent.at("Phase sync"));
        EXPECT_GT(percent.at("Blended period"), 3 * percent.at("Phase sync"));
        EXPECT_LE(percent.at("Clips alone"), 3);
    }
}

TEST(Strafe, CirclesTheTargetWhileFacingIt) {
    Driver driver("strafe");
    const glm::vec3 target{0.0f, 1.0f, 3.0f};
    driver.input.handles["target"] = target;
    driver.hold("D", 4.0);
    const glm::vec3 offset = target - driver.actor().position();
    EXPECT_LT(driver.actor().position().x, -2.0f);  // Its right is -X.
    EXPECT_NEAR(std::hypot(offset.x, offset.z), 3.0f, 0.15f);
    EXPECT_NEAR(driver.actor().placement().heading, std::atan2(offset.x, offset.z), 0.15f);
    EXPECT_GT(driver.weight("strafe_right"), 0.7f);

    driver.hold("Shift+W", 5.0);
    EXPECT_GT(glm::distance(driver.actor().position(), {0.0f, 0.0f, 3.0f}), 0.5f);
}

TEST(Strafe, PivotalMovementTurnsToFaceTheTravel) {
    Driver driver("strafe");
    driver.input.values["movement"] = 1.0f;
    driver.hold("A", 2.0);
    EXPECT_NEAR(driver.actor().placement().heading, 0.5f * pi, 1e-3f);
    EXPECT_FLOAT_EQ(driver.weight("walk"), 1.0f);
}

TEST(Layers, AWaveRaisesAHandAndLeavesTheLegsAlone) {
    Driver plain("layers");
    plain.hold("W", 2.0);
    Driver waving("layers");
    waving.hold("W", 1.0);
    waving.hold("W+E", 1.0);
    const BodyMap& body = plain.actor().description().body;
    const auto moved = [&](int joint) { return waving.log().joints[joint] - plain.log().joints[joint]; };
    EXPECT_GT(std::max(moved(body.arms[0].wrist).y, moved(body.arms[1].wrist).y), 0.4f);
    for (const Leg& leg : body.legs) EXPECT_TRUE(near(moved(leg.knee), glm::vec3(0.0f), 1e-3f));
}

TEST(Layers, TheAimFollowsTheTarget) {
    const auto hands_for = [](const glm::vec3& target) {
        Driver driver("layers");
        driver.input.handles["target"] = target;
        driver.hold("F", 1.0);
        const std::vector<Arm>& arms = driver.actor().description().body.arms;
        return 0.5f * (driver.log().joints[arms[0].wrist] + driver.log().joints[arms[1].wrist]);
    };
    const glm::vec3 ahead = hands_for({0.0f, 1.4f, 2.0f});
    EXPECT_GT(ahead.z, 0.25f);
    EXPECT_GT(hands_for({2.0f, 1.4f, 2.0f}).x, ahead.x + 0.15f);
    EXPECT_GT(hands_for({0.0f, 3.0f, 2.0f}).y, ahead.y + 0.15f);
}

TEST(Jump, PassesThroughTransitionalStatesOnlyWhereAsked) {
    Driver driver("jump");
    std::array<std::vector<std::string>, 2> states;
    driver.hold("J", 3.0, [&] {
        for (std::size_t index = 0; index < states.size(); ++index) {
            const std::string state(driver.actor(index).instance.state());
            if (states[index].empty() || states[index].back() != state) states[index].push_back(state);
        }
        EXPECT_EQ(driver.actor(4).position().y, driver.actor().position().y);
    });
    EXPECT_THAT(states[0], testing::ElementsAre("take_off", "air", "land", "idle"));
    EXPECT_THAT(states[1], testing::ElementsAre("idle", "air", "idle"));
}

TEST(Cinematic, TheTwoStopAsFarApartAtAnyFrameRate) {
    for (const double fps : {144.0, 60.0, 23.0, 7.0}) {
        Driver driver("cinematic");
        driver.fps = fps;
        driver.hold("", 5.0);
        EXPECT_NEAR(glm::distance(driver.actor(0).position(), driver.actor(1).position()),
                    1.2f * driver.actor().height(), 0.01f)
            << fps;
    }
}

TEST(Cinematic, AKeyPicksTheEndingOnlyWhileThePromptShows) {
    const auto ending_if_pressed_after = [](const std::string& event) {
        Driver driver("cinematic");
        std::string ending;
        for (int frame = 0; frame < 900 && ending.empty(); ++frame) {
            driver.hold(driver.actor().fired(event) ? "E" : "", 1.0 / 60.0);
            EXPECT_EQ(driver.actor(1).instance.state(), driver.log().state);
            if (driver.log().state == "ovation" || driver.log().state == "silence") ending = driver.log().state;
        }
        return ending;
    };
    EXPECT_EQ(ending_if_pressed_after("prompt_open"), "ovation");
    EXPECT_EQ(ending_if_pressed_after("line_hello"), "silence");
    EXPECT_EQ(ending_if_pressed_after("prompt_close"), "silence");
}

TEST(Scene, ACharacterStillStopsWithWarpingSwitchedOff) {
    Driver driver({}, edited(*default_project(), [](CharacterFile& document) {
                      for (const char* role : {"walk_stop_left", "walk_stop_right"}) document.set_role(role, "");
                  }));
    driver.input.values[setting::warping] = 0.0f;
    for (const double seconds : {1.0, 1.2, 1.4}) {
        driver.hold("W", seconds);
        driver.hold("", 1.5);
        EXPECT_GT(driver.weight("idle"), 0.99f) << seconds;
    }
}

}  // namespace
}  // namespace sinew::test
