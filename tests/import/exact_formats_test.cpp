// What Sinew takes from glTF, Collada and BVH files themselves.

#include <gmock/gmock.h>

#include <fmt/core.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include "import/glb.h"
#include "tests/import/sample_files.h"
#include "tests/support/error_of.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::HasSubstr;

TEST_F(Import, GltfWeightsAndUvsMayBeBytes) {
    gltf.triangle(fmt::format(R"("JOINTS_0":{},"WEIGHTS_0":{},"TEXCOORD_0":{})",
                              gltf.joints({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}),
                              gltf.unit_bytes({51, 204, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0}, "VEC4"),
                              gltf.unit_bytes({51, 0, 255, 0, 0, 0}, "VEC2")));
    gltf.buffer += "  ";
    gltf.animate("lift", gltf.node("{}"), "translation", {0, 1}, {0, 0, 0, 0, 1, 0});
    gltf.node("{}");
    gltf.node(R"({"mesh":0,"skin":0})");
    gltf.add("skins", R"({"joints":[0,1]})");
    const Sources sources = load_one("a.glb", gltf.glb());
    EXPECT_TRUE(near(vertices_at(sources, 1.0f)[0], {1, 2.2f, 3}));
    EXPECT_NEAR(sources.model->meshes[0].vertices[0].uv.x, 0.2f, 1e-5f);
}

TEST_F(Import, AGltfAccessorWithNoViewIsZeros) {
    gltf.add("accessors", R"({"componentType":5126,"count":3,"type":"VEC3"})");
    gltf.triangle("", fmt::format(R"("targets":[{{"POSITION":0}},{{"POSITION":{}}}])",
                                  gltf.floats({0, 0, 2, 0, 0, 0, 0, 0, 0}, "VEC3")));
    gltf.animate("a", gltf.node(R"({"mesh":0})"), "weights", {0, 1}, {0, 0, 1, 1});
    EXPECT_TRUE(near(vertices_at(load_one("a.glb", gltf.glb()), 1.0f)[0], {1, 2, 5}));
}

TEST_F(Import, AGltfPointerMayAnimateANode) {
    gltf.animate("rise", gltf.node(R"({"name":"Hips"})"), "translation", {0, 1}, {0, 0, 0, 0, 2, 0});
    auto json = nlohmann::json::parse(gltf.text(""));
    json["animations"][0]["channels"][0]["target"] = nlohmann::json::parse(
        R"({"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/0/translation"}}})");
    EXPECT_TRUE(near(joint_at(load_one("a.glb", gltf::make_glb(json.dump(), gltf.buffer)), "Hips", 0.5f), {0, 1, 0}));
}

TEST_F(Import, GltfPositionsMayBeQuantisedAndPackedByMeshopt) {
    const std::array<std::int16_t, 12> corners{10, 20, 30, 0, 20, 20, 30, 0, 10, 30, 30, 0};
    std::string packed(meshopt_encodeVertexBufferBound(3, 8), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()), packed.size(),
                                             corners.data(), 3, 8));
    const std::string json = fmt::format(R"({{"asset":{{"version":"2.0"}},
        "extensionsRequired":["KHR_mesh_quantization","EXT_meshopt_compression"],
        "buffers":[{{"byteLength":{0}}},{{"byteLength":24,"extensions":{{"EXT_meshopt_compression":{{"fallback":true}}}}}}],
        "bufferViews":[{{"buffer":1,"byteLength":24,"byteStride":8,"extensions":{{"EXT_meshopt_compression":
            {{"buffer":0,"byteLength":{0},"byteStride":8,"count":3,"mode":"ATTRIBUTES"}}}}}}],
        "accessors":[{{"bufferView":0,"componentType":5122,"count":3,"type":"VEC3"}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "nodes":[{{"mesh":0,"scale":[0.1,0.1,0.1]}}]}})",
                                         packed.size());
    EXPECT_TRUE(near(vertices_at(load_one("a.glb", gltf::make_glb(json, packed)), 0.0f).at(1), {2, 2, 3}));
}

