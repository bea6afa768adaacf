#include <gmock/gmock.h>

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "sources/joint_names.h"
#include "sources/pictures.h"
#include "tests/import/sample_files.h"
#include "tests/support/near.h"
#include "tests/support/utf16.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::filesystem::path test_models = "/usr/share/assimp/models";
constexpr float half_root_two = 0.70710678f;

TEST_F(Import, TheSameMoveTakesTwoSecondsAndOneMetreInEveryFormat) {
    gltf.animate("rise", gltf.node(R"({"name":"Hips"})"), "translation", {0.5f, 2.5f}, {0, 1, 0, 0, 2, 0});
    fbx.animate(fbx.node("Hips", 0), "Lcl Translation", {1.0, 3.0}, {{0, 100, 0}, {0, 200, 0}});
    for (const Sources& sources :
         {load_one("a.dae", collada_sample()), load_one("a.glb", gltf.glb()), load_one("a.fbx", fbx.text(1.0, 3.0))}) {
        SCOPED_TRACE(sources.model_file);
        ASSERT_EQ(sources.clips.size(), 1U);
        EXPECT_NEAR(sources.clips[0].raw.duration, 2.0f, 1e-5f);
        EXPECT_TRUE(near(joint_at(sources, "Hips", 0.0f), {0, 1, 0}));
        EXPECT_TRUE(near(joint_at(sources, "Hips", 0.5f), {0, 1.25f, 0}));
        EXPECT_TRUE(near(joint_at(sources, "Hips", 2.0f), {0, 2, 0}));
    }
}

TEST_F(Import, ColladaAnimationsOfSeparateNodesAreOneClipNamedAfterTheFile) {
    const Sources sources = load_one("my walk.dae", collada_sample());
    EXPECT_EQ(sources.clips.at(0).name, "my walk");
    EXPECT_TRUE(near(joint_at(sources, "Hand", 1.0f), {2, 1.5f, 0}));
}

TEST_F(Import, AFrameTimeOfZeroIsAWarning) {
    const Sources sources = load_one("a.bvh", bvh_sample({"Hips"}, "0 1 0", "0"));
    EXPECT_THAT(told(sources.problems), HasSubstr("no usable frame rate"));
    EXPECT_NEAR(sources.clips.at(0).raw.duration, 2.0f / 30.0f, 1e-6f);
    EXPECT_FALSE(sources.unit_is_known);
}

TEST_F(Import, BvhKeywordsMayBeSpelledAsOtherToolsDo) {
    std::string text = bvh_sample({"Hips"});
    for (const auto& [usual, other] : std::map<std::string, std::string>{
             {"End Site", "End site"}, {"Xposition", "XPosition"}, {"Frames: ", "Frames:"}, {"Time: ", "Time:"}}) {
        text.replace(text.find(usual), usual.size(), other);
    }
    EXPECT_TRUE(near(joint_at(load_one("a.bvh", text), "Hips", 0.5f), {1, 0, 0}));
}

TEST_F(Import, FlagsCorrectTheUpAxisTheUnitAndTheHandedness) {
    gltf.triangle();
    const int hips = gltf.node(R"({"name":"Hips","translation":[1,2,3],"children":[1],"mesh":0})");
    gltf.node(R"({"name":"Hand","translation":[1,0,0]})");
    gltf.animate("turn", hips, "rotation", {0, 1}, {0, 0, 0, 1, 0, half_root_two, 0, half_root_two});
    gltf.animate("turn", 1, "scale", {0}, {1, 1, 1});

    // In the file, the hand turns from (2, 2, 3) to (1, 2, 2), and the first vertex starts at (2, 4, 6).
    const Sources turned = load_one("a.glb", gltf.glb(), {"z", 0.5});
    EXPECT_TRUE(near(joint_at(turned, "Hand", 1.0f), {0.5f, 1, -1}));
    EXPECT_TRUE(near(vertices_at(turned, 0.0f)[0], {1, 3, -2}));

    const Sources mirrored = load_one("a.glb", gltf.glb(), {.left_handed = true});
    EXPECT_TRUE(near(joint_at(mirrored, "Hand", 1.0f), {1, 2, -2}));
    EXPECT_TRUE(near(vertices_at(mirrored, 0.0f)[0], {2, 4, -6}));
    EXPECT_TRUE(near(mirrored.model->meshes[0].vertices[0].normal, {0, 0, -1}));
    EXPECT_THAT(mirrored.model->meshes[0].indices, ElementsAre(0, 2, 1));
    EXPECT_EQ(mirrored.skeleton.rest[0].scale, glm::vec3(1.0f));

    // They replace what the file declares, and do not add to it.
    EXPECT_TRUE(near(joint_at(load_one("a.dae", collada_sample(), {"y", 1.0}), "Hips", 0.0f), {0, 0, 10}));
}

