#include <gmock/gmock.h>

#include <fmt/core.h>

#include "sinew/project.h"
#include "tests/import/sample_files.h"
#include "tests/support/caps.h"

namespace sinew::test {
namespace {

using testing::HasSubstr;

std::string repeated(const std::string& text, int count) {
    std::string result;
    for (int copy = 0; copy < count; ++copy) result += text;
    return result;
}

class Limits : public testing::Test {
protected:
    /// The error or the problems from opening a file, under caps that the importer's own process inherits.
    std::string answer(const std::filesystem::path& file) {
        EXPECT_EXIT(answer_and_exit(file), testing::ExitedWithCode(0), "");
        return folder.read("answer");
    }

    [[noreturn]] void answer_and_exit(const std::filesystem::path& file) {
        cap_memory_and_time();
        try {
            folder.write("answer", told(open_project(std::span(&file, 1)).problems));
        } catch (const Error& error) {
            folder.write("answer", error.what());
        }
        std::_Exit(0);
    }

    std::string answer(const std::string& name, const std::string& bytes) { return answer(folder.write(name, bytes)); }

    std::string graph_answer(const std::string& layers) {
        folder.write("a.bvh", bvh_sample({"Hips"}));
        return answer("a.sinew.json", R"({"sources": "a.bvh", "graph": {"layers": [)" + layers + "]}}");
    }

    TempFolder folder;
    GltfSample gltf;
};

TEST_F(Limits, OnJoints) {
    for (int joint = 0; joint < 4097; ++joint) gltf.node("{}");
    EXPECT_THAT(answer("a.glb", gltf.glb()), HasSubstr("a.glb: it has 4097 joints, and the limit is 4096"));
    EXPECT_THAT(answer("a.bvh", bvh_sample(std::vector<std::string>(4097, "Link"))), HasSubstr("the limit is 4096"));
}

TEST_F(Limits, OnVerticesCountEachUseOfAMesh) {
    gltf.add("accessors", R"({"componentType":5126,"count":2500001,"type":"VEC3"})");
    gltf.add("meshes", R"({"primitives":[{"attributes":{"POSITION":0},"indices":0}]})");
    for (int use = 0; use < 2; ++use) gltf.node(R"({"mesh":0})");
    EXPECT_THAT(answer("a.glb", gltf.glb()), HasSubstr("a.glb: it has more than the limit of 5000000 vertices"));
}

TEST_F(Limits, OnMorphTargets) {
    gltf.add("accessors", R"({"componentType":5126,"count":3000000,"type":"VEC3"})");
    gltf.add("meshes", R"({"primitives":[{"attributes":{"POSITION":0},"targets":[)" +
                           repeated(R"({"POSITION":0},)", 1024) + "{}]}]}");
    gltf.node(R"({"mesh":0})");
    EXPECT_THAT(answer("a.glb", gltf.glb()), HasSubstr("limit of 1024 morph targets"));

    FbxSample fbx;
    const int face = fbx.triangle(fbx.node("Face", 0));
    for (int shape = 0; shape < 1025; ++shape) fbx.lifting_shape(face, fmt::format("Shape{}", shape), 0);
    EXPECT_THAT(answer("a.fbx", fbx.text()), HasSubstr("limit of 1024 morph targets"));
}

TEST_F(Limits, OnAClipLeaveTheOthers) {
    for (int joint = 0; joint < 100; ++joint) gltf.node("{}");
    gltf.animate("endless", 0, "translation", {0, 3601}, {0, 0, 0, 1, 0, 0});
    gltf.animate("heavy", 0, "translation", {0, 3599}, {0, 0, 0, 1, 0, 0});
    gltf.animate("fine", 0, "translation", {0, 1}, {0, 0, 0, 1, 0, 0});
    EXPECT_THAT(answer("a.glb", gltf.glb()),
                testing::AllOf(HasSubstr("the limit is 1 hour"), HasSubstr("the limit is 256 MiB")));
    EXPECT_EQ(load({folder / "a.glb"}).clips.size(), 1U);
}

TEST_F(Limits, OnTheSizesOfFiles) {
    std::filesystem::resize_file(folder.write("a.fbx", ""), (std::uintmax_t{1} << 30) + 1);
    EXPECT_THAT(answer(folder / "a.fbx"), HasSubstr("the limit is 1024 MiB"));
    std::filesystem::resize_file(folder.write("a.sinew.json", "{}"), (16 << 20) + 1);
    EXPECT_THAT(answer(folder / "a.sinew.json"), HasSubstr("the limit is 16 MiB"));
}

TEST_F(Limits, OnATextureGoByItsHeader) {
    constexpr std::size_t size_field = 16;
    folder.write("skin.png", png_sample(0).replace(size_field, 8, std::string("\0\1\0\0\0\1\0\0", 8)));
    FbxSample fbx;
    const int body = fbx.node("Body", 0);
    fbx.triangle(body);
    fbx.material(body, "skin.png");
    EXPECT_THAT(answer("a.fbx", fbx.text()), HasSubstr("is 65536 by 65536 pixels, and the limit is 16384"));
}

TEST_F(Limits, OnACharacterFileAndItsGraph) {
    const std::string opening = R"({"type": "average", "children": [)";
    EXPECT_THAT(graph_answer(std::string(1'000'000, '[')), HasSubstr("limit of 128 deep"));
    EXPECT_THAT(graph_answer(R"({"root": )" + opening + repeated(R"("a",)", 4096) + "]}}"),
                HasSubstr("limit of 4096 nodes"));
    EXPECT_THAT(graph_answer(R"({"root": )" + repeated(opening, 32) + R"("a")" + repeated("]}", 32) + "}"),
                HasSubstr("32 levels"));
    EXPECT_THAT(graph_answer(repeated(R"({"root": "a"},)", 17)), HasSubstr("16 layers"));
}

}  // namespace
}  // namespace sinew::test
