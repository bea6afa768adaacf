#include <random>

#include <gmock/gmock.h>

#include "compress/compress.h"
#include "pose/compressed_samples.h"
#include "pose/kernels.h"
#include "sinew/error.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

/// An arm of 30 cm bones, with a branch every fifth joint.
Skeleton arm(int joints) {
    Skeleton skeleton;
    for (int joint = 0; joint < joints; ++joint) {
        skeleton.add_joint("joint", joint % 5 == 4 ? 0 : joint - 1, {{0.0f, 0.3f, 0.0f}, turn(20, left_axis)});
    }
    skeleton.add_channel("contact");
    return skeleton;
}

RawClip waving(const Skeleton& skeleton, int frames, unsigned seed) {
    std::mt19937 random(seed);
    const auto any = [&random] { return std::uniform_real_distribution(-1.0f, 1.0f)(random); };
    RawClip clip(skeleton, frames, static_cast<float>(frames - 1) / 30.0f);
    for (int joint = 0; joint < clip.joint_count; ++joint) {
        const glm::vec3 rates(3 * any(), 5 * any(), 7 * any());
        const auto kind = random() % 5;
        for (int frame = 0; frame < frames; ++frame) {
            const float time = clip.time_of(frame);
            Transform& local = clip.pose(frame)[joint];
            if (kind == 0) local.rotation = from_rotation_vector(rates * time);  // Whole turns.
            if (kind == 1) local.rotation = from_rotation_vector(glm::sin(rates * time));
            if (kind == 2) local.translation += rates * (time + 0.01f * any());
            if (kind == 3) local.scale += 0.3f * glm::sin(rates * time);
            clip.channels(frame)[0] = std::clamp(0.5f + std::sin(5.0f * time), 0.0f, 1.0f);
        }
    }
    return clip;
}

std::vector<Row> decode(std::span<const std::uint8_t> bytes, const RawClip& clip, float time) {
    const PoseShape shape{clip.joint_count, clip.channel_count};
    std::vector<Row> pose(shape.rows());
    load_compressed_samples(bytes, shape)->sample(time, pose.data());
    return pose;
}

/// Worked out apart from the compressor's own gauge: the worst error of a point `reach` along each joint's X.
float worst_error(std::span<const std::uint8_t> bytes, const RawClip& clip, const Skeleton& skeleton, float reach) {
    float worst = 0.0f;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        const std::vector<Row> rows = decode(bytes, clip, clip.time_of(frame));
        std::vector<Transform> pose(clip.joint_count);
        for (int joint = 0; joint < clip.joint_count; ++joint) pose[joint] = get_joint(rows.data(), joint);
        const std::vector<Affine> actual = to_model_space(skeleton, pose);
        const std::vector<Affine> wanted = to_model_space(skeleton, clip.pose(frame));
        for (int joint = 0; joint < clip.joint_count; ++joint) {
            worst = std::max(worst, glm::distance(transform_point(actual[joint], reach * left_axis),
                                                  transform_point(wanted[joint], reach * left_axis)));
        }
    }
    return worst;
}

TEST(Compression, KeepsRandomClipsWithinTheBoundOnEverySimdTarget) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const Skeleton skeleton = arm(1 + static_cast<int>(seed) % 19);
        const RawClip clip = waving(skeleton, 1 + static_cast<int>(seed * 7) % 90, seed);
        const float precision = seed % 3 == 0 ? 1e-2f : 1e-4f;
        const std::vector<std::uint8_t> bytes = compress_clip(clip, skeleton, {}, precision);
        for (std::size_t target = simd_targets().size(); target-- > 0;) {
            use_simd_target(target);
            EXPECT_LE(worst_error(bytes, clip, skeleton, 0.03f), precision + 2e-6f) << simd_targets()[target];
        }
    }
}

TEST(Compression, MeasuresAtTheSkin) {
    const Skeleton skeleton = arm(1);
    RawClip clip(skeleton, 60, 2.0f);
    for (int frame = 0; frame < 60; ++frame) clip.pose(frame)[0].rotation = turn(0.03f * frame * frame, up_axis);
    const Model lance{.meshes = {{.vertices = {{.position = {3, 0, 0}}}}}, .skin = {{0, {}}}};
    EXPECT_GT(worst_error(compress_clip(clip, skeleton, {}, 1e-4f), clip, skeleton, 3.0f), 1e-3f);
    EXPECT_LE(worst_error(compress_clip(clip, skeleton, lance, 1e-4f), clip, skeleton, 3.0f), 1e-4f);
}

TEST(Compression, ALooserBoundTakesFewerBytes) {
    const Skeleton skeleton = arm(12);
    const RawClip clip = waving(skeleton, 120, 1);
    EXPECT_LT(compress_clip(clip, skeleton, {}, 1e-2f).size(), compress_clip(clip, skeleton, {}, 1e-4f).size() * 2 / 3);
}

TEST(Compression, StillAndStraightMotionCostNothingForEachFrame) {
    const Skeleton skeleton = arm(3);
    const auto size_of = [&](int frames) {
        RawClip clip(skeleton, frames, 10.0f);
        for (int frame = 0; frame < frames; ++frame) clip.pose(frame)[0].translation.z = 0.1f * clip.time_of(frame);
        return compress_clip(clip, skeleton, {}, 1e-4f).size();
    };
    EXPECT_EQ(size_of(1201), size_of(2));
}

TEST(Compression, KeepsStepsAndTheEndsOfAContact) {
    const Skeleton skeleton = arm(2);
    RawClip clip(skeleton, 3, 1.0f);
    clip.pose(1)[1] = {{1, 0, 0}, turn(90, up_axis)};
    clip.channels(1)[0] = 1.0f;
    clip.stepped_joints = {0, step_translation | step_rotation};
    const std::vector<std::uint8_t> bytes = compress_clip(clip, skeleton, {}, 1e-4f);
    const Transform held = get_joint(decode(bytes, clip, 0.9f).data(), 1);
    EXPECT_TRUE(near(held.translation, {1, 0, 0}));
    EXPECT_TRUE(near(held.rotation * forward_axis, left_axis, 4e-3f));
    for (const auto& [time, value] : {std::pair(0.0f, 0.0f), {0.25f, 0.5f}, {0.5f, 1.0f}}) {
        EXPECT_EQ(channels_of(decode(bytes, clip, time).data(), {2, 1})[0], value);
    }
}

TEST(Compression, RefusesBytesThatAreCutShortOrForAnotherSkeleton) {
    const Skeleton skeleton = arm(9);
    const RawClip clip = waving(skeleton, 40, 2);
    const std::vector<std::uint8_t> bytes = compress_clip(clip, skeleton, {}, 1e-4f);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW((void)load_compressed_samples(std::span(bytes).first(size), {9, 1}), Error);
    }
    EXPECT_THAT(
        [&] {
            (void)load_compressed_samples(bytes, {10, 1});
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr("another skeleton")));
}

}  // namespace
}  // namespace sinew::test