TEST_F(Import, AScaleThatOnlyConvertsUnitsIsMultipliedOut) {
    gltf.node(R"({"name":"Armature","scale":[0.01,0.01,0.01],"children":[1]})");
    gltf.animate("rise", gltf.node(R"({"name":"Hips"})"), "translation", {0, 1}, {0, 100, 0, 0, 200, 0});
    const Sources sources = load_one("a.glb", gltf.glb());
    EXPECT_EQ(sources.clips.at(0).raw.pose(0)[0].scale, glm::vec3(1.0f));
    EXPECT_TRUE(near(joint_at(sources, "Hips", 1.0f), {0, 2, 0}));
}

TEST_F(Import, PreRotationActsOnceWhenTheClipIsInAnotherFile) {
    const int arm = fbx.node("Arm", 0, FbxSample::vector("PreRotation", {0, 0, 90}));
    fbx.node("Hand", arm, FbxSample::vector("Lcl Translation", {100, 0, 0}));
    folder.write("a model.fbx", fbx.text());
    fbx.animate(arm, "Lcl Rotation", {0.0, 2.0}, {{0, 0, 0}, {0, 0, 90}});
    folder.write("clip.fbx", fbx.text());

    const Sources sources = load({folder.path()});
    EXPECT_THAT(sources.skeleton.names, ElementsAre("Arm", "Hand"));
    EXPECT_TRUE(near(joint_at(sources, "Hand", 0.0f), {0, 1, 0}));
    EXPECT_TRUE(near(joint_at(sources, "Hand", 2.0f), {-1, 0, 0}));
}

TEST_F(Import, PostRotationIsInverted) {
    const int arm = fbx.node("Arm", 0, FbxSample::vector("PostRotation", {0, 0, 30}));
    fbx.node("Hand", arm, FbxSample::vector("Lcl Translation", {100, 0, 0}));
    fbx.animate(arm, "Lcl Rotation", {0.0, 2.0}, {{0, 0, 30}, {0, 0, 120}});
    const Sources sources = load_one("a.fbx", fbx.text());
    EXPECT_TRUE(near(joint_at(sources, "Hand", 0.0f), {1, 0, 0}));
    EXPECT_TRUE(near(joint_at(sources, "Hand", 2.0f), {0, 1, 0}));
}

TEST_F(Import, ANodeTurnsAboutItsPivotAndKeepsTheAxesThatHaveNoCurve) {
    const int door = fbx.node(
        "Door", 0, FbxSample::vector("RotationPivot", {100, 0, 0}) + FbxSample::vector("Lcl Translation", {0, 0, 500}));
    fbx.animate(door, "Lcl Rotation", {0.0, 2.0}, {{0, 0, 0}, {0, 0, 90}});
    fbx.animate(door, "Lcl Translation", {0.0, 2.0}, {{0, 0, 0}, {200, 0, 0}}, "X");
    const Sources sources = load_one("a.fbx", fbx.text());
    EXPECT_TRUE(near(joint_at(sources, "Door", 2.0f), {3, -1, 5}));
    // Halfway it has turned 45 degrees about a pivot that has moved 1 m.
    EXPECT_TRUE(near(joint_at(sources, "Door", 1.0f), {2 - half_root_two, -half_root_two, 5}));
}

