#include <random>

#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "analysis/body/geometry.h"
#include "tests/setup/mannequin.h"
#include "tests/support/analyse.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::FloatNear;
using testing::HasSubstr;

constexpr float a_frame = 0.02f;  // Seconds.

auto notice(const std::string& text) {
    return Contains(Field(&Problem::message, HasSubstr(text)));
}

float degrees_between(const glm::quat& a, const glm::quat& b) {
    return glm::degrees(glm::length(to_rotation_vector(b * glm::conjugate(a))));
}

/// The fastest that a planted ankle moves over the ground.
float worst_slide(const Analysis& analysis, const PreparedClip& prepared) {
    const RawClip& raw = prepared.raw;
    float worst = 0.0f;
    for (const Leg& leg : analysis.body.legs) {
        const auto ankle = [&](int frame) {
            return transform_point(to_affine(prepared.clip.root_at(raw.time_of(frame))),
                                   position_in(analysis.skeleton, raw, frame, leg.ankle));
        };
        for (int frame = 1; frame < raw.frame_count; ++frame) {
            if (raw.channels(frame - 1)[leg.contact_channel] + raw.channels(frame)[leg.contact_channel] < 2.0f)
                continue;
            worst = std::max(worst, glm::distance(ankle(frame - 1), ankle(frame)) / raw.time_of(1));
        }
    }
    return worst;
}

/// A wheel that turns 15 degrees a frame at 24 frames a second, keyed at each of `frames`.
Analysis wheel(const std::vector<int>& frames) {
    const auto sources = std::make_shared<Sources>(Sources{.model = std::make_shared<Model>()});
    sources->skeleton.add_joint("wheel", no_joint, {});
    const int count = static_cast<int>(frames.size());
    RawClip raw(sources->skeleton, count, static_cast<float>(count - 1) / 24.0f);
    for (int i = 0; i < count; ++i) raw.pose(i)[0].rotation = turn(15.0f * static_cast<float>(frames[i]), up_axis);
    sources->clips.push_back({"spin", "spin", "wheel.glb", raw});
    return analyse_with_roles(sources);
}

std::vector<int> from_to(int first, int last) {
    std::vector<int> frames;
    for (int frame = first; frame <= last; ++frame) frames.push_back(frame);
    return frames;
}

TEST(Loops, HaveNoHitchHoweverTheirEndsAreStored) {
    std::vector<int> late_start = from_to(0, 25);
    late_start[0] = 1;  // Nothing is keyed before frame 1, so frame 0 holds it.
    std::vector<int> doubled_end = from_to(0, 25);
    doubled_end.back() = 24;
    for (const auto& frames : {from_to(0, 24), from_to(1, 25), from_to(0, 23), late_start, doubled_end}) {
        const PreparedClip loop = prepare_clip(wheel(frames), 0);
        EXPECT_TRUE(loop.clip.loops);
        EXPECT_NEAR(loop.clip.duration, 1.0f, 1e-5f);
        ASSERT_EQ(loop.raw.frame_count, 25);
        for (int frame = 0; frame < 24; ++frame) {
            EXPECT_NEAR(degrees_between(loop.raw.pose(frame)[0].rotation, loop.raw.pose((frame + 1) % 24)[0].rotation),
                        15.0f, 0.01f);
        }
        EXPECT_EQ(loop.raw.pose(24)[0].rotation, loop.raw.pose(0)[0].rotation);
    }
}

TEST(Loops, AreNotSeenInAHalfTurnButCanBeAskedFor) {
    const Analysis analysis = wheel(from_to(0, 6));
    EXPECT_FALSE(analysis.clips[0].facts.loops);
    EXPECT_EQ(analysis.role("idle"), "spin");
    const RawClip forced = prepare_clip(analysis, 0, {.loop = true}).raw;
    EXPECT_EQ(forced.pose(6)[0].rotation, forced.pose(0)[0].rotation);
}

