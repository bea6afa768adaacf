#include "sinew/ik.h"

#include <random>

#include <gmock/gmock.h>

#include "graph/character_data.h"
#include "graph/instance_access.h"
#include "modifiers/modifier_list.h"
#include "modifiers/two_bone.h"
#include "sinew/inspect.h"
#include "tests/post/dummy.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TwoBoneProblem straight_leg(const glm::vec3& target) {
    return {.root = {0, 1, 0},
            .middle = {0, 0.5f, 0},
            .end = {0, 0, 0},
            .target = target,
            .pole_weight = 1.0f,
            .softness = 0.03f};
}

void expect_lengths_kept(const TwoBoneProblem& problem) {
    const TwoBoneAnswer answer = solve_two_bone(problem);
    EXPECT_TRUE(near(problem.root + answer.upper_turn * (problem.middle - problem.root), answer.middle));
    EXPECT_TRUE(near(answer.middle + answer.lower_turn * (problem.end - problem.middle), answer.end));
}

void aim(Performer& performer, const char* goal, const Goal& value) {
    set_goal(performer.instance, find_goal(performer.instance.character(), goal).value(), value);
    performer.step(0.0f);
}

TEST(TwoBone, BendsTheKneeTowardsThePole) {
    const TwoBoneAnswer answer = solve_two_bone(straight_leg({0, 0.2f, 0}));
    EXPECT_TRUE(near(answer.middle, {0, 0.6f, 0.3f}));
    EXPECT_TRUE(near(answer.end, {0, 0.2f, 0}));

    TwoBoneProblem sideways = straight_leg({0, 0.2f, 0});
    sideways.pole = left_axis;
    EXPECT_TRUE(near(solve_two_bone(sideways).middle, {0.3f, 0.6f, 0}));
}

TEST(TwoBone, TurningTheWholeProblemTurnsTheAnswer) {
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const glm::quat all = turn(static_cast<float>(degrees), glm::normalize(glm::vec3(1, 2, 3)));
        TwoBoneProblem problem = straight_leg({0, 0.2f, 0});
        for (glm::vec3* part : {&problem.root, &problem.middle, &problem.target, &problem.pole, &problem.bend_hint}) {
            *part = all * *part;
        }
        EXPECT_TRUE(near(solve_two_bone(problem).middle, all * glm::vec3(0, 0.6f, 0.3f))) << degrees;
    }
}

TEST(TwoBone, StraightensTowardsATargetOutOfReach) {
    const TwoBoneAnswer answer = solve_two_bone(straight_leg({0, -1, 0}));
    EXPECT_TRUE(near(answer.middle, {0, 0.5f, 0}));
    EXPECT_TRUE(near(answer.end, {0, 0, 0}));
}

TEST(TwoBone, KeepsItsLengthsWhenThePoleOrTheTargetIsDegenerate) {
    TwoBoneProblem problem = straight_leg({0, 0.2f, 0});
    for (const glm::vec3& pole : {up_axis, -up_axis, glm::vec3(0.0f)}) {
        problem.pole = problem.bend_hint = pole;
        expect_lengths_kept(problem);
    }
    expect_lengths_kept(straight_leg({0, 1, 0}));
    expect_lengths_kept(straight_leg({0, 1.5f, 0}));

    std::mt19937 random(1);  // NOLINT: a fixed seed is wanted.
    const auto point = [&random] { return glm::vec3(random() % 3, random() % 3, random() % 3) - 1.0f; };
    for (int round = 0; round < 2000; ++round) {
        expect_lengths_kept({point(), point(), point(), point(), point(), point(), 1.0f, 0.03f});
    }
}

TEST(TwoBone, TheKneeDoesNotSnapAsTheTargetLeavesItsReach) {
    TwoBoneProblem problem{.root = {0, 1, 0}, .middle = {0, 0.6f, 0.3f}, .end = {0, 0.2f, 0}, .softness = 0.03f};
    glm::vec3 last = problem.middle;
    for (int millimetres = 0; millimetres < 600; ++millimetres) {
        problem.target = {0, 0.2f - 0.001f * static_cast<float>(millimetres), 0};
        const glm::vec3 knee = solve_two_bone(problem).middle;
        ASSERT_TRUE(near(knee, last, 0.0025f)) << millimetres;  // With a hard limit, the last step is 22 mm.
        last = knee;
    }
}