TEST_F(Import, AGeometricTransformMovesTheMeshAndNotTheChildren) {
    const int box = fbx.node("Box", 0, FbxSample::vector("GeometricTranslation", {0, 0, 100}));
    fbx.triangle(box);
    fbx.triangle(fbx.node("Child", box));
    const std::vector<glm::vec3> vertices = vertices_at(load_one("a.fbx", fbx.text()), 0.0f);
    EXPECT_TRUE(near(vertices.at(0), {0, 0, 1}));
    EXPECT_TRUE(near(vertices.at(3), {0, 0, 0}));
}

TEST_F(Import, EachInheritTypeTakesItsShareOfTheParentsScale) {
    // The parent is stretched 3 times along X. Each child, 1 m along X, is turned to point its own X up.
    const int parent = fbx.node("Parent", 0);
    fbx.animate(parent, "Lcl Scaling", {0.0, 2.0}, {{1, 1, 1}, {3, 1, 1}});
    for (const int type : {0, 1, 2}) {
        const int child =
            fbx.node(fmt::format("Child{}", type), parent,
                     FbxSample::option("InheritType", type) + FbxSample::vector("Lcl Translation", {100, 0, 0}) +
                         FbxSample::vector("Lcl Rotation", {0, 0, 90}));
        fbx.node(fmt::format("Tip{}", type), child,
                 FbxSample::option("InheritType", 1) + FbxSample::vector("Lcl Translation", {100, 100, 0}));
    }
    const Sources sources = load_one("a.fbx", fbx.text());
    EXPECT_TRUE(near(joint_at(sources, "Tip0", 2.0f), {2, 3, 0}));
    EXPECT_TRUE(near(joint_at(sources, "Tip1", 2.0f), {0, 1, 0}));
    EXPECT_TRUE(near(joint_at(sources, "Tip2", 2.0f), {2, 1, 0}));
    EXPECT_EQ(std::count(sources.skeleton.hidden.begin(), sources.skeleton.hidden.end(), true), 1);
}

TEST_F(Import, KeysOutsideATakeShapeItAndAStaleRangeIsIgnored) {
    fbx.animate(fbx.node("Hips", 0), "Lcl Translation", {0.0, 4.0}, {{0, 0, 0}, {400, 0, 0}});
    const Sources part = load_one("part.fbx", fbx.text(1.0, 2.0));
    EXPECT_NEAR(part.clips.at(0).raw.duration, 1.0f, 1e-5f);
    EXPECT_TRUE(near(joint_at(part, "Hips", 0.5f), {1.5f, 0, 0}));

    const Sources stale = load_one("stale.fbx", fbx.text(5.0, 6.0));
    EXPECT_NEAR(stale.clips.at(0).raw.duration, 4.0f, 1e-5f);
    EXPECT_TRUE(near(joint_at(stale, "Hips", 3.0f), {3, 0, 0}));
    EXPECT_THAT(told(stale.problems), HasSubstr("outside the take's range"));
}

TEST_F(Import, AnFbxShapeWithoutNormalsStartsOffAndPlays) {
    fbx.lifting_shape(fbx.triangle(fbx.node("Face", 0)), "Smile");
    const Sources sources = load_one("a.fbx", fbx.text());
    EXPECT_THAT(sources.skeleton.channel_names, ElementsAre("Smile"));
    EXPECT_THAT(sources.skeleton.rest_channels, ElementsAre(0.0f));
    EXPECT_TRUE(near(vertices_at(sources, 0.5f)[0], {0, 0.5f, 0}));
}

TEST_F(Import, AnFbxShapeWithNoKeysKeepsItsWeight) {
    fbx.lifting_shape(fbx.triangle(fbx.node("Face", 0)), "Smile", 25);
    EXPECT_TRUE(near(vertices_at(load_one("a.fbx", fbx.text()), 0.0f)[0], {0, 0.25f, 0}));
}