TEST(Gaits, PlayAlikeInPlaceOrTravellingOnAnyRig) {
    for (const Convention convention : {Convention::mixamo, Convention::blender_ik, Convention::biped}) {
        for (const bool travels : {false, true}) {
            const Mannequin mannequin({.convention = convention, .has_odd_axes = true, .facing = 90.0f});
            const Analysis analysis = analyse_with_roles(
                mannequin.sources({{"a", mannequin.gait({.left_down = 0.25f, .travels = travels})}}));
            const PreparedClip walk = prepare_clip(analysis, 0);
            EXPECT_EQ(walk.facts.in_place, !travels);
            ASSERT_EQ(walk.clip.root_track.size(), 2U);
            EXPECT_TRUE(near(walk.clip.root_track[1].position, {0.0f, 0.0f, 1.2f}, 0.005f));
            EXPECT_THAT(walk.clip.foot_downs, ElementsAre(FloatNear(0.25f, a_frame), FloatNear(0.75f, a_frame)));
            EXPECT_LT(worst_slide(analysis, walk), 0.01f);

            // The bob stays, the travel goes, and the root joint, which never moved, still does not.
            EXPECT_TRUE(near(position_in(analysis.skeleton, walk.raw, 15, mannequin.joint("hips")), {0.0f, 0.84f, 0.0f},
                             1e-3f));
            EXPECT_TRUE(near(position_in(analysis.skeleton, walk.raw, 30, mannequin.joint("hips")), {0.0f, 0.82f, 0.0f},
                             1e-3f));
            EXPECT_TRUE(near(walk.raw.pose(30)[0].translation, glm::vec3(0.0f)));

            const int left = analysis.body.legs[0].contact_channel;
            EXPECT_EQ(walk.raw.channels(33)[left], 1.0f);  // Mid-stance.
            EXPECT_EQ(walk.raw.channels(3)[left], 0.0f);   // Mid-swing.
        }
    }
}

TEST(Gaits, AreFullyInContactThroughABriefStance) {
    const Mannequin mannequin({});
    const RawClip sprint = mannequin.gait({.speed = 7.0f, .period = 0.6f, .duty = 1.0f / 6.0f, .left_down = 0.25f});
    const Analysis analysis = analyse_with_roles(mannequin.sources({{"a", sprint}}));
    const RawClip raw = prepare_clip(analysis, 0).raw;
    const int left = analysis.body.legs[0].contact_channel;
    for (int frame = 10; frame <= 14; ++frame) EXPECT_EQ(raw.channels(frame)[left], 1.0f);  // Down from 9 to 15.
    EXPECT_EQ(raw.channels(4)[left], 0.0f);
    EXPECT_EQ(raw.channels(20)[left], 0.0f);
}

TEST(Gaits, CountStridesAndKnowTheFirstFoot) {
    const Mannequin mannequin({});
    const ClipFacts facts =
        analyse_with_roles(mannequin.sources({{"a", mannequin.gait({.left_down = 0.7f, .strides = 2.0f})}}))
            .clips[0]
            .facts;
    EXPECT_EQ(facts.strides, 2);
    EXPECT_FALSE(facts.starts_left);
    EXPECT_THAT(facts.foot_downs, testing::Pointwise(FloatNear(a_frame), {0.7f, 1.2f, 1.7f, 0.2f}));
}

TEST(Gaits, GainTheClosingFrameThatATravellingLoopLacks) {
    const Mannequin mannequin({});
    const RawClip whole = mannequin.gait({.travels = true});
    const Analysis analysis =
        analyse_with_roles(mannequin.sources({{"a", whole.resampled(0.0f, whole.time_of(59), 60)}}));
    const PreparedClip walk = prepare_clip(analysis, 0);
    EXPECT_NEAR(walk.clip.duration, 1.0f, 1e-4f);
    EXPECT_NEAR(walk.facts.speed, 1.2f, 0.005f);
    EXPECT_LT(worst_slide(analysis, walk), 0.01f);
}

TEST(Gaits, AreCutFromATakeThatStartsInATPoseAndHeadsAnywhere) {
    const Mannequin mannequin({.has_mesh = false});
    RawClip take = mannequin.gait({.strides = 3.4f, .heading = 130.0f, .travels = true});
    std::copy(mannequin.skeleton().rest.begin(), mannequin.skeleton().rest.end(), take.pose(0).begin());
    const Analysis analysis = analyse_with_roles(mannequin.sources({{"02_01", take}}));
    ASSERT_EQ(analysis.role("walk"), "02_01");
    const PreparedClip walk = prepare_clip(analysis, 0);
    EXPECT_TRUE(walk.facts.is_cut && walk.clip.loops);
    EXPECT_NEAR(walk.clip.duration, 1.0f, a_frame);
    EXPECT_TRUE(near(walk.clip.root_track.back().position, {0.0f, 0.0f, 1.2f}, 0.03f));
    EXPECT_NEAR(position_in(analysis.skeleton, walk.raw, 0, mannequin.joint("hip_l")).x, 0.1f, 1e-3f);
    EXPECT_LT(worst_slide(analysis, walk), 0.03f);
    EXPECT_THAT(analysis.problems, notice("one stride is cut"));
}

TEST(Gaits, InSlowMotionAreGivenANaturalRate) {
    const Mannequin mannequin({});
    RawClip slow = mannequin.gait({});
    slow.duration = 6.0f;
    const ClipFacts facts = analyse_with_roles(mannequin.sources({{"a", slow}})).clips[0].facts;
    EXPECT_NEAR(facts.speed, 0.2f, 1e-3f);
    EXPECT_NEAR(facts.natural_rate, 5.5f, 0.01f);  // 6 s against 3.7 sqrt(0.84 / 9.81) = 1.08 s.
}

