#include <random>

#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "analysis/body/geometry.h"
#include "analysis/retarget/feet.h"
#include "tests/setup/findings.h"
#include "tests/setup/mannequin.h"
#include "tests/support/analyse.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

glm::vec3 direction(const Mannequin& mannequin, const RawClip& clip, int frame, const std::string& from,
                    const std::string& to) {
    const std::vector<Affine> pose = to_model_space(mannequin.skeleton(), clip.pose(frame));
    return glm::normalize(pose[mannequin.joint(to)].translation() - pose[mannequin.joint(from)].translation());
}

TEST(Retargeting, GivesWhatTheTargetWouldHaveDoneItself) {
    const Stepping stepping{.travels = true};
    const Mannequin source(
        {.has_odd_axes = true, .has_mesh = false, .arm_drop = 45.0f, .facing = 180.0f, .size = 40.0f});
    for (int convention = 0; convention <= static_cast<int>(Convention::blender_ik); ++convention) {
        SCOPED_TRACE(convention);
        const Mannequin target({.convention = static_cast<Convention>(convention),
                                .is_nameless = convention == 0,
                                .facing = 90.0f,
                                .size = 0.7f});
        const auto sources = target.sources();
        source.lend(*sources, "walk", source.gait(stepping));
        const Analysis analysis = analyse_with_roles(sources);
        EXPECT_TRUE(analysis.clips[0].is_retargeted);
        EXPECT_NEAR(analysis.clips[0].facts.speed, 0.7f * 1.2f, 0.005f);

        const RawClip expected = target.gait(stepping);
        const RawClip actual = authored_clip(analysis, 0);
        for (const char* part :
             {"hips", "head", "knee_l", "ankle_r", "toe_r", "elbow_l", "wrist_r", "Thumb1_l", "Pinky3_r"}) {
            for (const int frame : {0, 17, 44}) {
                EXPECT_TRUE(near(position_in(target.skeleton(), actual, frame, target.joint(part)),
                                 position_in(target.skeleton(), expected, frame, target.joint(part)), 1e-3f))
                    << part;
            }
        }
    }
}

TEST(Retargeting, SpacesTheArmsAndTurnsTheReferencePose) {
    const Mannequin source({.has_mesh = false, .thigh = 0.5f});
    const Mannequin target({.convention = Convention::unreal, .has_odd_axes = true});
    const auto sources = target.sources();
    source.lend(*sources, "idle", source.idle());
    const auto spread = [&](const BodySpec& body) {
        const RawClip idle = authored_clip(analyse_sources(sources, body), 0);
        const auto at = [&](const char* part) { return position_in(target.skeleton(), idle, 0, target.joint(part)); };
        const glm::vec3 arm = at("elbow_l") - at("shoulder_l");
        return glm::degrees(std::atan2(arm.x, -arm.y));
    };
    const std::string shoulder = target.skeleton().names[target.joint("shoulder_l")];
    EXPECT_NEAR(spread({.arm_spacing = 10.0f}) - spread({}), 10.0f, 0.5f);
    EXPECT_NEAR(spread({.joints = {{.name = shoulder, .retarget_turn = {0, 0, 10}}}}) - spread({}), 10.0f, 0.5f);
}

TEST(Retargeting, ToItselfChangesNothing) {
    std::mt19937 random(3);
    const auto wobble = [&] {
        std::uniform_real_distribution share(-0.02f, 0.02f);
        return glm::vec3(share(random), share(random), share(random));
    };
    for (int convention = 0; convention <= static_cast<int>(Convention::blender_ik); ++convention) {
        for (const bool is_renamed : {false, true}) {
            SCOPED_TRACE(testing::Message() << convention << (is_renamed ? ", renamed" : ""));
            Build build{.convention = static_cast<Convention>(convention), .has_odd_axes = true, .arm_drop = 45.0f};
            const Mannequin mannequin(build);
            // Every joint slides, turns and stretches: twist joints and IK targets too.
            RawClip walk = mannequin.gait({.travels = true});
            for (Transform& joint : walk.pose(20)) {
                joint = {joint.translation + wobble(), joint.rotation * from_rotation_vector(wobble()),
                         joint.scale + wobble()};
            }
            const auto sources = mannequin.sources();
            build.is_nameless = is_renamed;
            Mannequin(build).lend(*sources, "walk", walk);
            const Analysis analysis = analyse_with_roles(sources);
            ASSERT_TRUE(analysis.clips[0].is_retargeted);
            const RawClip copy = authored_clip(analysis, 0);
            for (int joint = 0; joint < walk.joint_count; ++joint) {
                SCOPED_TRACE(mannequin.skeleton().names[joint]);
                EXPECT_TRUE(near(copy.pose(20)[joint].translation, walk.pose(20)[joint].translation));
                EXPECT_TRUE(near(copy.pose(20)[joint].scale, walk.pose(20)[joint].scale));
                EXPECT_LT(degrees_between(copy.pose(20)[joint].rotation, walk.pose(20)[joint].rotation), 0.05f);
            }
        }
    }
}

