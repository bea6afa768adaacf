#include "modifiers/modifier_list.h"
#include "sinew/ground.h"
#include "sinew/ik.h"
#include "tests/post/dummy.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

constexpr glm::vec3 left_ankle{0.1f, 0.1f, 0.0f};

/// A figure that never tidies its feet, two frames after it started.
Performer standing(const Build& build = {}) {
    Description description = dummy(build);
    description.post.feet.settle = false;
    Performer performer(description);
    performer.step(0.0f);
    performer.step(frame);
    return performer;
}

void glide(Performer& performer, const glm::vec3& distance, float turn, float seconds, int frames) {
    const auto count = static_cast<float>(frames);
    for (int step = 0; step < frames; ++step) {
        performer.shift(distance / count, turn / count);
        performer.step(seconds / count);
    }
}

struct Slope final : Ground {
    [[nodiscard]] GroundPoint below(const glm::vec3& point) const noexcept override {
        return {0.25f * point.z, glm::normalize(glm::vec3(0.0f, 1.0f, -0.25f))};
    }
};

struct Kerb final : Ground {
    explicit Kerb(float left_height) : height(left_height) {}
    [[nodiscard]] GroundPoint below(const glm::vec3& point) const noexcept override {
        return {point.x > 0.05f ? height : 0.0f};
    }
    float height;
};

TEST(Feet, StayWhereTheyStandOnAnyBuildOfRigAndAtAnyFrameRate) {
    for (const Build& build : {Build{}, Build{.armature_scale = 100.0f, .has_odd_axes = true},
                               Build{.has_twist_joints = true}, Build{.has_loose_feet = true}}) {
        for (const int frames : {5, 30, 240}) {
            Performer performer = standing(build);
            glide(performer, {0.05f, 0, 0.1f}, 0.3f, 0.5f, frames);
            EXPECT_TRUE(near(performer.at("ankle_l"), left_ankle));
            EXPECT_TRUE(near(performer.at("toe_l"), {0.1f, 0.02f, 0.14f}));
            EXPECT_NEAR(glm::distance(performer.at("knee_l"), performer.at("ankle_l")), std::sqrt(0.2f), 1e-4f);
        }
    }
}

TEST(Feet, KeepARollOverTheToes) {
    Description description = dummy();
    const ModifierList stage(description, {});
    std::vector<std::byte> state(stage.state_size());
    stage.start(state.data());
    const Leg& leg = description.body.legs[0];
    for (int degrees = 0; degrees <= 30; ++degrees) {
        // The heel rises about the toe joint, while the body is dragged along.
        std::vector<Affine> pose = to_model_space(description.skeleton, description.skeleton.rest);
        const glm::vec3 toe = pose[leg.toes[0]].translation();
        const glm::quat roll = turn(static_cast<float>(degrees), left_axis);
        pose[leg.ankle] = to_affine(Transform{toe + roll * (left_ankle - toe), roll});
        const Placement placement{{0, 0, 0.002f * static_cast<float>(degrees)}};
        stage.apply(state.data(),
                    {.pose = PoseEditor(stage.subtrees(), pose),
                     .channels = description.skeleton.rest_channels,
                     .placement = placement,
                     .seconds = frame},
                    0);

        EXPECT_TRUE(near(placement.position + pose[leg.toes[0]].translation(), toe, 1e-3f));
        EXPECT_TRUE(near(transform_vector(pose[leg.ankle], up_axis), roll * up_axis));
    }
}

TEST(Feet, EaseBackWhenLockingIsSwitchedOff) {
    Performer performer = standing();
    glide(performer, {0, 0, 0.1f}, 0.0f, 0.5f, 30);
    set_foot_locking(performer.instance, false);
    glm::vec3 last = left_ankle;
    for (int step = 0; step < 60; ++step) {
        performer.step(frame);
        ASSERT_TRUE(near(performer.at("ankle_l"), last, 0.013f));  // The spring's peak speed is 0.1 * 20 / e.
        last = performer.at("ankle_l");
    }
    EXPECT_TRUE(near(last, {0.1f, 0.1f, 0.1f}));
}

TEST(Feet, AreDraggedRatherThanLeftBehind) {
    Performer performer = standing();
    glide(performer, {0, 0, 3.0f}, 0.0f, 2.0f, 120);
    EXPECT_NEAR(performer.at("ankle_l").z, 3.0f - 0.4f * (0.1f + 2.0f * std::sqrt(0.2f)), 0.02f);
}