TEST(Gaits, AreNotSeenInAStepThatIsTakenBack) {
    const Mannequin mannequin({});
    const RawClip walk = mannequin.gait({});
    RawClip lunge(mannequin.skeleton(), 121, 2.0f);
    for (int frame = 0; frame <= 120; ++frame) {
        const auto pose = walk.pose(std::max(30 - std::abs(frame - 60), 0));
        std::copy(pose.begin(), pose.end(), lunge.pose(frame).begin());
    }
    const PreparedClip prepared = prepare_clip(analyse_with_roles(mannequin.sources({{"a", lunge}})), 0);
    EXPECT_FALSE(prepared.facts.is_gait);
    EXPECT_TRUE(prepared.clip.root_track.empty());
}

TEST(Gaits, HurryARunThatIsNoFasterThanTheWalk) {
    const Mannequin mannequin({});
    const Analysis analysis =
        analyse_with_roles(mannequin.sources({{"walk", mannequin.gait({})}, {"run", mannequin.gait({.speed = 0.9f})}}));
    EXPECT_EQ(analysis.clips[0].facts.natural_rate, 1.0f);
    EXPECT_FLOAT_EQ(analysis.clips[1].facts.natural_rate, 2.0f);  // To one and a half times 1.2 m/s.
}

TEST(RootMotion, OfAOneShotKeepsItsTurn) {
    const Mannequin mannequin({.has_odd_axes = true});
    const Analysis analysis =
        analyse_with_roles(mannequin.sources({{"a", mannequin.glide({1.0f, 0.0f, 2.0f}, 90.0f)}}));
    const PreparedClip turning = prepare_clip(analysis, 0);
    EXPECT_FALSE(turning.clip.loops);
    EXPECT_TRUE(near(turning.clip.root_at(1.0f).position, {0.5f, 0.0f, 1.0f}));
    EXPECT_NEAR(turning.clip.root_at(2.0f).heading, pi / 2.0f, 1e-4f);
    EXPECT_TRUE(near(position_in(analysis.skeleton, turning.raw, 120, mannequin.joint("hip_l")), {0.1f, 0.92f, 0.0f}));

    const PreparedClip kept = prepare_clip(analysis, 0, {.root_motion = RootMotion::keep});
    EXPECT_TRUE(kept.clip.root_track.empty());
    EXPECT_TRUE(near(position_in(analysis.skeleton, kept.raw, 120, mannequin.joint("hip_l")), {1.0f, 0.92f, 1.9f}));
}

TEST(ClipSettings, ReplaceWhatWasMeasuredAndAreChecked) {
    const Mannequin mannequin({});
    const Analysis analysis = analyse_with_roles(mannequin.sources({{"a", mannequin.gait({.strides = 2.0f})}}));
    const PreparedClip set =
        prepare_clip(analysis, 0, {.range = glm::vec2(0.5f, 1.5f), .foot_downs = {{0.4f, 0.9f}}, .speed = 2.0f});
    EXPECT_EQ(set.raw.frame_count, 61);
    EXPECT_THAT(set.clip.foot_downs, ElementsAre(0.4f, 0.9f));
    EXPECT_NEAR(set.clip.velocity().y, 2.0f, 1e-4f);
    EXPECT_TRUE(prepare_clip(analysis, 0, {.root_motion = RootMotion::in_place}).clip.root_track.empty());

    EXPECT_THROW((void)prepare_clip(analysis, 0, {.range = glm::vec2(1.0f, 3.0f)}), SpecError);
    EXPECT_THROW((void)prepare_clip(analysis, 0, {.foot_downs = {{0.1f}}}), SpecError);
    EXPECT_THROW((void)prepare_clip(analysis, 0, {.foot_downs = {{0.1f, 2.5f}}}), SpecError);
    EXPECT_THROW((void)prepare_clip(analysis, 0, {.foot_downs = {{0.1f, 1.0f, 0.5f, 1.5f}}}), SpecError);
    EXPECT_THROW((void)prepare_clip(analysis, 0, {.speed = -1.0f}), SpecError);
}

TEST(Roles, ComeFromTheMotionWhenNamesSayNothing) {
    const Mannequin mannequin({.is_nameless = true});
    const Analysis analysis = analyse_with_roles(mannequin.sources({
        {"a", mannequin.t_pose()},
        {"b", mannequin.gait({.direction = 180.0f})},
        {"c", mannequin.gait({.speed = 0.6f, .direction = -90.0f})},
        {"d", mannequin.gait({.speed = 0.8f, .crouch = 0.25f})},
        {"e", mannequin.gait({.speed = 2.4f, .period = 0.75f, .duty = 0.38f})},
        {"f", mannequin.gait(running)},
        {"g", mannequin.gait({})},
        {"h", mannequin.idle()},
        {"i", mannequin.gait({.direction = 45.0f})},
    }));
    EXPECT_THAT(analysis.roles, ElementsAre(Role{"idle", "h"}, Role{"walk", "g"}, Role{"jog", "e"}, Role{"run", "f"},
                                            Role{"walk_back", "b"}, Role{"strafe_right", "c"},
                                            Role{"walk_forward_left", "i"}, Role{"crouch_walk", "d"}));
}

