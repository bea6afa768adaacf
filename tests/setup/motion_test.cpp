#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "analysis/body/geometry.h"
#include "tests/setup/findings.h"
#include "tests/setup/mannequin.h"
#include "tests/support/analyse.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FloatNear;

constexpr float a_frame = 0.02f;  // Seconds.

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
