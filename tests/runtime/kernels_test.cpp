#include "pose/kernels.h"

#include <random>

#include <gtest/gtest.h>
#include <glm/gtc/matrix_transform.hpp>

#include "pose/clip_samples.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

/// The plain double-precision version that the kernels are held against.
struct Exact {
    glm::dvec3 translation;
    glm::dquat rotation;
    glm::dvec3 scale;

    explicit Exact(const Transform& joint)
        : translation(joint.translation), rotation(glm::normalize(glm::dquat(joint.rotation))), scale(joint.scale) {}

    [[nodiscard]] glm::dmat4 matrix() const {
        return glm::scale(glm::translate(glm::dmat4(1.0), translation) * glm::mat4_cast(rotation), scale);
    }
};

glm::dquat on_side_of(const glm::dquat& side, const glm::dquat& rotation) {
    return glm::dot(side, rotation) < 0.0 ? -rotation : rotation;
}

Exact between_keys(const Exact& a, const Exact& b, double share) {
    Exact result = a;
    result.translation = glm::mix(a.translation, b.translation, share);
    result.rotation = glm::normalize(a.rotation * (1.0 - share) + on_side_of(a.rotation, b.rotation) * share);
    result.scale = glm::mix(a.scale, b.scale, share);
    return result;
}

Exact average(const std::vector<Exact>& joints, const std::vector<double>& weights) {
    Exact result(Transform{});
    glm::dquat sum(0.0, 0.0, 0.0, 0.0);
    for (std::size_t index = 0; index < joints.size(); ++index) {
        result.translation += joints[index].translation * weights[index];
        sum = sum + on_side_of(sum, joints[index].rotation) * weights[index];
        result.scale *= glm::pow(joints[index].scale, glm::dvec3(weights[index]));
    }
    result.rotation = glm::normalize(sum);
    return result;
}

void expect_same(const glm::dmat4& actual, const glm::dmat4& expected, double tolerance) {
    for (int column = 0; column < 4; ++column) ASSERT_LE(glm::distance(actual[column], expected[column]), tolerance);
}

class KernelTest : public testing::TestWithParam<std::size_t> {
protected:
    static constexpr int joints = 21;  // Not a whole number of groups.
    static constexpr int channels = 11;
    static constexpr int frames = 5;
    static constexpr PoseShape shape{joints, channels};

    void SetUp() override {
        use_simd_target(GetParam());
        for (int joint = 0; joint < joints; ++joint) {
            skeleton.add_joint("joint", joint % 10 == 0 ? no_joint : joint - 1 - static_cast<int>(random() % 3) % joint,
                               {});
        }
        for (int channel = 0; channel < channels; ++channel) skeleton.add_channel("channel");
    }
    void TearDown() override { use_simd_target(0); }

    float between(float low, float high) { return std::uniform_real_distribution(low, high)(random); }
    glm::vec3 vector(float low, float high) { return {between(low, high), between(low, high), between(low, high)}; }

    /// Its first group is constant and only its second is scaled, so that every kind of stream is read.
    RawClip random_clip() {
        RawClip clip(skeleton, frames, 1.0f);
        for (int joint = 0; joint < joints; ++joint) {
            Transform now{vector(-1, 1), from_rotation_vector(vector(-0.7f, 0.7f))};
            for (int frame = 0; frame < frames; ++frame) {
                if (joint >= lanes) now = {vector(-1, 1), now.rotation * from_rotation_vector(vector(-0.2f, 0.2f))};
                if (joint / lanes == 1) now.scale = vector(0.7f, 1.4f);
                clip.pose(frame)[joint] = now;
                if (random() % 2 == 0) clip.pose(frame)[joint].rotation = -now.rotation;
            }
        }
        for (float& value : clip.channel_values) value = between(-1, 1);
        return clip;
    }

    static Exact exact_sample(const RawClip& clip, int joint, float time) {
        const double position = static_cast<double>(time) * (frames - 1);
        const int frame = std::min(static_cast<int>(position), frames - 2);
        return between_keys(Exact(clip.pose(frame)[joint]), Exact(clip.pose(frame + 1)[joint]), position - frame);
    }

    std::vector<Row> random_pose() {
        const RawClip clip = random_clip();
        return make_pose(clip.pose(1), clip.channels(1));
    }

    std::vector<Row> random_mask() {
        std::vector<Row> mask(shape.groups() + 2);
        for (int index = lanes; index < lanes * static_cast<int>(mask.size()); ++index) {
            mask[index / lanes].lane[index % lanes] = index % 3 == 0 ? 0.0f : between(0, 1);
        }
        return mask;
    }