TEST_F(Import, APivotedNodeKeepsTheAnglesThatHaveNoCurve) {
    // X acts first, then Y, then Z; or with order 5, Z first. Each is a quarter turn at the end.
    const std::vector<std::tuple<int, std::string, glm::vec3>> cases{{0, "X", {3, 2, -1}},
                                                                     {0, "XZ", {3, 2, -1}},
                                                                     {0, "YZ", {3, 2, -1}},
                                                                     {5, "Y", {3, -2, 1}},
                                                                     {5, "XY", {3, -2, 1}}};
    for (const auto& [order, keyed, tip] : cases) {
        FbxSample sample;
        const int door =
            sample.node("Door", 0,
                        FbxSample::option("RotationOrder", order) + FbxSample::vector("RotationPivot", {100, 0, 0}) +
                            FbxSample::vector("Lcl Rotation", {90, 90, 90}));
        sample.node("Tip", door, FbxSample::vector("Lcl Translation", {200, 200, 300}));
        sample.animate(door, "Lcl Rotation", {0.0, 2.0}, {{0, 0, 0}, {90, 90, 90}}, keyed);
        EXPECT_TRUE(near(joint_at(load_one("a.fbx", sample.text()), "Tip", 2.0f), left_axis + tip)) << order << keyed;
    }
}

TEST_F(Import, ALeftHandedFbxIsMirrored) {
    fbx.settings = FbxSample::option("FrontAxisSign", -1);
    const int body = fbx.node("Body", 0, FbxSample::vector("Lcl Translation", {100, 200, 300}));
    fbx.triangle(body);
    fbx.animate(body, "Lcl Rotation", {0.0, 2.0}, {{0, 0, 0}, {0, 90, 0}});
    const Sources sources = load_one("a.fbx", fbx.text());
    // In the file, the second vertex turns from (2, 2, 3) to (1, 2, 2).
    EXPECT_TRUE(near(vertices_at(sources, 0.0f).at(1), {2, 2, -3}));
    EXPECT_TRUE(near(vertices_at(sources, 2.0f).at(1), {1, 2, -2}));
    EXPECT_THAT(sources.model->meshes[0].indices, ElementsAre(0, 2, 1));
}

TEST_F(Import, AnOpacityMapBecomesTheAlphaThatCutsHair) {
    folder.write("hair.png", png_sample(200, 4, 4));
    folder.write("cut.png", png_sample(30));
    const int hair = fbx.node("Hair", 0);
    fbx.triangle(hair);
    fbx.material(hair, "hair.png", "cut.png");
    const Sources sources = load_one("a.fbx", fbx.text());
    const Material& material = sources.model->materials.at(0);
    const Texture texture = decoded(sources.model->textures.at(material.texture));
    EXPECT_EQ(material.alpha_cutoff, 0.5f);
    ASSERT_EQ(texture.width, 4);
    EXPECT_THAT(std::vector(texture.bytes.end() - 4, texture.bytes.end()), ElementsAre(200, 200, 200, 30));
}

TEST_F(Import, VertexColoursAreSrgbAndOutsideGltfYieldToATexture) {
    const auto first_colour = [](const Sources& sources) { return sources.model->meshes.at(0).vertices.at(0).colour; };
    gltf.triangle(fmt::format(R"("COLOR_0":{})", gltf.floats({1, 0.5f, 0, 0, 0, 0, 0, 0, 0}, "VEC3")));
    gltf.node(R"({"mesh":0})");
    EXPECT_THAT(first_colour(load_one("a.glb", gltf.glb())), ElementsAre(255, 188, 0, 255));

    const int body = fbx.node("Body", 0);
    fbx.triangle(
        body,
        "LayerElementColor: 0 {\nMappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"Direct\"\n"
        "Colors: *12 {\na: 1,0.2,0,1,0,0,0,1,0,0,0,1\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: \"LayerElementColor\"\nTypedIndex: 0\n}\n}\n");
    EXPECT_THAT(first_colour(load_one("a.fbx", fbx.text())), ElementsAre(255, 51, 0, 255));
    fbx.material(body, "skin.png");
    EXPECT_THAT(first_colour(load_one("a.fbx", fbx.text())), ElementsAre(255, 255, 255, 255));
}

