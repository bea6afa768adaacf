#include <random>

#include "renderer/bones.h"
#include "sinew/skeleton.h"
#include "tests/renderer/models.h"

namespace sinew::test {
namespace {

Model points(std::vector<Vertex> vertices) {
    return {.meshes = {Mesh{.vertices = std::move(vertices)}}};
}

/// Every answer must come from the plain code and from the vertex shader alike.
class Skin : public testing::TestWithParam<bool> {
protected:
    static std::vector<SkinnedVertex> skin(const Figure& figure) {
        return GetParam() ? renderer().skin_on_gpu(figure) : skin_vertices(figure);
    }
};

INSTANTIATE_TEST_SUITE_P(, Skin, testing::Bool(), [](const auto& test) { return test.param ? "Gpu" : "Cpu"; });

TEST_P(Skin, TellsJointsPast256Apart) {
    Figure figure = figure_of(points({{.slots = {299}}}), 300);
    figure.palette[43] = moved(5, 0, 0);
    EXPECT_TRUE(near(skin(figure)[0].position, {0, 0, 0}));
    figure.palette[299] = moved(0, 1, 0);
    EXPECT_TRUE(near(skin(figure)[0].position, {0, 1, 0}));
}

TEST_P(Skin, ReachesTheLastJointOfTheLargestSkeleton) {
    Figure figure = figure_of(points({{.slots = {4095}}}), 4096);
    figure.palette[4095] = moved(0, 1, 0);
    EXPECT_TRUE(near(skin(figure)[0].position, {0, 1, 0}));
}

TEST_P(Skin, CarriesAVertexWithNoSkinAlongWithTheCharacter) {
    Figure figure = figure_of(points({{.position = {1, 2, 3}}}), 0);
    EXPECT_TRUE(near(skin(figure)[0].position, {1, 2, 3}));
    figure.world_from_model = to_affine(Placement{{10, 0, 0}, pi / 2});
    EXPECT_TRUE(near(skin(figure)[0].position, {13, 2, -1}));
}

TEST_P(Skin, BlendsFourWeights) {
    Figure figure = figure_of(points({{.slots = {3, 2, 1, 0}, .weights = {0.4f, 0.3f, 0.2f, 0.1f}}}), 4);
    figure.palette = {moved(10, 0, 0), moved(0, 10, 0), moved(0, 0, 10), moved(-10, 0, 0)};
    EXPECT_TRUE(near(skin(figure)[0].position, {-3, 2, 3}));
}

TEST_P(Skin, KeepsNormalsUprightOnAStretchedOrMirroredSurface) {
    Figure figure = figure_of(points({{.normal = glm::normalize(glm::vec3(1, 1, 0))}}));
    for (const Skinning skinning : {Skinning::as_authored, Skinning::dual_quaternion}) {
        figure.skinning = skinning;
        figure.palette[0] = moved(7, 8, 9, {2, 1, 1});
        EXPECT_TRUE(near(skin(figure)[0].normal, {0.4472f, 0.8944f, 0}));
        figure.palette[0] = moved(7, 8, 9, {-2, 1, 1});
        EXPECT_TRUE(near(skin(figure)[0].normal, {-0.4472f, 0.8944f, 0}));
        figure.palette[0] = moved(7, 8, 9, {0, 0, 0});
        EXPECT_TRUE(near(skin(figure)[0].position, {7, 8, 9}));
        EXPECT_NEAR(glm::length(skin(figure)[0].normal), 1.0f, 1e-4f);
    }
}

TEST_P(Skin, ScalesAlongTheJointsOwnAxes) {
    Transform joint{.rotation = turn(90, forward_axis)};
    Model model = points({{.position = {0, 1, 0}}});
    model.skin = {{0, inverse(to_affine(joint))}};
    joint.scale = {2, 1, 1};
    Figure figure = figure_of(model);
    figure.palette[0] = to_affine(joint) * model.skin[0].joint_from_bind;
    EXPECT_TRUE(near(skin(figure)[0].position, {0, 2, 0}));
    figure.skinning = Skinning::dual_quaternion;
    EXPECT_TRUE(near(skin(figure)[0].position, {0, 2, 0}));
}

TEST_P(Skin, MorphsBeforeSkinning) {
    Model model = points({{.position = {1, 0, 0}}, {.position = {2, 0, 0}}});
    model.meshes[0].morphs = {
        {"a", 2, {{1, {2, 0, 0}, {2, -2, 0}}}}, {"b", 0, {{1, {0, 0, 4}}}}, {"unset", 9, {{0, {9, 9, 9}}}}};
    Figure figure = figure_of(model);
    figure.channels = {0.25f, 1.0f, 0.5f};
    figure.palette[0] = to_affine(Transform{.rotation = turn(90, forward_axis)});
    const std::vector<SkinnedVertex> skinned = skin(figure);
    EXPECT_TRUE(near(skinned[0].position, {0, 1, 0}));
    EXPECT_TRUE(near(skinned[1].position, {0, 3, 1}));
    EXPECT_TRUE(near(skinned[1].normal, {0, 1, 0}));
}

TEST_P(Skin, DualQuaternionsKeepATwistedLimbsGirth) {
    Figure figure = figure_of(points({{.position = {1, 0, 0}, .slots = {0, 1}, .weights = {0.5f, 0.5f}}}), 2);
    figure.palette[1] = to_affine(Transform{{0, 2, 0}, turn(120, up_axis)});
    EXPECT_TRUE(near(skin(figure)[0].position, {0.25f, 1, -0.4330f}));
    figure.skinning = Skinning::dual_quaternion;
    EXPECT_TRUE(near(skin(figure)[0].position, {0.5f, 1, -0.8660f}));
}

Figure random_figure(std::mt19937& random) {
    constexpr int joints = 300;
    const auto number = [&] { return std::uniform_real_distribution(-1.0f, 1.0f)(random); };
    const auto vector = [&] { return glm::vec3{number(), number(), number()}; };
    const auto slot = [&] { return static_cast<std::uint16_t>(random() % joints); };
    Model model;
    for (Mesh& mesh : model.meshes = std::vector<Mesh>(2)) {
        mesh.morphs = {{"a", 0}, {"b", 1}, {"c", 2}};
        for (std::uint32_t i = 0; i < 1500; ++i) {
            mesh.vertices.push_back({.position = vector(),
                                     .normal = glm::normalize(vector()),
                                     .slots = {slot(), slot(), slot(), slot()},
                                     .weights = {0.7f, 0.15f, 0.1f, 0.05f}});
            for (MorphTarget& morph : mesh.morphs) {
                if (number() > -0.3f) morph.offsets.push_back({i, 0.1f * vector(), 0.1f * vector()});
            }
        }
    }
    Figure figure = figure_of(model, joints);
    for (Affine& matrix : figure.palette) {
        matrix = to_affine(Transform{vector(), from_rotation_vector(3.0f * vector()), 1.0f + 0.2f * vector()});
    }
    figure.channels = {number(), number(), number()};
    figure.world_from_model = to_affine(Placement{vector(), number()});
    return figure;
}

TEST(VertexShader, AgreesWithPlainCodeOnARandomRig) {
    std::mt19937 random(1);
    Figure figure = random_figure(random);
    for (const Skinning skinning : {Skinning::as_authored, Skinning::dual_quaternion}) {
        figure.skinning = skinning;
        const std::vector<SkinnedVertex> expected = skin_vertices(figure);
        const std::vector<SkinnedVertex> actual = renderer().skin_on_gpu(figure);
        ASSERT_EQ(actual.size(), 3000U);
        for (std::size_t i = 0; i < actual.size(); ++i) {
            ASSERT_TRUE(near(actual[i].position, expected[i].position, 2e-5f)) << "vertex " << i;
            ASSERT_TRUE(near(actual[i].normal, expected[i].normal, 1e-4f)) << "vertex " << i;
        }
    }
}

TEST(SkinBounds, FollowTheAnimation) {
    const Bounds bounds = SkinBounds(cube()).posed(std::array{moved(10, 0, 0, glm::vec3(3))});
    EXPECT_TRUE(near(bounds.low, {7, -3, -3}));
    EXPECT_TRUE(near(bounds.high, {13, 3, 3}));
}

TEST(SkinBounds, AllowForMorphs) {
    Model model = cube();
    model.meshes[0].morphs = {{"spike", 0, {{0, {-4, 0, 0}}}}};
    EXPECT_FLOAT_EQ(SkinBounds(model).posed(std::array{Affine{}}).low.x, -5.0f);
}

}  // namespace
}  // namespace sinew::test