TEST(Goals, AHandReachesItsTargetOnAnyBuildOfRig) {
    for (const Build& build : {Build{}, Build{.armature_scale = 0.01f, .has_odd_axes = true}}) {
        Performer performer(dummy(build));
        performer.shift({3, 0, 0}, 0.5f * pi);  // It faces +X, so its left is -Z.
        aim(performer, "hand_left", {{3.0f, 1.4f, -0.56f}});
        EXPECT_TRUE(near(performer.at("wrist_l"), {3.0f, 1.4f, -0.56f}));
        EXPECT_TRUE(near(performer.at("elbow_l"), {2.76f, 1.4f, -0.38f}));  // 3-4-5, and behind.

        aim(performer, "hand_left", {{3.0f, 1.4f, -0.56f}, 0.5f});
        EXPECT_TRUE(near(performer.at("wrist_l"), {3.0f, 1.4f, -0.68f}));
    }
}

TEST(Goals, AHandTakesTheRotationItIsGiven) {
    Performer performer(dummy());
    aim(performer, "hand_left", {{0.4f, 1.2f, 0.3f}, 1.0f, turn(90, forward_axis)});
    EXPECT_TRUE(near(transform_vector(performer.world_from("wrist_l"), left_axis), up_axis));
}

TEST(Goals, CostNothingUntilTheyHaveWeight) {
    Description description = dummy();
    description.post.lock_feet = false;
    Performer performer(description);
    const auto has_work = [&performer] {
        const ModifierList& modifiers = *performer.instance.character().data().modifiers;
        return !modifiers.work(modifier_state_of(performer.instance), nullptr, 0).is_empty();
    };
    EXPECT_FALSE(has_work());
    aim(performer, "look", {{1, 1, 1}, 0.1f});
    EXPECT_TRUE(has_work());
    aim(performer, "look", {{1, 1, 1}, 0.0f});
    aim(performer, "look", {{NAN, 1, 1}, 1.0f});
    EXPECT_FALSE(has_work());
}

TEST(Goals, TheLookIsSharedAlongTheSpineAndNeverSnaps) {
    Performer performer(dummy());
    const auto gaze = [&performer](const char* joint) {
        return transform_vector(performer.world_from(joint), forward_axis);
    };
    aim(performer, "look", {{2, 1.55f, 2}});
    EXPECT_TRUE(near(gaze("head"), turn(45, up_axis) * forward_axis));
    EXPECT_TRUE(near(gaze("chest"), turn(45.0f / 4, up_axis) * forward_axis));  // The second of four: (2/4) squared.

    aim(performer, "look", {{0, 2.5f, 2}});
    EXPECT_TRUE(near(gaze("head"), glm::normalize(glm::vec3(0, 2.5f, 2) - performer.at("head")), 1e-3f));

    for (const glm::vec3& axis : {up_axis, left_axis}) {
        glm::vec3 last = forward_axis;
        for (int degrees = 0; degrees <= 360; ++degrees) {
            aim(performer, "look", {1.55f * up_axis + turn(static_cast<float>(degrees), axis) * glm::vec3(0, 0, 3)});
            ASSERT_TRUE(near(gaze("head"), last, 0.08f)) << degrees;
            last = gaze("head");
        }
    }
}

Description with_arm_chain(std::vector<JointLimitSpec> limits) {
    Description description = dummy({.has_odd_axes = true});
    description.post.goals = {{.name = "arm",
                               .kind = GoalKind::chain,
                               .joints = {"shoulder_l", "elbow_l", "wrist_l"},
                               .limits = std::move(limits)}};
    return description;
}