TEST_F(Import, TextFormatsMayHaveAByteOrderMarkOrBeUtf16) {
    gltf.node(R"({"name":"Hips","translation":[0,1,0]})");
    fbx.node("Hips", 0, FbxSample::vector("Lcl Translation", {0, 100, 0}));
    const std::vector<std::pair<std::string, std::string>> files{{"a.dae", collada_sample()},
                                                                 {"a.gltf", gltf.text("")},
                                                                 {"a.fbx", fbx.text()},
                                                                 {"a.bvh", bvh_sample({"Root", "Hips"})}};
    for (const auto& [name, text] : files) {
        const std::u16string wide(text.begin(), text.end());
        for (const std::string& bytes : {"\xEF\xBB\xBF" + text, utf16_file(wide), utf16_file(wide, true)}) {
            EXPECT_TRUE(near(joint_at(load_one(name, bytes), "Hips", 0.0f), {0, 1, 0})) << name;
        }
    }
}

TEST_F(Import, StepsStayStepsAndCubicKeysKeepTheirCurve) {
    gltf.animate("a", gltf.node(R"({"name":"Step"})"), "translation", {0, 0.5f, 1}, {0, 0, 0, 1, 0, 0, 2, 0, 0},
                 "STEP");
    gltf.animate("a", gltf.node(R"({"name":"Cubic"})"), "translation", {0, 1},
                 {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}, "CUBICSPLINE");
    const Sources sources = load_one("a.glb", gltf.glb());
    EXPECT_TRUE(near(joint_at(sources, "Step", 0.499f), {0, 0, 0}));
    EXPECT_TRUE(near(joint_at(sources, "Step", 0.5f), {1, 0, 0}));
    // With level ends the curve is 3t^2 - 2t^3.
    EXPECT_TRUE(near(joint_at(sources, "Cubic", 0.3f), {0.216f, 0, 0}, 1e-3f));
}

TEST_F(Import, BakedKeysKeepTheirFramesAndIrregularKeysAreMet) {
    const int hips = gltf.node(R"({"name":"Hips"})");
    gltf.animate("baked", hips, "translation", {0.04f, 0.08f, 0.12f, 0.16f}, {0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0});
    gltf.animate("irregular", hips, "translation", {0, 0.3137f, 1}, {0, 0, 0, 0.2f, 0, 0, 0, 0, 0});
    const Sources sources = load_one("a.glb", gltf.glb());
    EXPECT_EQ(sources.clips.at(0).raw.frame_count, 4);
    EXPECT_TRUE(near(joint_at(sources, "Hips", 0.3137f), {0.2f, 0, 0}, 1e-3f));
}

TEST_F(Import, NoiseInAStillTrackIsSnappedAway) {
    const int hips = gltf.node(R"({"name":"Hips","translation":[0,1,0]})");
    gltf.animate("a", hips, "scale", {0, 0.5f, 1}, {1.00002f, 1, 1, 0.99997f, 1, 1, 1, 1.00001f, 1});
    gltf.animate("a", hips, "translation", {0, 1}, {4e-6f, 1, 0, -3e-6f, 1, 0});
    const Sources sources = load_one("a.glb", gltf.glb());
    for (const Transform& local : sources.clips.at(0).raw.transforms) {
        EXPECT_EQ(local.scale, glm::vec3(1.0f));
        EXPECT_EQ(local.translation, glm::vec3(0, 1, 0));
    }
}

TEST_F(Import, KeepsTheFourLargestWeightsAndCountsVerticesWithNone) {
    gltf.triangle(fmt::format(R"("JOINTS_0":{},"WEIGHTS_0":{},"JOINTS_1":{},"WEIGHTS_1":{})",
                              gltf.joints({0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0}),
                              gltf.floats({0, 0, 0, 0, 0.05f, 0.05f, 0.15f, 0.2f, 0.5f, 0, 0, 0}, "VEC4"),
                              gltf.joints({0, 0, 0, 0, 4, 5, 0, 0, 0, 0, 0, 0}),
                              gltf.floats({0, 0, 0, 0, 0.25f, 0.3f, 0, 0, 0, 0, 0, 0}, "VEC4")));
    for (int joint = 0; joint < 6; ++joint) gltf.node("{}");
    gltf.node(R"({"name":"Body","mesh":0,"skin":0})");
    gltf.add("skins", R"({"joints":[0,1,2,3,4,5]})");
    gltf.animate("lift", 0, "translation", {0, 1}, {0, 0, 0, 0, 1, 0});
    const Sources sources = load_one("a.glb", gltf.glb());

    const std::array<float, 4> weights = sources.model->meshes.at(0).vertices.at(1).weights;
    EXPECT_THAT(weights, testing::Pointwise(testing::FloatNear(1e-3f), {0.333f, 0.278f, 0.222f, 0.167f}));
    EXPECT_TRUE(near(vertices_at(sources, 1.0f)[0], {1, 2, 3}));
    EXPECT_TRUE(near(vertices_at(sources, 1.0f)[2], {1, 4, 3}));
    EXPECT_THAT(told(sources.problems), HasSubstr("\"Body\" has 1 vertex with no weights"));
    ASSERT_EQ(sources.full_weights.size(), 1U);
    EXPECT_EQ(sources.full_weights[0].vertex, 1U);
    EXPECT_EQ(sources.full_weights[0].slots.size(), 6U);
}