TEST(Retargeting, KnowsItsOwnSkeletonRenamedPosedAndWrapped) {
    const Mannequin target({.convention = Convention::unreal, .has_odd_axes = true});
    const Mannequin source({.convention = Convention::unreal, .is_nameless = true, .has_odd_axes = true});
    RawClip run = source.gait(running);
    run.pose(10)[source.joint("wrist_l")].translation *= 1.3f;
    run.pose(10)[source.joint("forearm_twist_l")].rotation = turn(30.0f, left_axis);

    // The clip's file rests in its first frame, under a root that the model lacks.
    const Transform wrapping{{0.0f, 0.2f, 0.0f}, turn(-90.0f, left_axis)};
    Skeleton wrapped;
    wrapped.add_joint("wrapping", no_joint, wrapping);
    const auto unwrap = [&](int frame, int joint) {
        const Transform& local = run.pose(frame)[joint];
        const bool is_root = source.skeleton().parents[joint] == no_joint;
        return is_root ? decompose(inverse(to_affine(wrapping)) * to_affine(local)) : local;
    };
    for (int joint = 0; joint < run.joint_count; ++joint)
        wrapped.add_joint(source.skeleton().names[joint], source.skeleton().parents[joint] + 1, unwrap(0, joint));
    RawClip clip(wrapped, run.frame_count, run.duration);
    for (int frame = 0; frame < run.frame_count; ++frame) {
        for (int joint = 0; joint < run.joint_count; ++joint) clip.pose(frame)[joint + 1] = unwrap(frame, joint);
    }

    const auto sources = target.sources();
    sources->clips.push_back({"run", "run", "run.fbx", clip, std::make_shared<const Skeleton>(wrapped)});
    const RawClip copy = authored_clip(analyse_with_roles(sources), 0);
    for (int joint = 0; joint < run.joint_count; ++joint) {
        SCOPED_TRACE(target.skeleton().names[joint]);
        EXPECT_TRUE(
            near(position_in(target.skeleton(), copy, 10, joint), position_in(target.skeleton(), run, 10, joint)));
        EXPECT_LT(degrees_between(copy.pose(10)[joint].rotation, run.pose(10)[joint].rotation), 0.05f);
    }
}

TEST(Retargeting, TakesASkeletonScaledAtItsRootForAnother) {
    const Mannequin mannequin({});
    Skeleton giant = mannequin.skeleton();
    RawClip walk = mannequin.gait({.travels = true});
    const RawClip expected = walk;
    const Transform doubled{.scale = glm::vec3(2.0f)};
    transform_roots(mannequin.skeleton(), doubled, giant.rest);
    for (int frame = 0; frame < walk.frame_count; ++frame) transform_roots(giant, doubled, walk.pose(frame));
    const auto sources = mannequin.sources();
    sources->clips.push_back({"walk", "walk", "walk.fbx", walk, std::make_shared<const Skeleton>(giant)});
    const int head = mannequin.joint("head");
    EXPECT_TRUE(near(position_in(mannequin.skeleton(), authored_clip(analyse_with_roles(sources), 0), 17, head),
                     position_in(mannequin.skeleton(), expected, 17, head), 1e-3f));
}

TEST(Retargeting, ToAnotherSizeKeepsBoneLengthsAndCopiesNamesakes) {
    const Mannequin source({.convention = Convention::unreal});
    const Mannequin target({.convention = Convention::unreal, .size = 0.8f});
    const int twist = source.joint("forearm_twist_l");
    const int wrist = source.joint("wrist_l");
    RawClip walk = source.gait({});
    walk.pose(20)[twist].rotation = turn(30.0f, left_axis);
    walk.pose(20)[wrist].translation *= 1.2f;
    const auto sources = target.sources();
    source.lend(*sources, "walk", walk);
    const RawClip moved = authored_clip(analyse_with_roles(sources), 0);
    EXPECT_LT(degrees_between(moved.pose(20)[twist].rotation, walk.pose(20)[twist].rotation), 0.05f);
    EXPECT_TRUE(near(moved.pose(20)[wrist].translation, target.skeleton().rest[wrist].translation));
}