TEST(Chain, ReachesATargetEvenOnItsOwnLine) {
    Performer performer(with_arm_chain({}));
    for (const glm::vec3& target : {glm::vec3(0.4f, 1.1f, 0.3f), glm::vec3(0.6f, 1.4f, 0.0f)}) {
        aim(performer, "arm", {target});
        EXPECT_TRUE(near(performer.at("wrist_l"), target, 1e-3f));
        EXPECT_NEAR(glm::distance(performer.at("wrist_l"), performer.at("elbow_l")), 0.3f, 1e-4f);
    }
    aim(performer, "arm", {{0.2f, 1.4f, 5.0f}});
    EXPECT_TRUE(near(performer.at("wrist_l"), {0.2f, 1.4f, 0.6f}, 2e-3f));
}

TEST(Chain, StopsAtItsLimits) {
    // The shoulder may lean 30 degrees and the elbow bend 60 more, so the forearm ends up pointing forward.
    Performer performer(with_arm_chain({{.joint = "shoulder_l", .range = {0, 0}, .swing = 30},
                                        {.joint = "elbow_l", .hinge = -up_axis, .range = {0, 60}}}));
    aim(performer, "arm", {{-1.0f, 1.4f, 3.0f}});
    EXPECT_TRUE(near(performer.at("elbow_l"), {0.4598f, 1.4f, 0.15f}, 1e-3f));
    EXPECT_TRUE(near(performer.at("wrist_l"), {0.4598f, 1.4f, 0.45f}, 1e-3f));
}

TEST(Goals, FollowAParameterAndExplainThemselves) {
    Description description = dummy();
    description.graph.parameters = {{.name = "grab", .initial = 0.5f}};
    description.post.goals = {
        {.name = "hand_left", .target = {0.6f, 1.4f, 0}, .weight = 1.0f, .weight_parameter = "grab"}};
    Performer performer(description);
    performer.step(0.0f);
    EXPECT_TRUE(near(performer.at("wrist_l"), {0.7f, 1.4f, 0}));

    const std::vector<Correction> corrections = explain_corrections(performer.instance, description.body.arms[0].elbow);
    ASSERT_EQ(corrections.size(), 1U);
    EXPECT_EQ(corrections[0].name, "hand_left");
    EXPECT_EQ(corrections[0].weight, 0.5f);
    EXPECT_NEAR(corrections[0].distance, 0.1f, 1e-4f);
    EXPECT_TRUE(explain_corrections(performer.instance, description.body.head).empty());
}

TEST(Goals, OutliveARebuild) {
    Performer performer(dummy());
    aim(performer, "hand_right", {{-0.4f, 1.2f, 0.3f}});
    performer.instance.rebind(make_character(with_arm_chain({})));
    performer.step(0.0f);
    EXPECT_TRUE(near(performer.at("wrist_r"), {-0.4f, 1.2f, 0.3f}));
}

TEST(PostSpec, MistakesAreNamed) {
    const auto refuses = [](const PostSpec& spec, const char* cause) {
        Description description = dummy();
        description.post = spec;
        EXPECT_THAT([&] { return make_character(description); }, ThrowsMessage<SpecError>(HasSubstr(cause)));
    };
    refuses({.goals = {{.name = "a", .joints = {"hip_l", "knee_l"}}}}, "needs three joints");
    refuses({.goals = {{.name = "a", .joints = {"hip_l", "knee_l", "ankel_l"}}}}, "did you mean \"ankle_l\"");
    refuses({.goals = {{.name = "a", .joints = {"hip_l", "knee_r", "ankle_r"}}}}, "\"knee_r\" is not below \"hip_l\"");
    refuses({.goals = {{.name = "look"}, {.name = "look"}}}, "its name is taken");
    refuses({.goals = {{.name = "look", .weight_parameter = "nod"}}}, "unknown parameter \"nod\"");
    refuses({.feet = {.release = 0.0f}}, "release must be");
    refuses({.attach_points = {{.name = "hat", .joint = "haed"}}}, "did you mean \"head\"");
    refuses({.ragdoll = {.mass = -1.0f}}, "mass must be");
    refuses({.ragdoll = {.limits = {{.joint = "knee_l", .range = {10, 0}}}}}, "range must ascend");
}

}  // namespace
}  // namespace sinew::test