TEST_F(Import, MeshesThatBindOneJointDifferentlyEachKeepTheirMatrix) {
    gltf.triangle(gltf.bound_to_first_joint());
    gltf.animate("raise", gltf.node(R"({"name":"Bone"})"), "translation", {0, 1}, {0, 0, 0, 0, 1, 0});
    for (const float x : {0.0f, 5.0f}) {
        gltf.node(fmt::format(R"({{"name":"Bone","mesh":0,"skin":{},"translation":[{},0,0]}})", x > 0.0f ? 1 : 0, x));
        gltf.add("skins", fmt::format(R"({{"joints":[0],"inverseBindMatrices":{}}})",
                                      gltf.floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1}, "MAT4")));
    }
    const Sources sources = load_one("a.glb", gltf.glb());
    EXPECT_THAT(sources.skeleton.names, ElementsAre("Bone"));
    EXPECT_TRUE(near(vertices_at(sources, 0.0f).at(0), {1, 2, 3}));
    EXPECT_TRUE(near(vertices_at(sources, 0.0f).at(3), {6, 2, 3}));
    EXPECT_TRUE(near(vertices_at(sources, 1.0f).at(0), {1, 3, 3}));
    EXPECT_TRUE(near(vertices_at(sources, 1.0f).at(3), {6, 3, 3}));
}

TEST_F(Import, MorphsPlayTogetherWithSkinAndMayBeNegative) {
    gltf.triangle(gltf.bound_to_first_joint(),
                  fmt::format(R"("targets":[{{"POSITION":{}}}])", gltf.floats({0, 0, 2, 0, 0, 0, 0, 0, 0}, "VEC3")));
    gltf.add("skins", R"({"joints":[0]})");
    gltf.animate("a", gltf.node("{}"), "translation", {0, 1}, {0, 0, 0, 1, 0, 0});
    gltf.animate("a", gltf.node(R"({"mesh":0,"skin":0})"), "weights", {0, 1}, {0, -1});
    const Sources sources = load_one("a.glb", gltf.glb());
    EXPECT_EQ(sources.model->meshes.at(0).morphs.at(0).offsets.size(), 1U);
    EXPECT_TRUE(near(vertices_at(sources, 0.5f)[0], {1.5f, 2, 2}));
}

TEST_F(Import, Md2FramesBecomeMorphTargetsGroupedIntoClips) {
    if (!std::filesystem::exists(test_models)) GTEST_SKIP() << "assimp-testmodels is not installed";
    const Sources sources = load({test_models / "MD2/sydney.md2"});
    EXPECT_EQ(sources.skeleton.channel_count(), 198);
    EXPECT_EQ(sources.model->textures.size(), 1U);

    // Quake II's run is frames 40 to 45, at 10 a second.
    const RawClip& run = sources.clips.at(find_clip(sources, "run")).raw;
    EXPECT_NEAR(run.duration, 0.5f, 1e-6f);
    std::vector<Transform> pose(1);
    std::vector<float> weights(198);
    run.sample(0.125f, pose, weights);
    EXPECT_NEAR(weights[41], 0.75f, 1e-4f);
    EXPECT_NEAR(weights[42], 0.25f, 1e-4f);
}