    std::mt19937 random{7};
    Skeleton skeleton;
};

TEST_P(KernelTest, SamplingMatchesDoublePrecision) {
    const RawClip clip = random_clip();
    const auto samples = make_uniform_samples(clip);
    std::vector<Row> pose(shape.rows());
    for (const float time : {0.0f, 0.1f, 0.25f, 0.61f, 0.99f, 1.0f}) {
        samples->sample(time, pose.data());
        std::vector<Transform> unused(joints);
        std::vector<float> values(channels);
        clip.sample(time, unused, values);
        for (int joint = 0; joint < joints; ++joint) {
            expect_same(to_mat4(to_affine(get_joint(pose.data(), joint))), exact_sample(clip, joint, time).matrix(),
                        2e-4);
        }
        for (int index = 0; index < channels; ++index)
            EXPECT_NEAR(channels_of(pose.data(), shape)[index], values[index], 1e-5);
    }
}

TEST_P(KernelTest, BlendHierarchyAndPaletteMatchDoublePrecision) {
    const std::vector<std::vector<double>> blends{{1.0}, {0.3, 0.7}, {0.2, 0.5, 0.3}};
    for (const std::vector<double>& weights : blends) {
        std::vector<RawClip> clips;
        std::vector<std::shared_ptr<const ClipSamples>> samples;
        std::vector<BlendSource> sources;
        for (const double weight : weights) {
            samples.push_back(make_uniform_samples(clips.emplace_back(random_clip())));
            sources.push_back(keys_at(*samples.back()->direct, 0.37f, static_cast<float>(weight)));
        }
        std::vector<Row> third(shape.rows());
        if (sources.size() == 3) {
            samples[2]->sample(0.37f, third.data());
            sources[2] = {.pose = third.data(), .weight = sources[2].weight};
        }

        std::vector<Row> pose(shape.rows());
        std::vector<Row> matrices(shape.groups() * matrix_rows_per_group);
        std::vector<Row> channel_rows(2);
        std::vector<Affine> model(1 + joints);
        kernels().blend(sources, shape, pose.data());
        kernels().blend_to_matrices(sources, shape, third.data(), matrices.data(), channel_rows.data());
        std::vector<JointLink> links;
        links.reserve(joints);
        for (int joint = 0; joint < joints; ++joint) links.push_back({joint, skeleton.parents[joint]});
        kernels().hierarchy(matrices.data(), links, model.data() + 1);
        EXPECT_FLOAT_EQ(channel_rows[1].lane[2], channels_of(pose.data(), shape)[10]);

        std::vector<glm::dmat4> exact_model;
        for (int joint = 0; joint < joints; ++joint) {
            std::vector<Exact> inputs;
            inputs.reserve(clips.size());
            for (const RawClip& clip : clips) inputs.push_back(exact_sample(clip, joint, 0.37f));
            const glm::dmat4 local = average(inputs, weights).matrix();
            const int parent = skeleton.parents[joint];
            exact_model.push_back(parent == no_joint ? local : exact_model[parent] * local);
            expect_same(to_mat4(to_affine(get_joint(pose.data(), joint))), local, 2e-4);
            expect_same(to_mat4(model[1 + joint]), exact_model.back(), 1e-3);
        }

        const Transform bind{vector(-1, 1), from_rotation_vector(vector(-2, 2)), vector(0.5f, 2.0f)};
        const std::vector<SkinSlot> skin{{20, to_affine(bind)}, {3, {}}, {20, {}}};
        std::vector<Affine> palette(skin.size());
        kernels().palette(model.data() + 1, skin, palette.data());
        expect_same(to_mat4(palette[0]), glm::dmat4(to_mat4(model[21])) * Exact(bind).matrix(), 1e-5);
        expect_same(to_mat4(palette[1]), to_mat4(model[4]), 1e-6);

        for (const int placed : {0, 4}) {
            std::vector<Affine> in_one_pass(skin.size());
            std::fill(model.begin() + 1 + placed, model.end(), Affine{});
            kernels().hierarchy_and_palette(matrices.data(), {std::span(links).subspan(placed), skin, joints},
                                            model.data() + 1, in_one_pass.data());
            EXPECT_TRUE(std::ranges::equal(in_one_pass, palette, {}, &Affine::rows, &Affine::rows));
        }
    }
}