TEST(Retargeting, KeepsFeetPlantedAndLimbsAlignedOnOtherProportions) {
    const Mannequin source({.has_mesh = false});
    const Mannequin target(
        {.convention = Convention::unreal, .has_odd_axes = true, .arm_drop = 45.0f, .thigh = 0.31f, .shin = 0.29f});
    const RawClip walk = source.gait({});
    const auto sources = target.sources();
    source.lend(*sources, "walk", walk);
    const Analysis analysis = analyse_with_roles(sources);
    const PreparedClip prepared = prepare_clip(analysis, 0);
    EXPECT_NEAR(prepared.facts.speed, 1.2f * 0.6f / 0.84f, 0.005f);
    EXPECT_LT(worst_slide(analysis, prepared), 0.01f);

    const RawClip moved = authored_clip(analysis, 0);
    const auto at = [&](const char* part) { return position_in(target.skeleton(), moved, 18, target.joint(part)); };
    EXPECT_NEAR(at("ankle_l").y, 0.08f, 1e-3f);
    EXPECT_TRUE(near(at("ik_foot_l"), at("ankle_l")));
    for (const auto& [from, to] :
         {std::pair{"hip_l", "knee_l"}, {"knee_r", "ankle_r"}, {"shoulder_l", "elbow_l"}, {"elbow_r", "wrist_r"}}) {
        EXPECT_TRUE(
            near(direction(target, moved, 18, from, to), direction(source, walk, 18, from, to), glm::radians(5.0f)))
            << from;
    }
    const int twist = target.joint("arm_twist_l");
    EXPECT_EQ(moved.pose(18)[twist].rotation, target.skeleton().rest[twist].rotation);
}

TEST(Retargeting, BendsAnOverextendedKneeTheRightWay) {
    for (const float way : {1.0f, -1.0f}) {
        std::array<JointPose, 3> pose;
        const glm::vec3 thigh(0.0f, -0.5f, -0.05f * way);
        pose[0].position = up_axis;
        pose[1].position = up_axis + thigh;
        pose[2].position = glm::vec3(0.0f);
        bend_leg({.hip = 0, .knee = 1, .ankle = 2}, 0.2f * up_axis, way * forward_axis, pose);
        EXPECT_TRUE(near(pose[0].turn * thigh, {0.0f, -0.4f, 0.3041f * way}, 1e-3f));
    }
}

TEST(Retargeting, SeesThroughASourceWhoseRestPoseIsItsFirstFrame) {
    const Mannequin source({.convention = Convention::unreal, .has_odd_axes = true, .has_mesh = false});
    const Mannequin target({});
    const RawClip run = source.gait(running);
    Skeleton posed = source.skeleton();
    posed.rest.assign(run.pose(0).begin(), run.pose(0).end());
    const auto sources = target.sources();
    sources->clips.push_back({"run", "run", "run.fbx", run, std::make_shared<const Skeleton>(posed)});
    const RawClip actual = authored_clip(analyse_with_roles(sources), 0);
    const RawClip expected = target.gait(running);
    for (const char* part : {"head", "knee_l", "toe_l", "toe_r", "wrist_l", "Index3_r"}) {
        EXPECT_TRUE(near(position_in(target.skeleton(), actual, 10, target.joint(part)),
                         position_in(target.skeleton(), expected, 10, target.joint(part)), 0.005f))
            << part;
    }
}

TEST(Retargeting, FollowsAnEditedMap) {
    const Mannequin source({});
    const Mannequin target({.convention = Convention::unreal});
    const auto sources = target.sources();
    source.lend(*sources, "walk", source.gait({}));
    EXPECT_THAT(analyse_with_roles(sources).retarget_maps.at(0).pairs,
                Contains(JointPairSpec{"calf_l", "mixamorig:LeftLeg"}));

    const Analysis analysis = analyse_with_roles(sources, {.retarget = {{"lowerarm_l", ""}}});
    const int elbow = target.joint("elbow_l");
    EXPECT_EQ(authored_clip(analysis, 0).pose(9)[elbow].rotation, target.skeleton().rest[elbow].rotation);
    EXPECT_THROW((void)analyse_with_roles(sources, {.retarget = {{"no such joint", ""}}}), SpecError);
}

TEST(Borrowing, FillsOnlyWhatAHumanoidLacks) {
    const Mannequin lender({});
    auto lent = lender.sources(
        {{"idle", lender.idle()}, {"walk", lender.gait({})}, {"run", lender.gait(running)}, {"bow", lender.idle()}});
    int loads = 0;
    const Lender lend = [&] {
        ++loads;
        return lent;
    };
    const Mannequin target({.convention = Convention::biped, .size = 0.5f});
    Analysis analysis =
        analyse_with_roles(target.sources({{"run", target.gait({})}}), {.roles = {{"walk", "run"}}}, lend);
    EXPECT_THAT(analysis.roles, ElementsAre(Role{"idle", "idle"}, Role{"walk", "run"}, Role{"run", "run (borrowed)"}));
    EXPECT_NEAR(analysis.clips[2].facts.speed, 1.75f, 0.01f);
    EXPECT_THAT(analysis.problems, notice("borrowed"));
    EXPECT_THAT(borrow_clips(analysis, lent, {"bow", "run", "fly", "bow"}), ElementsAre(3, 2, -1, 3));

    (void)analyse_with_roles(lent, {}, lend);
    EXPECT_EQ(loads, 1);
}

}  // namespace
}  // namespace sinew::test
