#include <gmock/gmock.h>

#include "analysis/skin_faults.h"
#include "project/queries.h"
#include "sinew/attachment.h"
#include "sinew/maths.h"
#include "sinew/names.h"
#include "sinew/pack.h"
#include "sinew/project.h"
#include "sinew/skinning.h"
#include "sources/pictures.h"
#include "tests/import/sample_files.h"
#include "tests/support/error_of.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Looks : public Import {
protected:
    /// Each triangle's height, in centimetres, tells which it is.
    int mesh_node(const std::string& name, int parent, float height, const std::string& properties = "") {
        const int node = fbx.node(name, parent, FbxSample::vector("Lcl Translation", {0, height, 0}) + properties);
        fbx.triangle(node);
        return node;
    }

    Project open(const std::string& appearance, const std::string& text = "") {
        folder.write("model.fbx", text.empty() ? fbx.text() : text);
        return open_project(std::array{
            folder.write("hero.sinew.json", R"({"sources": "model.fbx", "appearance": {)" + appearance + "}}")});
    }

    static std::vector<long> shown(const Project& project) {
        std::vector<long> heights;
        for (const Mesh& mesh : project.character.model().meshes)
            heights.push_back(std::lround(100.0f * mesh.vertices[0].position.y));
        std::ranges::sort(heights);
        return heights;
    }
};

TEST_F(Looks, WhatAFileHidesStaysHiddenUntilItIsAskedFor) {
    mesh_node("body", 0, 1);
    const int proxy = mesh_node("proxy", 0, 2, FbxSample::option("Visibility", 0));
    mesh_node("under", proxy, 1);
    EXPECT_THAT(shown(open("")), ElementsAre(1));
    EXPECT_THAT(shown(open(R"("show": "under", "hide": "body")")), ElementsAre(3));
    EXPECT_THAT(error_of([&] { return open(R"("hide": "bdoy")"); }),
                HasSubstr(R"(hero.sinew.json:1: unknown mesh "bdoy"; did you mean "body"?)"));

    bake_pack(std::array{folder / "model.fbx"}, folder / "hero.sinew");
    EXPECT_EQ(load_pack(folder / "hero.sinew").model().hidden_meshes.size(), 2U);
}

TEST_F(Looks, OneLevelOfDetailShowsAtATime) {
    const int group = fbx.object("Model", "LodGroup", "Version: 232\nProperties70: {\n}\n", 0);
    for (const float level : {0.0f, 1.0f, 2.0f}) mesh_node("level", group, 10 + level);
    mesh_node("Hair_LOD0", 0, 20);
    mesh_node("Hair_LOD1", 0, 21, FbxSample::option("Visibility", 0));
    mesh_node("Eyes_LOD1", 0, 30);
    EXPECT_THAT(shown(open("")), ElementsAre(10, 20, 30));
    EXPECT_THAT(shown(open(R"("detail": 1)")), ElementsAre(11, 21, 30));
    EXPECT_THAT(shown(open(R"("detail": 5)")), ElementsAre(12, 21, 30));
}

TEST_F(Looks, AMissingTextureCanBeReassigned) {
    fbx.material(mesh_node("body", 0, 0), "C:/art/skin.tga");
    EXPECT_THAT(open("").sources->missing_textures, ElementsAre("skin.tga"));
    folder.write("found/other.png", png_sample(77));
    const Project project = open(R"("textures": [{"name": "skin.tga", "file": "found/other.png"}])");
    EXPECT_THAT(project.sources->missing_textures, IsEmpty());
    EXPECT_EQ(decoded(project.character.model().textures.at(0)).bytes.at(0), 77);
}

TEST_F(Looks, AnFbxGlossMapBecomesRoughnessAndABumpMapNormals) {
    fbx.material(mesh_node("body", 0, 0), "gloss.png", "bump.png");
    folder.write("gloss.png", png_sample(200));
    folder.write("bump.png", png_sample(90));
    const Project project =
        open("", replaced(replaced(fbx.text(), "DiffuseColor", "ShininessExponent"), "TransparentColor", "Bump"));
    const Model& model = project.character.model();
    EXPECT_EQ(decoded(model.textures.at(model.materials[0].surface_map.texture)).bytes.at(1), 55);
    EXPECT_EQ(decoded(model.textures.at(model.materials[0].normal_map.texture)).bytes.at(2), 255);
    EXPECT_EQ(model.meshes[0].tangents.size(), 3U);
}

TEST_F(Looks, APropRidesItsPointInThePackAndAfterTheFileMoves) {
    gltf.node(R"({"mesh": )" + std::to_string(gltf.triangle()) + "}");
    folder.write("props/blade.glb", gltf.glb());
    const Project project = open_project(std::array{folder.write("hero.sinew.json", R"({"appearance": {"props": [
        {"file": "props/blade.glb", "point": "hand_right", "scale": 0.1, "rotation": [0, 0, 90], "offset": [0.5, 0, 0]}]}})")});
    std::filesystem::create_directory(folder / "elsewhere");
    EXPECT_EQ(save_project(project, folder / "elsewhere/hero.sinew.json").authored.appearance.props[0].file.path,
              "../props/blade.glb");
    bake_pack(std::array{folder / "elsewhere/hero.sinew.json"}, folder / "hero.sinew");

    const Character hero = load_pack(folder / "hero.sinew");
    Instance instance(hero);
    Workspace workspace(hero);
    instance.set(hero.parameter("speed"), 1.0f);
    instance.update(1.3);
    instance.evaluate(workspace);
    const Affine point = model_from_point(hero, workspace.model_pose(instance), *find_attach_point(hero, "hand_right"));
    Skinner skinner(hero.model());
    // The blade's first corner is (1, 2, 3).
    EXPECT_LT(
        glm::distance(skinner.skin(instance.palette()).last(3)[0].position, transform_point(point, {0.3f, 0.1f, 0.3f})),
        1e-4f);

    folder.write("hero.sinew.json", R"({"appearance": {"props": [{"file": "blade.glb", "point": "hand_right"}]}})");
    EXPECT_THAT(error_of([&] { return load_character(folder / "hero.sinew.json"); }),
                testing::AllOf(HasSubstr("hero.sinew.json:1"), HasSubstr("blade.glb")));
}

TEST(SkinFaults, MeasuresAHalfAndHalfVertexUnderAQuarterTwist) {
    const Vertex still{.position = {1, 0, 0}};
    const Vertex shared{.position = {1, 1, 0}, .slots = {0, 1}, .weights = {0.5f, 0.5f}};
    const Model model{.meshes = {{.vertices = {still, shared, still}, .indices = {0, 1, 2}}}};
    const std::vector<std::vector<Affine>> palettes{{{}, {}}, {{}, to_affine(Placement{.heading = 0.5f * pi})}};
    const std::vector<FullWeights> full{{0, 1, {{0, 1.0f}}}};
    const auto measure = [&](SkinFault fault) { return measure_skin(fault, model, full, palettes)[0][1]; };
    EXPECT_NEAR(measure(SkinFault::lost_volume), 0.5f, 1e-5f);
    EXPECT_NEAR(measure(SkinFault::stretch), std::sqrt(1.5f) - 1.0f, 1e-5f);
    EXPECT_NEAR(measure(SkinFault::weight_error), std::sqrt(0.5f), 1e-5f);
    EXPECT_EQ(measure_skin(SkinFault::influences, model, {}, palettes)[0][1], 2.0f);
}

}  // namespace
}  // namespace sinew::test