TEST(Feet, LetGoAfterATeleportOrALongGapAndHoldThroughAPause) {
    Performer performer = standing();
    glide(performer, {0, 0, 0.1f}, 0.0f, 0.5f, 30);
    for (int step = 0; step < 5; ++step) performer.step(0.0f);
    performer.step(frame);
    EXPECT_TRUE(near(performer.at("ankle_l"), left_ankle));

    performer.step(1.0f);
    EXPECT_TRUE(near(performer.at("ankle_l"), {0.1f, 0.1f, 0.1f}));

    glide(performer, {0, 0, 5.0f}, 0.0f, frame, 1);
    EXPECT_TRUE(near(performer.at("ankle_l"), {0.1f, 0.1f, 5.1f}));

    performer.step(frame);
    glide(performer, {0, 0, 0.6f}, 0.0f, frame, 1);
    EXPECT_TRUE(near(performer.at("ankle_l"), {0.1f, 0.1f, 5.7f}));
}

TEST(Feet, StepRoundOneAtATimeWhenTheBodyTurnsOnTheSpot) {
    Performer performer(dummy());
    performer.step(0.0f);
    float highest = 0.0f;
    for (int step = 0; step < 150; ++step) {
        performer.shift({}, step < 60 ? 0.5f * pi / 60 : 0.0f);
        performer.step(frame);
        ASSERT_NEAR(std::min(performer.at("ankle_l").y, performer.at("ankle_r").y), 0.1f, 1e-3f);
        highest = std::max(highest, performer.at("ankle_l").y);
        if (performer.at("ankle_l").y > 0.13f) {
            ASSERT_LT(performer.instance.channels()[0], 0.5f);
        }
    }
    EXPECT_GT(highest, 0.12f);
    EXPECT_TRUE(near(performer.at("ankle_l"), {0.0f, 0.1f, -0.1f}, 0.045f));
}

TEST(Feet, LieFlatOnASlope) {
    Performer performer = standing();
    const Slope slope;
    for (int step = 0; step < 60; ++step) performer.step(frame, &slope);
    for (const float along : {-0.05f, 0.2f}) {
        const glm::vec3 sole = transform_point(performer.world_from("ankle_l"), {0, -0.1f, along});
        EXPECT_NEAR(sole.y, 0.25f * sole.z, 1e-3f);
    }
}

TEST(Feet, ThePelvisDropsSoThatOneReachesLowerGround) {
    Performer performer = standing();
    const Kerb kerb(-0.3f);
    for (int step = 0; step < 60; ++step) performer.step(frame, &kerb);
    EXPECT_TRUE(near(performer.at("ankle_l"), {0.1f, -0.2f, 0}, 0.005f));
    EXPECT_TRUE(near(performer.at("ankle_r"), {-0.1f, 0.1f, 0}));
    EXPECT_LT(performer.at("hip_l").y, -0.2f + 2.0f * std::sqrt(0.2f));
}

TEST(Feet, IgnoreAWallAndAGroundThatMakesNoSense) {
    for (const float height : {3.0f, -50.0f, NAN}) {
        Performer performer = standing();
        const Kerb kerb(height);
        for (int step = 0; step < 60; ++step) performer.step(frame, &kerb);
        EXPECT_TRUE(near(performer.at("ankle_l"), left_ankle)) << height;
    }
}

TEST(Feet, LeaveTheGroundWithAHostThatLiftsTheCharacter) {
    Description description = dummy();
    description.skeleton.rest_channels = {0.0f, 0.0f};
    Performer performer(description);
    const Kerb floor(0.0f);
    performer.step(0.0f, &floor);
    for (int step = 0; step < 40; ++step) {
        performer.shift({0, step < 20 ? 0.05f : -0.05f, 0});
        performer.step(frame, &floor);
        ASSERT_TRUE(near(performer.at("ankle_l"), left_ankle + performer.instance.placement().position, 1e-3f)) << step;
        ASSERT_NEAR(performer.at("hips").y, 0.95f + performer.instance.placement().position.y, 1e-3f) << step;
    }
}

}  // namespace
}  // namespace sinew::test
