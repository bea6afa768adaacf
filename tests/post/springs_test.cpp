#include <random>

#include <gmock/gmock.h>

#include "pose/kernels.h"
#include "tests/post/dummy.h"
#include "tests/support/error_of.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

const glm::vec3 tail_top(0.0f, 1.6f, -0.1f);
const glm::vec3 tail_bone(0.0f, 0.0f, -0.15f);

/// A tail of three bones that sticks out from the back of the head.
Description with_tail(ChainSpec chain, std::vector<ColliderSpec> colliders = {}, const Build& build = {}) {
    Description description = dummy(build);
    description.post.lock_feet = false;
    Skeleton& skeleton = description.skeleton;
    for (int parent = description.body.head, index = 0; index < 4; ++index) {
        const Affine above = to_model_space(skeleton, skeleton.rest)[parent];
        const glm::vec3 place = transform_point(inverse(above), tail_top + static_cast<float>(index) * tail_bone);
        parent = skeleton.add_joint(chain.joints.emplace_back("tail" + std::to_string(index)), parent, {place});
    }
    for (const ColliderSpec& collider : colliders) chain.colliders.push_back(collider.name);
    description.post.springs = {{std::move(chain)}, std::move(colliders)};
    return description;
}

const ChainSpec hair{
    .stiffness = 0.1f, .gravity = {0.0f, -0.16f, 0.0f}, .drag = 0.02f, .damping = 0.1f, .radius = 0.02f};

Placement shaken(float time) {
    return {{0.4f * (1.0f - std::cos(5.0f * time)), 0.0f, 0.0f}, 0.5f * (1.0f - std::cos(3.0f * time))};
}

void shake(Performer& performer, int frames, float fps) {
    for (int step = 0; step <= frames; ++step) {
        performer.instance.set_placement(shaken(static_cast<float>(step) / fps));
        performer.step(step == 0 ? 0.0f : 1.0f / fps);
    }
}

/// Turns one joint in its parent's space.
struct Turned final : PoseHook {
    Turned(int turned, const glm::quat& by) : joint(turned), rotation(by) {}
    void edit_local_pose(const Instance& /*instance*/, std::span<Transform> pose) noexcept override {
        pose[joint].rotation = rotation;
    }
    int joint;
    glm::quat rotation;
};

TEST(Springs, FollowVrmsRuleStepByStep) {
    const ChainSpec chain{.stiffness = 0.8f, .gravity = {0.0f, -0.3f, 0.0f}, .drag = 0.4f, .radius = 0.03f};
    const ColliderSpec ball{.name = "ball", .offset = {0.13f, 1.5f, -0.4f}, .radius = 0.12f};
    for (const Build& build : {Build{}, Build{.armature_scale = 100.0f, .has_odd_axes = true}}) {
        Performer performer(with_tail(chain, {ball}, build));
        for (int step = 0; step < 200; ++step) performer.step(frame);
        std::array now{performer.at("tail1"), performer.at("tail2"), performer.at("tail3")};
        std::array before = now;
        int hits = 0;
        for (int step = 1; step < 120; ++step) {
            const Placement place = shaken(static_cast<float>(step) * frame);
            performer.instance.set_placement(place);
            performer.step(frame);

            const glm::vec3 centre = transform_point(to_affine(place), ball.offset);
            glm::vec3 head = transform_point(to_affine(place), tail_top);
            glm::vec3 way = turn_by(place.heading) * glm::normalize(tail_bone);
            for (int bone = 0; bone < 3; ++bone) {
                const auto at_length = [&](const glm::vec3& tip) { return head + 0.15f * glm::normalize(tip - head); };
                glm::vec3 tip = at_length(now[bone] + (1.0f - chain.drag) * (now[bone] - before[bone]) +
                                          frame * (chain.stiffness * way + chain.gravity));
                if (glm::distance(tip, centre) < ball.radius + chain.radius) {
                    tip = at_length(centre + (ball.radius + chain.radius) * glm::normalize(tip - centre));
                    ++hits;
                }
                before[bone] = std::exchange(now[bone], tip);
                way = glm::normalize(tip - std::exchange(head, tip));
                ASSERT_TRUE(near(performer.at("tail" + std::to_string(bone + 1)), tip, 1e-3f)) << step;
            }
        }
        EXPECT_GT(hits, 5);
    }
}

