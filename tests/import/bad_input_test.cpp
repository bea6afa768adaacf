#include <gmock/gmock.h>

#include <cmath>
#include <thread>

#include <fmt/core.h>
#include <pthread.h>
#include <sys/wait.h>

#include "anim/platform/folders.h"
#include "anim/platform/helper_process.h"
#include "anim/platform/process.h"
#include "import/text.h"
#include "sinew/build.h"
#include "sinew/files.h"
#include "sources/texture_finder.h"
#include "tests/import/sample_files.h"
#include "tests/support/error_of.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using End = HelperReply::End;

class BadInput : public testing::Test {
protected:
    std::string refusal(const std::string& name, const std::string& bytes) {
        std::string message = error_of([&] { (void)load({folder.write(name, bytes)}); });
        EXPECT_THAT(message, HasSubstr(name + ": "));
        return message;
    }

    Sources load_gltf() { return load({folder.write("a.glb", gltf.glb())}); }

    TempFolder folder;
    GltfSample gltf;
};

TEST_F(BadInput, NamesTheFileAndTheCause) {
    EXPECT_THAT(refusal("a.fbx", ""), HasSubstr("empty"));
    EXPECT_THAT(refusal("a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
                HasSubstr("git lfs pull"));
    EXPECT_THAT(refusal("a.dae", "<!DOCTYPE html><html></html>"), HasSubstr("web page"));
    EXPECT_THAT(refusal("a.fbx", "FBXHeaderExtension: {\nFBXVersion: 6100\n}\n"), HasSubstr("old FBX (version 6100)"));
    EXPECT_THAT(refusal("a.gltf", "{\n\"asset\": oops}"), HasSubstr("line 2"));
    EXPECT_THAT(refusal("notes.text", "hello"), HasSubstr("not Collada"));
    EXPECT_THAT(error_of([&] { (void)load({folder / "gone.fbx"}); }), HasSubstr("gone.fbx: no such file"));
    gltf.node(fmt::format(R"({{"mesh":{}}})", gltf.triangle()));
    EXPECT_THAT(refusal("a.gltf", gltf.text("data.bin")), HasSubstr("\"data.bin\" is missing"));
}

TEST_F(BadInput, RefusesAFileCutShortAtAnyLength) {
    FbxSample fbx;
    fbx.animate(fbx.node("Hips", 0), "Lcl Translation", {0.0, 2.0}, {{0, 0, 0}, {0, 100, 0}});
    gltf.node(fmt::format(R"({{"mesh":{}}})", gltf.triangle()));
    const std::map<std::string, std::string> files{{"a.fbx", fbx.text()},
                                                   {"a.glb", gltf.glb()},
                                                   {"a.dae", collada_sample()},
                                                   {"a.bvh", bvh_sample({"Hips", "Head"})}};
    for (const auto& [name, bytes] : files) {
        for (const std::size_t percent : {10, 35, 60, 85, 95}) {
            SCOPED_TRACE(percent);
            refusal(name, bytes.substr(0, bytes.size() * percent / 100));
        }
    }
}

TEST_F(BadInput, SkipsKeysThatAreNotNumbersAndSortsTheRest) {
    gltf.animate("slide", gltf.node(R"({"name":"Hips"})"), "translation", {1, 0.5f, 0}, {2, 0, 0, NAN, 0, 0, 0, 0, 0});
    const Sources sources = load_gltf();
    EXPECT_TRUE(near(joint_at(sources, "Hips", 0.5f), {1, 0, 0}));
    EXPECT_THAT(told(sources.problems), AllOf(HasSubstr("skipped 1 key"), HasSubstr("out of order")));
    EXPECT_EQ(sources.problems.at(0).severity, Severity::error);
    EXPECT_EQ(sources.problems.at(0).clip, "slide");
    EXPECT_EQ(sources.problems.at(0).joint, "Hips");
}

TEST_F(BadInput, NamesAGltfTrackOfAnUnknownKind) {
    gltf.animate("slide", gltf.node("{}"), "Translation", {0, 1}, {0, 0, 0, 1, 0, 0});
    EXPECT_THAT(told(load_gltf().problems), HasSubstr("unknown property \"Translation\""));
    gltf.animate("slide", 0, "translation", {0, 1}, {0, 0, 0, 1, 0, 0}, "SMOOTH");
    EXPECT_THAT(refusal("a.glb", gltf.glb()), HasSubstr("unknown interpolation \"SMOOTH\""));
}

TEST_F(BadInput, LeavesOutTrianglesThatAreNotNumbers) {
    gltf.add("meshes", fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{}}}}}]}})",
                                   gltf.floats({0, 0, 0, 1, 0, 0, 0, NAN, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3")));
    gltf.node(R"({"name":"Body","mesh":0})");
    const Sources sources = load_gltf();
    EXPECT_EQ(sources.model->meshes.at(0).vertices.size(), 3U);
    EXPECT_THAT(told(sources.problems), HasSubstr("left out 1 triangle of \"Body\""));
}

TEST_F(BadInput, TheRestPoseStandsInForASingularBindMatrix) {
    gltf.triangle(gltf.bound_to_first_joint());
    gltf.node(R"({"name":"Bone","translation":[0,5,0]})");
    gltf.node(R"({"mesh":0,"skin":0})");
    gltf.add("skins",
             fmt::format(R"({{"joints":[0],"inverseBindMatrices":{}}})", gltf.floats(std::vector<float>(16), "MAT4")));
    const Sources sources = load_gltf();
    EXPECT_TRUE(near(vertices_at(sources, 0.0f).at(0), {1, 2, 3}));
    EXPECT_THAT(told(sources.problems), HasSubstr("\"Bone\" is singular"));
}

TEST_F(BadInput, AClipOfOneKeyIsAPose) {
    gltf.animate("pose", gltf.node(R"({"name":"Hips"})"), "translation", {3}, {0, 4, 0});
    const Sources sources = load_gltf();
    EXPECT_EQ(sources.clips.at(0).raw.duration, 0.0f);
    EXPECT_TRUE(near(joint_at(sources, "Hips", 1.0f), {0, 4, 0}));
}

TEST_F(BadInput, OneBadFileOrALoopOfLinksDoesNotStopAFolder) {
    folder.write("a.fbx", "");
    folder.write("deep/b.BVH", bvh_sample({"Hips"}));
    folder.write("deep/._b.bvh", "a resource fork");
    folder.write("readme.txt", "hello");
    std::filesystem::create_directory_symlink(folder.path(), folder / "deep/up");
    std::filesystem::create_symlink("self.fbx", folder / "self.fbx");
    const Sources sources = load({folder.path()});
    EXPECT_THAT(sources.files, testing::ElementsAre(folder / "deep/b.BVH"));
    EXPECT_EQ(sources.problems.size(), 3U);
    EXPECT_THAT(told(sources.problems), AllOf(HasSubstr("a.fbx: the file is empty"), HasSubstr("up: this link loops"),
                                              HasSubstr("self.fbx: this link leads round")));
}

TEST_F(BadInput, LoadingOnAnotherThreadTellsItsProgressAndCanBeCancelled) {
    const std::vector paths{folder.write("a.bvh", bvh_sample({"Hips"})), folder.write("b.bvh", bvh_sample({"Hips"}))};
    std::vector<float> shares;
    std::thread([&] {
        (void)load_sources(paths, {.progress = [&](float done, const std::string&) { shares.push_back(done); }});
    }).join();
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_FLOAT_EQ(shares.back(), 1.0f);

    std::atomic<bool> cancel = false;
    const LoadOptions options{.progress = [&](float, const std::string&) { cancel = true; }, .cancel = &cancel};
    EXPECT_THROW((void)load_sources(paths, options), LoadCancelled);
}

HelperReply ask_shell(const std::string& script, const HelperLimits& limits = {}) {
    return HelperProcess({"/bin/sh", "-c", script}).ask(std::string(1000, 'x'), limits);
}

TEST(HelperProcess, IsOutlivedHoweverItEnds) {
    EXPECT_EQ(ask_shell("kill -ABRT $$").end, End::crashed);
    EXPECT_EQ(ask_shell("exit 0").end, End::crashed);
    EXPECT_EQ(ask_shell("exec sleep 60", {.seconds = 0.01}).end, End::timed_out);
    const std::atomic<bool> cancel = true;
    EXPECT_EQ(ask_shell("exec sleep 60", {.cancel = &cancel}).end, End::cancelled);
    const std::string hoard = R"(exec python3 -c 'import time; kept = b"x" * 64_000_000; time.sleep(60)')";
    EXPECT_EQ(ask_shell(hoard, {.bytes = std::size_t{32} << 20}).end, End::out_of_memory);
    EXPECT_THROW(HelperProcess({"/sinew-no-such-program"}), MachineError);
}

TEST(HelperProcess, OneOfAnotherReleaseSaysSo) {
    const HelperReply reply = HelperProcess({importer_path().string(), "0"}).ask("");
    EXPECT_EQ(reply.end, End::threw);
    EXPECT_THAT(reply.output, HasSubstr("another release"));
}

TEST(HelperProcess, LoadingNeitherForksTheHostNorLeavesAChild) {
    static std::atomic<int> forks = 0;
    ::pthread_atfork([] { ++forks; }, nullptr, nullptr);
    EXPECT_GT(load_character(data_folder() / "character/collada").joint_count(), 0);
    EXPECT_EQ(forks, 0);
    EXPECT_EQ(::waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Files, AWriteReplacesTheTargetOfALinkAndLeavesNothingElse) {
    const TempFolder folder;
    std::filesystem::create_symlink(folder.write("real", "old"), folder / "link");
    write_file_atomically(folder / "link", "new");
    EXPECT_EQ(folder.read("real"), "new");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
    EXPECT_THROW(write_file_atomically(folder / "absent/file", "new"), MachineError);
}

TEST(Text, SpellsOutAStrayByteAtTheEndOfAnyLength) {
    for (std::size_t length = 0; length < 300; ++length) {
        const std::string start(length, 'a');
        ASSERT_EQ(to_text(start + "\xE9"), start + "%XE9");
        ASSERT_EQ(to_text("\xFC" + start + "\xE9\xE9"), "%XFC" + start + "%XE9%XE9");
    }
}

TEST(Textures, APathWithTwoSlashesIsRelativeToTheModel) {
    const TempFolder folder;
    const std::filesystem::path deep = folder.write("rig/a/b/c/d/e/skin.png", "");
    TextureFinder finder(folder / "rig/hero.fbx");
    for (const char* name : {"//a/b/c/d/e/skin.png", R"(\\a\b\c\d\e\skin.png)", "%2F%2Fa/b/c/d/e/skin.png"})
        EXPECT_EQ(finder.find(name), deep) << name;
}

TEST(Text, AUriKeepsWhatIsNoCode) {
    EXPECT_EQ(from_uri("a%20b%2520+%zz%e4%B8%ad%4"), "a b%20+%zz\xE4\xB8\xAD%4");
    EXPECT_EQ(from_uri("%"), "%");
    EXPECT_EQ(from_uri("%41"), "A");
}

TEST(Process, IsFedAndReportsItsFailure) {
    const TempFolder folder;
    Process copier({"dd", "status=none", "of=" + (folder / "a $b").string()});
    EXPECT_TRUE(copier.write(std::as_bytes(std::span("abc", 3))));
    EXPECT_EQ(copier.wait().code, 0);
    EXPECT_EQ(folder.read("a $b"), "abc");
    EXPECT_EQ(Process({"false"}).wait().code, 1);
    EXPECT_THAT(error_of([] { const Process absent({"sinew-no-such-program"}); }), HasSubstr("not installed"));
}

}  // namespace
}  // namespace sinew::test
