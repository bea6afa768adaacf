#include "sinew/gpu_posing.h"

#include <gmock/gmock.h>

#include "renderer/triangle_budget.h"
#include "tests/renderer/models.h"
#include "tests/runtime/random_graphs.h"
#include "tests/support/error_of.h"

namespace sinew::test {
namespace {

/// A chain two metres long, whose clips swing, shift and stretch every joint. One in three has stepped tracks.
Toy swinging_toy(Rng& rng) {
    Toy toy = rng.toy();
    Skeleton& skeleton = toy.description.skeleton;
    for (Transform& rest : skeleton.rest) rest.translation = 0.2f * up_axis;
    const auto any = [&rng](float most) {
        return glm::vec3(rng.between(-most, most), rng.between(-most, most), rng.between(-most, most));
    };
    for (Clip& clip : toy.description.clips) {
        RawClip raw(skeleton, clip.duration > 0.0f ? 31 : 1, clip.duration);
        if (rng.below(3) == 0) raw.stepped_joints.resize(raw.joint_count);
        for (int joint = 0; joint < raw.joint_count; ++joint) {
            const std::array ends{any(1.5f), any(1.0f), any(0.03f), any(0.05f)};
            for (int frame = 0; frame < raw.frame_count; ++frame) {
                const float swing = std::sin(0.15f * static_cast<float>(frame + joint));
                raw.pose(frame)[joint] = {(clip.is_additive() ? 0.0f : 0.2f) * up_axis + swing * ends[2],
                                          from_rotation_vector(ends[0] + swing * ends[1]), 1.0f + swing * ends[3]};
            }
            if (!raw.stepped_joints.empty()) raw.stepped_joints[joint] = rng.below(8);
        }
        clip.samples = make_clip(clip.name, raw).samples;
    }
    toy.description.model = std::make_shared<Model>(Model{.skin = {{10, moved(0.1f, -0.2f, 0.1f)}, {3}, {0}}});
    return toy;
}

float palette_gap(std::span<const Affine> a, std::span<const Affine> b) {
    float worst = 0.0f;
    for (std::size_t slot = 0; slot < a.size(); ++slot) {
        for (const glm::vec3& point : {glm::vec3(0.0f), 0.2f * up_axis, 0.2f * left_axis}) {
            const float gap = glm::distance(transform_point(a[slot], point), transform_point(b[slot], point));
            if (!(gap <= worst)) worst = std::isnan(gap) ? 1e9f : gap;
        }
    }
    return worst;
}

TEST(GpuPosing, MatchesTheCpuWithinAMillimetreOverRandomGraphs) {
    ASSERT_TRUE(renderer().abilities().poses_crowds);
    int exact_frames = 0;
    constexpr int seeds = 200;
    constexpr int frames = 60;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        Rng rng(seed);
        const Toy toy = swinging_toy(rng);
        Playing playing(toy.with(rng.tree(3, false, false)));
        const auto rig = std::make_shared<const GpuRig>(playing.instance.character());
        std::vector<GpuPlan> plans(frames);
        std::vector<std::vector<Affine>> expected(frames);
        for (int frame = 0; frame < frames; ++frame) {
            playing.instance.set(ParameterId{rng.below(12)}, rng.between(-1.5f, 1.5f));
            if (rng.below(40) == 0) playing.instance.play(ClipId{rng.below(8)}, {.weight = 0.7f});
            playing.step(rng.time_step());
            const std::span palette = playing.instance.palette();
            if (rig->write_plan(playing.instance, plans[frame])) expected[frame].assign(palette.begin(), palette.end());
        }
        const std::vector<Affine> posed = renderer().pose_on_gpu(rig, plans);
        for (std::size_t frame = 0; frame < frames; ++frame) {
            const std::span palette = std::span(posed).subspan(3 * frame, 3);
            ASSERT_LT(palette_gap(palette, std::vector<Affine>(3)), 10.0f) << "seed " << seed << ", frame " << frame;
            ASSERT_LT(palette_gap(expected[frame], palette), 1e-3f) << "seed " << seed << ", frame " << frame;
            exact_frames += expected[frame].empty() ? 0 : 1;
        }
    }
    // The rest are too tangled for 13 steps, or are in frozen or inertial transitions.
    EXPECT_GT(exact_frames, seeds * frames * 7 / 10);
}

TEST(GpuPosing, PosesMoreMembersThanOneAxisHasWorkGroups) {
    Rng rng(1);
    const Toy toy = swinging_toy(rng);
    Playing playing(toy.with(clip(toy.description.clips[0].name)));
    const auto rig = std::make_shared<const GpuRig>(playing.instance.character());
    std::vector<GpuPlan> plans(66'000);
    std::vector<Affine> expected;
    for (GpuPlan& plan : plans) {
        playing.step(0.013);
        ASSERT_TRUE(rig->write_plan(playing.instance, plan));
        std::ranges::copy(playing.instance.palette(), std::back_inserter(expected));
    }
    ASSERT_GT(palette_gap(std::span(expected).first(3), std::span(expected).last(3)), 0.01f);
    EXPECT_LT(palette_gap(expected, renderer().pose_on_gpu(rig, plans)), 1e-3f);
}

TEST(GpuPosing, SaysWhenAPlanIsOnlyNearThePose) {
    Toy toy(2);
    toy.add_still("low", 1.0f);
    toy.add_still("high", 2.0f);
    toy.add_parameter("go", ParameterKind::flag);
    toy.description.model = std::make_shared<Model>(Model{.skin = {{0}}});
    const Character character =
        toy.with(machine({clip("low"), clip("high")}, {when_go("low", "high", true, TransitionKind::inertial)}));
    Playing playing(character);
    const auto rig = std::make_shared<const GpuRig>(character);
    GpuPlan plan{.user = {7, 8}};
    EXPECT_TRUE(rig->write_plan(playing.step(0.1).instance, plan));
    EXPECT_FALSE(GpuRig(character, 0).write_plan(playing.instance, plan));
    EXPECT_FALSE(rig->write_plan(Instance(toy.with(clip("low"))), plan));
    EXPECT_FALSE(rig->write_plan(playing.set("go", 1.0f).step(0.1).instance, plan));
    EXPECT_NEAR(renderer().pose_on_gpu(rig, {&plan, 1})[0].translation().x, 2.0f, 1e-5f);
    EXPECT_TRUE(rig->write_plan(playing.step(1.0).instance, plan));
    EXPECT_THAT(plan.user, testing::ElementsAre(7, 8));
}

TEST(GpuPosing, RefusesMoreJointsThanSharedMemoryHolds) {
    Toy toy(GpuRig::max_joints + 1);
    toy.add_still("still", 0.0f);
    EXPECT_THAT(error_of([&] { return GpuRig(toy.with(clip("still"))); }), testing::HasSubstr("limit of 682"));
}

TEST(TriangleBudget, SettlesWhereTheGpuKeepsUp) {
    for (const double seconds_at_most : {0.002, 0.05, 0.3}) {
        TriangleBudget budget;
        const auto frame_seconds = [&] { return 0.001 + seconds_at_most * budget.density() / TriangleBudget::most; };
        for (int frame = 0; frame < 200; ++frame) budget.follow(frame_seconds());
        const double settled = budget.density();
        budget.follow(frame_seconds());
        EXPECT_NEAR(budget.density(), settled, 1e-3 * settled);
        EXPECT_LT(frame_seconds(), 1.01 * TriangleBudget::affordable_seconds);
        EXPECT_TRUE(settled == TriangleBudget::most || frame_seconds() > 0.75 * TriangleBudget::affordable_seconds);
    }
}

}  // namespace
}  // namespace sinew::test