TEST(Springs, StartWhereTheyHangAndKeepToPlanesAndInsides) {
    const auto tip_with = [](std::vector<ColliderSpec> colliders) {
        Performer performer(with_tail(hair, std::move(colliders), {.armature_scale = 100.0f, .has_odd_axes = true}));
        performer.step(frame);
        return performer.at("tail3");
    };
    EXPECT_LT(tip_with({}).y, 1.25f);
    EXPECT_NEAR(tip_with({{.name = "shelf", .shape = ColliderShape::plane, .offset = {0, 1.5f, 0}, .axis = up_axis}}).y,
                1.52f, 0.005f);
    const ColliderSpec brim{.name = "brim", .joint = "head", .shape = ColliderShape::plane, .axis = up_axis};
    EXPECT_NEAR(tip_with({brim}).y, 1.57f, 0.005f);
    const glm::vec3 middle(0.0f, 1.7f, -0.3f);
    EXPECT_NEAR(glm::distance(tip_with({{.name = "bowl", .offset = middle, .radius = 0.3f, .inside = true}}), middle),
                0.28f, 0.01f);
}

TEST(Springs, SwingAlikeAtAnyFrameRate) {
    Performer usual(with_tail(hair));
    shake(usual, 90, 60.0f);
    for (const float fps : {30.0f, 144.0f, 240.0f}) {
        Performer other(with_tail(hair));
        shake(other, static_cast<int>(1.5f * fps), fps);
        EXPECT_TRUE(near(other.at("tail3"), usual.at("tail3"), 0.01f)) << fps;
    }
    Performer still(with_tail(hair));
    still.instance.set_placement(usual.instance.placement());
    still.step(frame);
    EXPECT_GT(glm::distance(still.at("tail3"), usual.at("tail3")), 0.05f);
}

TEST(Springs, AreNotFlungByTeleportsOrOddSteps) {
    Performer performer(with_tail(hair));
    const auto tip = [&] {
        return transform_point(to_affine(inverse(performer.instance.placement())), performer.at("tail3"));
    };
    for (int step = 0; step < 300; ++step) performer.step(frame);
    const glm::vec3 hanging = tip();
    for (const float seconds : {frame, 0.0f, 1e-7f, -frame, 0.2f, 1e4f}) {
        performer.shift({50.0f, 3.0f, -20.0f}, 2.0f);
        for (int step = 0; step < 5; ++step) {
            performer.step(seconds);
            ASSERT_TRUE(near(tip(), hanging, 0.005f)) << seconds;
        }
    }
}

TEST(Springs, GiveWayToAClipThatAnimatesThem) {
    for (const bool always : {false, true}) {
        ChainSpec chain = hair;
        chain.always = always;
        Description description = with_tail(chain);
        play_still_clip(description, 1.0f).turning_joints.assign(description.skeleton.joint_count(), 1);
        Performer performer(description);
        performer.step(frame);
        EXPECT_EQ(performer.at("tail3").y < 1.59f, always);
    }
}

TEST(Springs, AtRestInAJointsSpaceIgnoreItsMotion) {
    for (const char* centre : {"hips", ""}) {
        const Description description =
            with_tail({.stiffness = 0.1f, .centre = centre}, {}, {.armature_scale = 100.0f, .has_odd_axes = true});
        Performer performer(description);
        const auto tip = [&] { return transform_point(inverse(performer.world_from("hips")), performer.at("tail3")); };
        performer.step(frame);
        const glm::vec3 at_rest = tip();
        for (int step = 0; step < 40; ++step) {
            const int hips = description.body.hips;
            Turned hook(
                hips, turn(3.0f * step, glm::normalize(glm::vec3(1, 2, 3))) * description.skeleton.rest[hips].rotation);
            performer.instance.set_placement(shaken(step * frame));
            performer.instance.update(frame);
            performer.instance.evaluate(performer.workspace, nullptr, &hook);
        }
        EXPECT_EQ(glm::distance(tip(), at_rest) < 1e-3f * glm::length(at_rest), *centre != 0);
    }
}