TEST_F(Import, AnUnknownRequiredExtensionIsRefusedByName) {
    gltf.node("{}");
    gltf.add("extensionsRequired", R"("ACME_splines")");
    EXPECT_THAT(error_of([&] { return load_one("a.glb", gltf.glb()); }), HasSubstr("ACME_splines"));
}

TEST_F(Import, AJointMayRestAtAlmostNoScale) {
    gltf.animate("grow", gltf.node(R"({"scale":[1e-8,1e-8,1e-8],"children":[1]})"), "scale", {0, 1},
                 {0, 0, 0, 1, 1, 1});
    gltf.node(R"({"name":"Tip","translation":[1,0,0]})");
    EXPECT_TRUE(near(joint_at(load_one("a.glb", gltf.glb()), "Tip", 1.0f), {1, 0, 0}));
}

std::string collada_source(const std::string& id, int count, int stride, const std::string& numbers) {
    return fmt::format(R"(<source id="{0}"><float_array id="{0}-a" count="{1}">{4}</float_array><technique_common>
        <accessor source="#{0}-a" count="{2}" stride="{3}"/></technique_common></source>)",
                       id, count * stride, count, stride, numbers);
}

/// The sample, with Hips' height alone keyed from 10 to 20 in this way, and level handles.
std::string collada_height_keys(const std::string& interpolation, const std::string& member) {
    const std::string animation =
        "<animation>" + collada_source("t", 2, 1, "0 2") + collada_source("v", 2, 1, "10 20") +
        collada_source("in", 2, 2, "0 10 1.333333 20") + collada_source("out", 2, 2, "0.666667 10 2 20") +
        fmt::format(R"(<source id="i"><Name_array id="i-a" count="2">{0} {0}</Name_array></source>
        <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#v"/>
        <input semantic="INTERPOLATION" source="#i"/><input semantic="IN_TANGENT" source="#in"/>
        <input semantic="OUT_TANGENT" source="#out"/></sampler><channel source="#s" target="a/place{1}"/></animation>)",
                    interpolation, member);
    const std::string sample = collada_sample();
    const std::size_t start = sample.find("<animation ");
    return replaced(sample, sample.substr(start, sample.find("</library_animations>") - start), animation);
}

TEST_F(Import, ColladaKeysStepOrCurveAndMayAddressOneNumber) {
    const auto height = [&](const std::string& interpolation, const std::string& member) {
        return joint_at(load_one("a.dae", collada_height_keys(interpolation, member)), "Hips", 0.5f).y;
    };
    EXPECT_NEAR(height("LINEAR", "(2)"), 1.25f, 1e-4f);
    EXPECT_NEAR(height("STEP", ".Z"), 1.0f, 1e-4f);
    EXPECT_NEAR(height("BEZIER", ".Z"), 1.15625f, 1e-3f);  // 3t^2 - 2t^3, a quarter of the way.
}

