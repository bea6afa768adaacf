#include <random>

#include <gmock/gmock.h>

#include "renderer/bones.h"
#include "renderer/proxies.h"
#include "renderer/voxel_shell.h"
#include "sinew/skeleton.h"
#include "tests/renderer/models.h"

namespace sinew::test {
namespace {

/// A primitive is a unit across.
Mesh placed(Primitive primitive, const glm::vec3& centre, const glm::vec3& size, int material = 0, int slot = 0) {
    Mesh mesh = mesh_of(primitive);
    mesh.material = material;
    for (Vertex& vertex : mesh.vertices) {
        vertex.position = centre + size * vertex.position;
        vertex.slots[0] = slot;
    }
    return mesh;
}

float area_of(const Mesh& mesh) {
    return area_of(mesh, mesh.indices);
}

TEST(Simplify, CutsTrianglesAtEachLevelAndKeepsMorphsOnTheirVertices) {
    Mesh sphere = mesh_of(Primitive::sphere);
    sphere.morphs = {{"double"}};
    for (std::uint32_t i = 0; i < sphere.vertices.size(); ++i)
        sphere.morphs[0].offsets.push_back({i, sphere.vertices[i].position});

    EXPECT_EQ(simplify({&sphere, 1}, 0).meshes[0].indices.size(), sphere.indices.size());
    const Mesh coarse = simplify({&sphere, 1}, 3).meshes[0];
    EXPECT_LT(coarse.indices.size(), sphere.indices.size() / 2);
    ASSERT_GT(coarse.vertices.size(), 8U);
    ASSERT_EQ(coarse.morphs[0].offsets.size(), coarse.vertices.size());
    for (const MorphOffset& offset : coarse.morphs[0].offsets)
        EXPECT_EQ(offset.position, coarse.vertices[offset.vertex].position);
}

TEST(Simplify, NeverJoinsDistantBonesOfAModelMadeOfThem) {
    Skeleton chain;
    for (int joint = 0; joint < 20; ++joint) chain.add_joint("link", joint - 1, {{0, 0.1f, 0}});
    const Mesh coarse = simplify(make_bone_model(chain).meshes, 3).meshes[0];
    ASSERT_FALSE(coarse.indices.empty());
    for (std::size_t corner = 0; corner < coarse.indices.size(); ++corner) {
        const auto joint_at = [&](std::size_t at) { return coarse.vertices[coarse.indices[at]].slots[0]; };
        ASSERT_NEAR(joint_at(corner), joint_at(corner / 3 * 3), 2);
    }
}

TEST(Simplify, KnowsWhichMeshesHideTheirBackFaces) {
    Mesh box = mesh_of(Primitive::box);
    EXPECT_TRUE(is_solid(box));
    EXPECT_TRUE(is_solid(mesh_of(Primitive::ramp)));
    std::reverse(box.indices.begin(), box.indices.end());
    EXPECT_FALSE(is_solid(box));
    Mesh open = mesh_of(Primitive::box);
    open.indices.resize(33);
    EXPECT_FALSE(is_solid(open));
}

TEST(Simplify, CountsLostHardEdgesAsError) {
    const Mesh box = mesh_of(Primitive::box);
    EXPECT_EQ(simplify({&box, 1}, 1).error, 0.0f);
    const DetailLevel smoothed = simplify({&box, 1}, 2);
    EXPECT_EQ(smoothed.meshes[0].vertices.size(), 8U);
    EXPECT_GT(smoothed.error, 0.02f);
}

TEST(Simplify, KeepsThinLimbs) {
    Mesh spider = placed(Primitive::sphere, {}, glm::vec3(0.1f));
    for (int leg = 0; leg < 8; ++leg) {
        const Mesh limb = placed(Primitive::cylinder, {0.1f * leg, 0, 0}, {0.01f, 1.0f, 0.01f});
        for (const std::uint32_t index : limb.indices) spider.indices.push_back(spider.vertices.size() + index);
        spider.vertices.insert(spider.vertices.end(), limb.vertices.begin(), limb.vertices.end());
    }
    const Mesh coarse = simplify({&spider, 1}, 3).meshes[0];
    EXPECT_LT(coarse.indices.size(), spider.indices.size() / 2);
    EXPECT_GT(area_of(coarse), 0.89f * area_of(spider));
}

TEST(VoxelShell, IsOneWatertightSurfaceRoundAnyHeapOfParts) {
    for (int seed = 0; seed < 20; ++seed) {
        std::mt19937 random(seed);
        const auto any = [&] { return std::uniform_real_distribution(0.0f, 1.0f)(random); };
        Model heap;
        for (int part = 0; part < 6; ++part) {
            heap.meshes.push_back(
                placed(part % 2 ? Primitive::box : Primitive::ramp, {any(), any(), any()}, {any(), any(), any()}));
            heap.meshes.back().indices.resize(heap.meshes.back().indices.size() - std::size_t{3} * (part % 3));
        }
        const Mesh shell = voxel_shell(heap, 12);
        EXPECT_TRUE(is_solid(shell)) << seed;
        const Bounds parts = bounds_of(heap.meshes);
        EXPECT_LT(glm::distance(bounds_of({&shell, 1}).low, parts.low), parts.longest_side() / 12) << seed;
    }
}

TEST(Proxies, ShowTheHelmetAndNotTheHeadInsideIt) {
    const Model knight{.meshes = {placed(Primitive::sphere, {}, glm::vec3(0.98f), 0),
                                  placed(Primitive::sphere, {}, glm::vec3(1.0f), 1)},
                       .materials = {{.colour = {1, 0, 0, 1}}, {.colour = {0, 0, 1, 1}, .metalness = 1.0f}}};
    const Proxies proxies = make_proxies(knight, 2000);
    EXPECT_EQ(proxies.material.metalness, 1.0f);
    float finer_error = 0.0f;
    for (const DetailLevel& level : proxies.levels) {
        ASSERT_EQ(level.meshes.size(), 1U);
        // They are less than a voxel apart, so a trace of red gets through.
        for (const Vertex& vertex : level.meshes[0].vertices) ASSERT_GT(vertex.colour[2], 8 * vertex.colour[0]);
        EXPECT_NEAR(area_of(level.meshes[0]), glm::pi<float>(), 0.4f);
        EXPECT_GT(level.error, std::exchange(finer_error, level.error));
    }
    EXPECT_NEAR(proxies.levels.front().meshes[0].indices.size() / 3.0, 1000, 4);
    EXPECT_NEAR(proxies.levels.back().meshes[0].indices.size() / 3.0, 48, 4);
}

TEST(Proxies, TakeEachPartsTextureAndWeightsAndLeaveOutWhatIsCutAway) {
    Model model{.materials = {{.colour = glm::vec4(1.0f), .texture = 0, .alpha_cutoff = 0.5f}},
                .textures = {{.bytes = {200, 0, 0, 255, 0, 100, 0, 255, 9, 9, 9, 0}, .width = 3, .height = 1}}};
    for (int part = 0; part < 3; ++part) {
        model.meshes.push_back(placed(Primitive::sphere, {2.0f * part, 0, 0}, glm::vec3(1.0f), 0, part));
        // The texture repeats.
        for (Vertex& vertex : model.meshes.back().vertices) vertex.uv = {(part + 0.5f) / 3.0f - 2.0f, 0.5f};
    }
    for (const DetailLevel& level : make_proxies(model, 500).levels) {
        ASSERT_GT(level.meshes[0].vertices.size(), 8U);
        for (const Vertex& vertex : level.meshes[0].vertices) {
            const int part = static_cast<int>(std::lround(vertex.position.x / 2.0f));
            ASSERT_LT(part, 2);
            EXPECT_EQ(vertex.slots[0], part);
            EXPECT_EQ(vertex.colour[0], part == 0 ? 200 : 0);
            EXPECT_EQ(vertex.colour[1], part == 0 ? 0 : 100);
        }
    }
}

TEST(Proxies, OfNothingOrOfAPointAreEmptyOrSound) {
    EXPECT_THAT(make_proxies({}, 0).levels[0].meshes, testing::IsEmpty());
    for (const DetailLevel& level : make_proxies({.meshes = {placed(Primitive::box, {5, 5, 5}, {})}}, 12).levels) {
        for (const Mesh& mesh : level.meshes) EXPECT_LT(area_of(mesh), 1e-6f);
    }
}

}  // namespace
}  // namespace sinew::test