TEST_F(Import, RealExportersFilesLoadWithUnitWeightsAndMovingClips) {
    if (!std::filesystem::exists(test_models)) GTEST_SKIP() << "assimp-testmodels is not installed";
    for (const char* name : {"FBX/huesitos.fbx", "FBX/animation_with_skeleton.fbx",
                             "Collada/library_animation_clips.dae", "glTF2/simple_skin/simple_skin.gltf",
                             "glTF2/glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf"}) {
        SCOPED_TRACE(name);
        const Sources sources = load({test_models / name});
        ASSERT_FALSE(sources.clips.empty());
        EXPECT_NE(vertices_at(sources, 0.0f), vertices_at(sources, 0.3f * sources.clips.back().raw.duration));
        for (const Vertex& vertex : sources.model->meshes.at(0).vertices) {
            ASSERT_NEAR(vertex.weights[0] + vertex.weights[1] + vertex.weights[2] + vertex.weights[3], 1.0f, 1e-5f);
        }
    }
}

TEST_F(Import, FindsTexturesDespiteWindowsPathsAndLetterCase) {
    folder.write("角色 one/maps/SKIN Map.PNG", png_sample(200));
    folder.write("角色 one/hair.png", png_sample(30));
    folder.write("角色 one/wide.png", png_sample(0, 16385, 1));
    int index = 0;
    for (const char* uri : {R"(C:\\Users\\art\\skin map.png)", "hair.tga", "gone.png", "wide.png"}) {
        gltf.add("images", fmt::format(R"({{"uri":"{}"}})", uri));
        gltf.add("textures", fmt::format(R"({{"source":{}}})", index));
        gltf.add("materials",
                 fmt::format(R"({{"alphaMode":"{}","pbrMetallicRoughness":{{"baseColorTexture":{{"index":{}}}}}}})",
                             index == 1 ? "MASK" : "OPAQUE", index));
        gltf.triangle("", fmt::format(R"("material":{})", index));
        gltf.node(fmt::format(R"({{"name":"头 {0}","mesh":{0}}})", index++));
    }
    folder.write("角色 one/the data.bin", gltf.buffer);
    const Sources sources = load_one("角色 one/模型.gltf", gltf.text("the%20data.bin"));

    const Model& model = *sources.model;
    EXPECT_EQ(sources.skeleton.names.at(0), "头 0");
    EXPECT_EQ(decoded(model.textures.at(model.materials.at(0).texture)).bytes.at(0), 200);
    EXPECT_EQ(decoded(model.textures.at(model.materials.at(1).texture)).bytes.at(0), 30);
    EXPECT_EQ(model.materials[0].alpha_cutoff, 0.0f);
    EXPECT_EQ(model.materials[1].alpha_cutoff, 0.5f);
    EXPECT_THAT(told(sources.problems), HasSubstr("\"gone.png\" is missing"));
    EXPECT_THAT(told(sources.problems), HasSubstr("the limit is 16384"));
    EXPECT_EQ(sources.dependencies.size(), 4U);
}

TEST(JointNames, MatchAcrossPrefixesSpacesAndUnderscores) {
    for (const char* name : {"mixamorig:Hips", "mixamorig_Hips", "mixamorig7:Hips", "Armature|Hips", "hips"}) {
        EXPECT_EQ(normalise_joint_name(name), normalise_joint_name("Hips")) << name;
    }
    const std::vector<std::string> model{"Bip01_Pelvis", "Spine", "a:Hand", "b:Hand"};
    const NameMatches matches = match_names(std::vector<std::string>{"Spine1", "Bip01 Pelvis", "Hand"}, model);
    EXPECT_THAT(matches.targets, ElementsAre(-1, 0, -1));
    EXPECT_THAT(matches.ambiguous, ElementsAre("Hand"));
}

