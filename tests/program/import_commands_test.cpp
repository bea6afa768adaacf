#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/near.h"
#include "tests/support/program.h"

namespace sinew::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

constexpr const char* sliding_hips =
    "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
    "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0 0 0\n4 0 0 0 0 0\n";

glm::vec3 point(const Json& json) {
    return {json.at(0).get<float>(), json.at(1).get<float>(), json.at(2).get<float>()};
}

Json posed(const TempFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "pose");
    const Outcome outcome = run_sinew(folder, arguments);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return Json::parse(outcome.out);
}

TEST(PoseCommand, LeavesRootMotionInAndClampsTheTime) {
    const TempFolder folder;
    folder.write("slide.bvh", sliding_hips);
    EXPECT_TRUE(near(point(posed(folder, {"slide.bvh", "--time", "0.25"})["joints"]["Hips"]), {1, 0, 0}));
    EXPECT_TRUE(
        near(point(posed(folder, {"slide.bvh", "--time", "9", "--unit", "cm"})["joints"]["Hips"]), {0.04f, 0, 0}));

    const Outcome unknown = run_sinew(folder, {"pose", "slide.bvh", "--time", "0", "--clip", "slid"});
    EXPECT_EQ(unknown.code, 1);
    EXPECT_THAT(unknown.err, HasSubstr("did you mean \"slide\""));
}

TEST(PoseCommand, AddsADifferenceClipToTheRestPose) {
    const TempFolder folder;
    folder.write("slide.bvh", sliding_hips);
    folder.write("a.sinew.json", R"({"sources": "slide.bvh",
        "clips": [{"name": "shift", "from": "slide", "additive": {"time": 1}}]})");
    const Json pose = posed(folder, {"a.sinew.json", "--clip", "shift", "--time", "0.25"});
    EXPECT_TRUE(near(point(pose["joints"]["Hips"]), {1 - 4, 0, 0}));
}

TEST(ExportCommand, WritesAPackAsItPlays) {
    const TempFolder folder;
    folder.write("slide.bvh", sliding_hips);
    ASSERT_EQ(run_sinew(folder, {"bake", "slide.bvh", "-o", "a.sinew"}).code, 0);
    ASSERT_EQ(run_sinew(folder, {"export", "a.sinew", "-o", "a.glb"}).code, 0);
    EXPECT_TRUE(near(point(posed(folder, {"a.glb", "--time", "0.25"})["joints"]["Hips"]), {1, 0, 0}, 1e-3f));
}

TEST(CheckCommand, HasNoWarningForTheDefaultCharacter) {
    const Outcome outcome = run_sinew(TempFolder(), {"check", "--json"});
    EXPECT_EQ(Json::parse(outcome.out)["warnings"], 0) << outcome.out;
}

TEST(CheckCommand, FailsOnlyForAnError) {
    const TempFolder folder;
    folder.write("slide.bvh", sliding_hips);
    EXPECT_EQ(run_sinew(folder, {"check", "."}).code, 0);

    folder.write("empty.fbx", "");
    const Outcome outcome = run_sinew(folder, {"check", ".", "--json"});
    EXPECT_EQ(outcome.code, 1);
    const Json report = Json::parse(outcome.out);
    EXPECT_EQ(report["errors"], 1);
    EXPECT_EQ(report["problems"][0]["file"], "./empty.fbx");
}

TEST(ExportCommand, WritesWhatPoseShowsAndNeverOverwritesAnInput) {
    const TempFolder folder;
    ASSERT_EQ(run_sinew(folder, {"export", "-o", "hero.glb"}).code, 0);
    const Json original = posed(folder, {"--clip", "run", "--time", "0.31"})["joints"];
    const Json exported = posed(folder, {"hero.glb", "--clip", "run", "--time", "0.31"})["joints"];
    ASSERT_GT(original.size(), 40U);
    for (const auto& joint : original.items()) {
        EXPECT_TRUE(near(point(exported.at(joint.key())), point(joint.value()), 1e-3f)) << joint.key();
    }

    const std::string bytes = folder.read("hero.glb");
    EXPECT_EQ(run_sinew(folder, {"export", "hero.glb", "-o", "./hero.glb"}).code, 2);
    EXPECT_TRUE(folder.read("hero.glb") == bytes);
}

}  // namespace
}  // namespace sinew::test