TEST_P(KernelTest, OverlayAndAdditiveMatchDoublePrecision) {
    const std::vector<Row> base = random_pose();
    const std::vector<Row> top = random_pose();
    const std::vector<Row> mask = random_mask();
    std::vector<Row> overlaid = base;
    std::vector<Row> added = base;
    kernels().overlay(overlaid.data(), top.data(), mask.data(), 0.8f, shape);
    kernels().add(added.data(), top.data(), mask.data(), 0.8f, shape);
    for (int joint = 0; joint < joints; ++joint) {
        const double share = 0.8 * mask[joint / lanes].lane[joint % lanes];
        const Exact under(get_joint(base.data(), joint));
        const Exact over(get_joint(top.data(), joint));
        expect_same(Exact(get_joint(overlaid.data(), joint)).matrix(),
                    average({under, over}, {1.0 - share, share}).matrix(), 1e-5);

        Exact sum = average({Exact(Transform{}), over}, {1.0 - share, share});
        sum.translation += under.translation;
        sum.rotation = under.rotation * sum.rotation;
        sum.scale *= under.scale;
        expect_same(Exact(get_joint(added.data(), joint)).matrix(), sum.matrix(), 1e-5);
    }
    const float share = 0.8f * mask[shape.groups()].lane[1];
    const float under = channels_of(base.data(), shape)[1];
    const float over = channels_of(top.data(), shape)[1];
    EXPECT_NEAR(channels_of(overlaid.data(), shape)[1], under + (over - under) * share, 1e-6);
    EXPECT_NEAR(channels_of(added.data(), shape)[1], under + over * share, 1e-6);
}

TEST_P(KernelTest, InterpolatesTheShortWayWhenAKeyIsNegated) {
    RawClip clip(skeleton, 2, 1.0f);
    clip.pose(0)[0].rotation = turn(10, up_axis);
    clip.pose(1)[0].rotation = -turn(30, up_axis);
    std::vector<Row> pose(shape.rows());
    make_uniform_samples(clip)->sample(0.5f, pose.data());
    EXPECT_TRUE(near(glm::degrees(to_rotation_vector(get_joint(pose.data(), 0).rotation)), {0, 20, 0}, 0.01f));
}

TEST_P(KernelTest, ScaleBlendsGeometricallyAndKeepsItsSign) {
    const auto halfway = [](const glm::vec3& a, const glm::vec3& b) {
        const std::vector<Row> first = make_pose(std::array{Transform{.scale = a}}, {});
        std::vector<Row> second = make_pose(std::array{Transform{.scale = b}}, {});
        const std::array sources{BlendSource{.pose = first.data(), .weight = 0.5f},
                                 BlendSource{.pose = second.data(), .weight = 0.5f}};
        kernels().blend(sources, {1, 0}, second.data());
        return get_joint(second.data(), 0).scale;
    };
    EXPECT_TRUE(near(halfway({1, -1, -1}, {4, -1, -9}), {2, -1, -3}));
    EXPECT_TRUE(near(halfway({-1, 0, 0}, {3, 4, 0}), {1, 2, 0}));
}

TEST_P(KernelTest, StepTracksHoldUntilTheirNextKey) {
    RawClip clip(skeleton, 3, 1.0f);
    clip.pose(1)[9] = {{2, 0, 0}, turn(90, up_axis), {3, 3, 3}};
    clip.channels(1)[9] = 1.0f;
    clip.stepped_joints.resize(joints);
    clip.stepped_joints[9] = step_translation | step_rotation;
    clip.stepped_channels.assign(channels, 1);
    const auto samples = make_uniform_samples(clip);
    std::vector<Row> pose(shape.rows());

    samples->sample(0.25f, pose.data());
    EXPECT_TRUE(near(get_joint(pose.data(), 9).translation, {0, 0, 0}));
    EXPECT_TRUE(near(get_joint(pose.data(), 9).rotation * forward_axis, forward_axis));
    EXPECT_TRUE(near(get_joint(pose.data(), 9).scale, {2, 2, 2}));
    EXPECT_EQ(channels_of(pose.data(), shape)[9], 0.0f);

    samples->sample(0.5f, pose.data());
    EXPECT_TRUE(near(get_joint(pose.data(), 9).translation, {2, 0, 0}));
    EXPECT_TRUE(near(get_joint(pose.data(), 9).rotation * forward_axis, left_axis));
    EXPECT_EQ(channels_of(pose.data(), shape)[9], 1.0f);
}

INSTANTIATE_TEST_SUITE_P(EveryTarget, KernelTest, testing::Range<std::size_t>(0, simd_targets().size()),
                         [](const auto& info) { return simd_targets()[info.param]; });

}  // namespace
}  // namespace sinew::test
