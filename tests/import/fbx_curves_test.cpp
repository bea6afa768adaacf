// What Sinew takes from an FBX file's own records.

#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "tests/import/sample_files.h"
#include "tests/support/analyse.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint32_t stepped = 0x2;
constexpr std::uint32_t user_cubic = 0x408;
constexpr std::uint32_t automatic_cubic = 0x2108;
constexpr std::uint32_t both_weighted = 0x3000000;

class FbxCurves : public Import {
protected:
    /// Moves the joint Hips along X, in metres.
    void slide(const std::vector<double>& seconds, const std::vector<float>& metres) {
        std::vector<glm::vec3> values;
        values.reserve(metres.size());
        for (const float x : metres) values.emplace_back(100.0f * x, 0.0f, 0.0f);
        fbx.animate(hips, "Lcl Translation", seconds, values, "X");
    }

    float x_at(float time, double stop = 2.0) {
        return joint_at(load_one("a.fbx", fbx.text(0.0, stop)), "Hips", time).x;
    }

    int hips = fbx.node("Hips", 0);
};

TEST_F(FbxCurves, CubicKeysFollowTheirTangents) {
    fbx.set_tangents(user_cubic, 100.0f, 0.0f);
    slide({0, 2}, {0, 1});
    // Hermite, halfway: half of the rise, and an eighth of the first slope times the 2 s.
    EXPECT_NEAR(x_at(1.0f), 0.75f, 1e-4f);
}

TEST_F(FbxCurves, WeightedTangentsMoveTheirHandlesInTime) {
    fbx.set_tangents(user_cubic | both_weighted, 0.0f, 0.0f, 9000U | 1000U << 16U);
    slide({0, 2}, {0, 1});
    // The Bezier's times are 0, 0.9, 0.9 and 1 of the segment, so its middle falls at 0.8.
    EXPECT_NEAR(x_at(1.6f), 0.5f, 1e-4f);
}

TEST_F(FbxCurves, AnAutomaticTangentIsLevelAtAPeak) {
    fbx.set_tangents(automatic_cubic);
    slide({0, 1, 2}, {0, 1, 0});
    EXPECT_NEAR(x_at(0.5f), 0.625f, 1e-4f);
}

TEST_F(FbxCurves, SteppedKeysHold) {
    fbx.set_tangents(stepped);
    slide({0, 1, 2}, {0, 1, 3});
    EXPECT_NEAR(x_at(0.99f), 0.0f, 1e-5f);
    EXPECT_NEAR(x_at(1.5f), 1.0f, 1e-5f);
}

TEST_F(FbxCurves, ACycleRunsOnPastItsKeys) {
    fbx.curve_records = "Post-Extrapolation: {\nType: A\nRepetition: -1\n}\n";
    slide({0, 0.5, 1}, {0, 2, 1});
    EXPECT_NEAR(x_at(2.5f, 3.0), 4.0f, 1e-4f);
}

TEST_F(FbxCurves, LayersAddOrMixByTheirWeights) {
    slide({0, 2}, {0, 2});
    fbx.start_layer(FbxSample::option("Weight", 50));
    slide({0, 2}, {4, 4});
    EXPECT_NEAR(x_at(1.0f), 3.0f, 1e-4f);
    fbx.start_layer(FbxSample::option("Weight", 25) + FbxSample::option("BlendMode", 2));
    slide({0, 2}, {7, 7});
    EXPECT_NEAR(x_at(1.0f), 4.0f, 1e-4f);
    fbx.start_layer(FbxSample::option("Mute", 1));
    slide({0, 2}, {9, 9});
    EXPECT_NEAR(x_at(1.0f), 4.0f, 1e-4f);
}

TEST_F(FbxCurves, ARangeReachesTheKeysOutsideTheTake) {
    slide({0, 4}, {0, 4});
    const Analysis analysis = analyse_with_roles(std::make_shared<Sources>(load_one("a.fbx", fbx.text(1.0, 2.0))));
    const PreparedClip whole = prepare_clip(analysis, 0, {.loop = false, .range = glm::vec2(-1.0f, 3.0f)});
    EXPECT_NEAR(whole.clip.duration, 4.0f, 1e-4f);
}

TEST_F(FbxCurves, ACustomPropertyIsAChannel) {
    const int hand = fbx.node("Hand", hips, "P: \"Grip\", \"Number\", \"\", \"A+U\",0\n");
    fbx.animate(hand, "Grip", {0, 2}, {{0, 0, 0}, {8, 0, 0}}, "X");
    const Sources sources = load_one("a.fbx", fbx.text());
    ASSERT_THAT(sources.skeleton.channel_names, ElementsAre("Grip"));
    const RawClip& raw = sources.clips.at(0).raw;
    EXPECT_NEAR(raw.channels(raw.frame_count - 1)[0], 8.0f, 1e-5f);
}

TEST_F(FbxCurves, AMorphPassesThroughItsInBetween) {
    const int channel = fbx.lifting_shape(fbx.triangle(hips), "Smile", {}, "FullWeights: *2 {\na: 100,50\n}\n");
    fbx.object("Geometry", "Shape", "Indexes: *1 {\na: 0\n}\nVertices: *3 {\na: 0,0,100\n}\n", channel);
    const Sources sources = load_one("a.fbx", fbx.text());
    EXPECT_TRUE(near(vertices_at(sources, 0.5f)[0], {0, 0, 1}));
    EXPECT_TRUE(near(vertices_at(sources, 0.8f)[0], {0, 0.6f, 0.4f}));
}

TEST_F(FbxCurves, ASkinKeepsItsGeometricTransformAndItsMethod) {
    const int body = fbx.node("Body", 0, FbxSample::vector("GeometricTranslation", {0, 0, 100}));
    fbx.skin(fbx.triangle(body), hips, "SkinningType: \"DualQuaternion\"\n");
    slide({0, 2}, {0, 2});
    const Sources sources = load_one("a.fbx", fbx.text());
    EXPECT_TRUE(near(vertices_at(sources, 1.0f)[0], {1, 0, 1}));
    EXPECT_THAT(sources.model->meshes.at(0).dual_quaternion_shares, ElementsAre(1.0f, 1.0f, 1.0f));
}

TEST_F(FbxCurves, WhatIsNotPlayedIsNamed) {
    fbx.object("Deformer", "VertexCacheDeformer", "", fbx.triangle(hips));
    fbx.object("Constraint", "Aim", "", hips);
    const std::string problems = told(load_one("a.fbx", fbx.text()).problems);
    EXPECT_THAT(problems, HasSubstr("vertex caches are not played"));
    EXPECT_THAT(problems, HasSubstr("constraints are not played"));
}

}  // namespace
}  // namespace sinew::test