TEST(Roles, TakeANamelessBriskWalkWhoseFeetLiftEarly) {
    const Mannequin mannequin({});
    const RawClip brisk = mannequin.gait({.speed = 2.0f, .period = 0.9f, .duty = 0.38f});
    const RawClip run = mannequin.gait({.speed = 5.0f, .period = 0.6f, .duty = 0.22f});
    EXPECT_THAT(analyse_with_roles(mannequin.sources({{"a", run}, {"b", brisk}})).roles,
                testing::IsSupersetOf({Role{"walk", "b"}, Role{"run", "a"}}));
}

TEST(Roles, PreferAJogToASprintThatNobodyKeepsUp) {
    const Mannequin mannequin({});
    const auto run_beside_sprint_at = [&mannequin](float speed) {
        const RawClip jog = mannequin.gait({.speed = 3.0f, .period = 0.75f, .duty = 0.3f});
        const RawClip sprint = mannequin.gait({.speed = speed, .period = 0.6f, .duty = 1.1f / speed});
        return analyse_with_roles(mannequin.sources({{"Jog", jog}, {"Sprint", sprint}})).roles;
    };
    EXPECT_THAT(run_beside_sprint_at(4.5f), testing::Contains(Role{"run", "Sprint"}));
    EXPECT_THAT(run_beside_sprint_at(8.0f), testing::Contains(Role{"run", "Jog"}));
}

TEST(Roles, PreferPlainNamesButNotOverTheMotion) {
    const Mannequin mannequin({});
    const auto sources = mannequin.sources({{"Walk", mannequin.gait({.direction = 180.0f})},
                                            {"Idle", mannequin.t_pose()},
                                            {"Walk_Injured", mannequin.gait({})},
                                            {"Walk_Fwd", mannequin.gait({})},
                                            {"Torch_Idle", mannequin.idle()},
                                            {"Idle_Loop", mannequin.idle()}});
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_EQ(analysis.role("walk"), "Walk_Fwd");
    EXPECT_EQ(analysis.role("idle"), "Idle_Loop");
    EXPECT_EQ(analyse_with_roles(sources, {.roles = {{"walk", "Walk_Injured"}}}).role("walk"), "Walk_Injured");
    EXPECT_THROW((void)analyse_with_roles(sources, {.roles = {{"walk", "Stroll"}}}), SpecError);
}

TEST(Roles, GetStandInsWithANotice) {
    const Mannequin mannequin({});
    const Analysis analysis =
        analyse_with_roles(mannequin.sources({{"T", mannequin.t_pose()}, {"a", mannequin.gait({})}}));
    EXPECT_EQ(analysis.role("run"), "a");
    EXPECT_THAT(analysis.problems, notice("no run was found"));
    EXPECT_THAT(analysis.problems, notice("no idle was found"));
    const RawClip idle = prepare_clip(analysis, analysis.find_clip(analysis.role("idle"))).raw;
    EXPECT_LT(position_in(analysis.skeleton, idle, 0, mannequin.joint("wrist_l")).y, 0.9f);
    EXPECT_NEAR(position_in(analysis.skeleton, idle, 0, mannequin.joint("ankle_l")).z,
                position_in(analysis.skeleton, idle, 0, mannequin.joint("ankle_r")).z, 0.02f);
}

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

TEST(RootMotion, TakesTheRiseOfAClimbWhenAsked) {
    const Mannequin mannequin({});
    const Analysis analysis =
        analyse_with_roles(mannequin.sources({{"climb", mannequin.glide({0.0f, 1.5f, 0.5f}, 0.0f)}}));
    const auto hips_rise = [&](const PreparedClip& clip) {
        const auto height = [&](int frame) {
            return position_in(analysis.skeleton, clip.raw, frame, mannequin.joint("hips")).y;
        };
        return height(clip.raw.frame_count - 1) - height(0);
    };
    EXPECT_NEAR(hips_rise(prepare_clip(analysis, 0, {.loop = false})), 1.5f, 0.01f);
    const PreparedClip climb = prepare_clip(analysis, 0, {.loop = false, .vertical = true});
    EXPECT_NEAR(hips_rise(climb), 0.0f, 0.01f);
    EXPECT_TRUE(near(climb.clip.root_at(climb.clip.duration).position, {0.0f, 1.5f, 0.5f}, 0.01f));
}

}  // namespace
}  // namespace sinew::test