TEST_F(Import, OnlyAClipFromAReallyDifferentSkeletonNeedsRetargeting) {
    folder.write("0.bvh", bvh_sample({"Hips", "Spine", "Neck", "Head"}));
    folder.write("1 prefixed.bvh",
                 bvh_sample({"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Neck", "Hat"}, "0 1.02 0"));
    folder.write("2 names.bvh", bvh_sample({"pelvis", "spine_01", "neck_01", "skull"}));
    folder.write("3 axes.bvh", bvh_sample({"Hips", "Spine", "Neck", "Head"}, "1 0 0"));
    folder.write("4 taller.bvh", bvh_sample({"Hips", "Spine", "Neck", "Head"}, "0 1.3 0"));
    const Sources sources = load({folder.path()});
    std::vector<bool> foreign;
    for (const ImportedClip& clip : sources.clips) foreign.push_back(clip.needs_retargeting());
    EXPECT_THAT(foreign, ElementsAre(false, false, true, true, true));
    EXPECT_THAT(sources.clips[1].unmatched_joints, ElementsAre("Hat"));
    EXPECT_EQ(sources.clips[2].own_skeleton->names[0], "pelvis");
}

TEST_F(Import, ALimbThatGoesByOtherNamesNeedsRetargeting) {
    folder.write("a.bvh", bvh_sample({"Bip01 Pelvis", "Spine", "Spine1", "Chest", "Arm", "Elbow", "Hand"}));
    folder.write("b.bvh", bvh_sample({"Bip01_Pelvis", "Spine", "Spine1", "Chest", "Arm 1", "Elbow 1", "Hand 1"}));
    const Sources sources = load({folder.path()});
    EXPECT_EQ(sources.skeleton.names.at(0), "Bip01 Pelvis");
    EXPECT_EQ(sources.clips.at(1).matched_joints.size(), 4U);
    EXPECT_TRUE(sources.clips.at(1).needs_retargeting());
}

TEST_F(Import, AStillControlRigBesideAMeshlessSkeletonIsLeftOut) {
    fbx.node("Effector", fbx.node("Controls", 0));
    int joint = 0;
    for (int link = 0; link < 8; ++link) {
        joint = fbx.node(fmt::format("Bone{}", link), joint);
        fbx.animate(joint, "Lcl Rotation", {0.0, 2.0}, {{0, 0, 0}, {0, 0, 1}});
    }
    fbx.node("Tip", joint);
    const Sources sources = load_one("a.fbx", fbx.text());
    EXPECT_EQ(sources.skeleton.joint_count(), 9);
    EXPECT_EQ(sources.skeleton.find_joint("Effector"), no_joint);
}

TEST_F(Import, AClipFitsAModelThatHasAnArmatureNodeAndAnotherUpAxis) {
    gltf.node(R"({"name":"Armature","rotation":[0,0.70710678,0,0.70710678],"translation":[7,0,0],"children":[1]})");
    gltf.node(R"({"name":"Hips","children":[2]})");
    gltf.node(R"({"name":"Hand","translation":[1,0,0]})");
    const Sources sources = load({folder.write("model.glb", gltf.glb()), folder.write("clip.dae", collada_sample())});
    ASSERT_FALSE(sources.clips.at(0).needs_retargeting());
    EXPECT_TRUE(near(joint_at(sources, "Hand", 1.0f), {2, 1.5f, 0}));
}

TEST_F(Import, GenericAndTakenNamesBecomeTheFilesAndTheLastFileWins) {
    gltf.node("{}");
    GltfSample second = gltf;
    for (const char* name : {"Armature|Walk", "mixamo.com", "Take 001"}) gltf.animate(name, 0, "scale", {0}, {1, 1, 1});
    for (const char* name : {"Run", "Armature|Walk"}) second.animate(name, 0, "scale", {0}, {1, 1, 1});
    const Sources sources = load({folder.write("a.glb", gltf.glb()), folder.write("b.glb", second.glb())});

    std::vector<std::string> names;
    for (const ImportedClip& clip : sources.clips) names.push_back(clip.name);
    EXPECT_THAT(names, ElementsAre("Armature|Walk", "a", "a_2", "Run", "b"));
    EXPECT_EQ(find_clip(sources, ""), 3);
    EXPECT_EQ(find_clip(sources, "Walk"), 4);
    EXPECT_EQ(find_clip(sources, "Armature|Run"), 3);
    EXPECT_EQ(find_clip(sources, "Take 001"), 2);
    EXPECT_EQ(find_clip(sources, "a"), 1);
    EXPECT_EQ(find_clip(sources, "Swim"), -1);
}

}  // namespace
}  // namespace sinew::test