TEST(Springs, AndConstraintsWorkInABatchAsTheyDoAlone) {
    ChainSpec chain = hair;
    chain.whole_bones = true;
    chain.most_bend = 20.0f;
    Description description = with_tail(
        chain, {{.name = "back", .joint = "hips", .offset = {0, 0.2f, -0.1f}, .axis = {0, 0.3f, 0}, .radius = 0.15f},
                {.name = "shelf", .shape = ColliderShape::plane, .offset = {0, 1.3f, 0}, .axis = up_axis}});
    description.post.constraints = {
        {{.joint = "tail0", .kind = ConstraintKind::twist, .source = "wrist_l", .weight = 0.5f},
         {.joint = "tail0", .kind = ConstraintKind::aim, .source = "hips", .axis = forward_axis, .weight = 0.3f}}};
    description.model = std::make_shared<Model>(Model{.skin = {{description.skeleton.joint_count() - 1}}});
    const Character character = make_character(description);
    Workspace workspace(character);
    for (std::size_t target = simd_targets().size(); target-- > 0;) {
        use_simd_target(target);
        std::mt19937 random(1);
        std::vector<Instance> batch(19, Instance(character));
        for (int step = 0; step < 60; ++step) {
            // Some are new, some teleport, and some have more steps to take than others.
            for (Instance& instance : batch) {
                if (random() % 30 == 0) instance = Instance(character);
                if (random() % 5 == 0) instance.update(0.001 * (random() % 50));
                instance.set_placement(shaken(static_cast<float>(random() % 30 == 0 ? 9 : step) * frame));
            }
            std::vector<Instance> alone = batch;
            advance(batch, frame, workspace);
            for (std::size_t index = 0; index < batch.size(); ++index) {
                alone[index].update(frame);
                alone[index].evaluate(workspace);
                ASSERT_EQ(batch[index].palette().back().rows, alone[index].palette().back().rows)
                    << target << " " << step;
            }
        }
    }
}

TEST(Springs, MistakesAreNamed) {
    const auto refusal = [](ChainSpec chain) { return error_of([&] { return make_character(with_tail(chain)); }); };
    EXPECT_THAT(refusal({.drag = 2.0f}), testing::HasSubstr("drag is 2"));
    EXPECT_THAT(refusal({.colliders = {"nose"}}), testing::HasSubstr("unknown collider \"nose\""));
    EXPECT_THAT(refusal({.joints = {"knee_l"}}), testing::HasSubstr("must hang from"));
}

TEST(Constraints, RollCopyAndAim) {
    const auto follower = [](ConstraintSpec constraint, const glm::quat& wrist) {
        Description description = dummy();
        description.skeleton.add_joint("follower", description.body.arms[0].elbow, {{0.15f, 0.0f, 0.0f}});
        constraint.joint = "follower";
        description.post.constraints = {{constraint}};
        Performer performer(description);
        Turned hook(description.body.arms[0].wrist, wrist);
        performer.instance.evaluate(performer.workspace, nullptr, &hook);
        return transform_vector(performer.world_from("follower"), up_axis);
    };
    const glm::quat bent_and_rolled = turn(40, forward_axis) * turn(80, left_axis);
    for (const ConstraintKind kind : {ConstraintKind::twist, ConstraintKind::roll})
        EXPECT_TRUE(near(follower({.kind = kind, .source = "wrist_l", .weight = 0.5f}, bent_and_rolled),
                         turn(40, left_axis) * up_axis));
    EXPECT_TRUE(near(follower({.kind = ConstraintKind::rotation, .source = "wrist_l"}, bent_and_rolled),
                     bent_and_rolled * up_axis));
    EXPECT_TRUE(near(follower({.kind = ConstraintKind::aim, .source = "hips", .axis = up_axis}, no_rotation),
                     glm::normalize(glm::vec3(-0.65f, -0.45f, 0.0f))));
}

}  // namespace
}  // namespace sinew::test