TEST_F(Import, ColladaClipsKeepTheirNamesAndRanges) {
    const Sources sources = load_one("a.dae", replaced(collada_sample(), "<library_visual_scenes>", R"(
        <library_animation_clips>
          <animation_clip name="early" start="0.5" end="1"><instance_animation url="#a-move"/></animation_clip>
          <animation_clip name="late" start="1.5" end="2.5"><instance_animation url="#a-move"/></animation_clip>
        </library_animation_clips><library_visual_scenes>)"));
    ASSERT_EQ(sources.clips.size(), 2U);
    EXPECT_EQ(sources.clips[1].name, "late");
    EXPECT_NEAR(sources.clips[0].raw.duration, 0.5f, 1e-5f);
    EXPECT_TRUE(near(joint_at(sources, "Hips", 0.0f), {0, 1.5f, 0}));
}

TEST_F(Import, ColladaNodesThatShareANameKeepTheirOwnMotion) {
    const Sources sources = load_one("a.dae", replaced(collada_sample(), "Hand", "Hips"));
    EXPECT_TRUE(near(joint_at(sources, "Hips.2", 1.0f), {2, 1.5f, 0}));
}

TEST_F(Import, AColladaMorphPlays) {
    const auto geometry = [](const std::string& id, const std::string& corners) {
        return fmt::format(
            R"(<geometry id="{0}"><mesh>{1}<vertices id="{0}-v"><input semantic="POSITION" source="#{0}-p"/>
            </vertices><triangles count="1"><input semantic="VERTEX" source="#{0}-v" offset="0"/><p>0 1 2</p></triangles>
            </mesh></geometry>)",
            id, replaced(collada_source(id + "-p", 3, 3, corners), "/></technique", R"(><param
            name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique)"));
    };
    std::string text = replaced(collada_height_keys("LINEAR", ""), "a/place", "weights(0)");
    text = replaced(text, ">10 20<", ">0 1<");
    text = replaced(text, "</node>", R"(<instance_controller url="#morph"/></node>)");
    text = replaced(
        text, "<library_visual_scenes>",
        "<library_geometries>" + geometry("base", "0 0 0 1 0 0 0 1 0") + geometry("up", "0 0 10 1 0 0 0 1 0") +
            R"(</library_geometries><library_controllers><controller id="morph"><morph source="#base">
                        <source id="shapes"><IDREF_array id="shapes-a" count="1">up</IDREF_array></source>)" +
            collada_source("weights", 1, 1, "0") + R"(<targets><input semantic="MORPH_TARGET" source="#shapes"/>
                        <input semantic="MORPH_WEIGHT" source="#weights"/></targets></morph></controller>
                        </library_controllers><library_visual_scenes>)");
    EXPECT_TRUE(near(vertices_at(load_one("a.dae", text), 1.0f).at(0), {1, 1.5f, 0}));
}

constexpr std::string_view two_roots =
    "hierarchy root A { offset 0 0 0 channels 1 Yposition }\n"
    "Root B { Offset 0 0 0 Channels 2 Xscale Zrotation\nJoint Tip { Offset 1 0 0 } }\n"
    "motion\nframes : 2\nframe  time : 1\n";

TEST_F(Import, ABvhMayHaveAnyChannelsSeveralRootsAndAnySpelling) {
    const Sources sources = load_one("a.bvh", std::string(two_roots) + "0 1 0\n3 2 90\n");
    EXPECT_TRUE(near(joint_at(sources, "A", 1.0f), {0, 3, 0}));
    EXPECT_TRUE(near(joint_at(sources, "Tip", 1.0f), {0, 2, 0}));
}

TEST_F(Import, BvhRowsAreCheckedAgainstTheHeader) {
    const auto with_rows = [&](const char* rows) { return load_one("a.bvh", std::string(two_roots) + rows); };
    EXPECT_THAT(error_of([&] { return with_rows("0 1 0 7\n3 2 90 7\n"); }),
                HasSubstr("line 7: the row has 4 values, but the header lists 3 channels"));
    EXPECT_EQ(with_rows("0 1 0\n1 1 0\n2 1 0\n3 1 0\n").clips.at(0).raw.duration, 3.0f);
}

TEST_F(Import, NamesAreComposedAndUndecodableOnesAreReported) {
    const Sources sources = load_one("a.bvh", bvh_sample({"Hu\xCC\x88"
                                                          "fte",
                                                          "H\xE4nde"}));
    EXPECT_EQ(sources.skeleton.names.at(0),
              "H\xC3\xBC"
              "fte");
    EXPECT_EQ(sources.skeleton.names.at(1), "H%XE4nde");
    EXPECT_THAT(told(sources.problems), HasSubstr("not UTF-8"));
}

}  // namespace
}  // namespace sinew::test
