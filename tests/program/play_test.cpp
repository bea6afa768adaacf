#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.h"

namespace sinew::test {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::HasSubstr;
using testing::StartsWith;

/// One triangle: a model with no joints to speak of, and no clips.
constexpr const char* triangle = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
 "nodes": [{"name": "thing", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "buffers": [{"byteLength": 36,
              "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

class Program : public testing::Test {
protected:
    /// The arguments are split at spaces.
    Outcome run(const std::string& line, const Words& environment = {}) {
        std::istringstream stream(line);
        return run_sinew(folder, Words(std::istream_iterator<std::string>(stream), {}), environment);
    }

    std::string succeed(const std::string& line) {
        const Outcome outcome = run(line);
        EXPECT_EQ(outcome.code, 0) << line << "\n" << outcome.err;
        return outcome.out;
    }

    void expect_failure(const std::string& line, int code, const std::string& message) {
        const Outcome outcome = run(line);
        EXPECT_EQ(outcome.code, code) << line;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << line;
        EXPECT_EQ(outcome.out, "") << line;
    }

    std::vector<Json> trace(const std::string& flags) {
        EXPECT_EQ(succeed("play --trace trace " + flags), "");
        std::istringstream lines(folder.read("trace"));
        std::vector<Json> frames;
        for (std::string line; std::getline(lines, line);) frames.push_back(Json::parse(line));
        return frames;
    }

    TempFolder folder;
};

TEST_F(Program, TracesEachStepWithKeysHeldOverHalfOpenIntervals) {
    const std::vector<Json> frames = trace("--seconds 4 --fps 30 --keys W@1-2,Shift+W@2-4");
    ASSERT_EQ(frames.size(), 120U);
    EXPECT_NEAR(frames[0]["time"], 1.0 / 30.0, 1e-8);
    EXPECT_EQ(frames[29]["time"], 1.0);
    EXPECT_EQ(frames[29]["state"], "idle");
    EXPECT_EQ(frames[30]["state"], "walk");
    EXPECT_EQ(frames[119]["state"], "run");
    EXPECT_NEAR(frames[119]["period"], 0.7, 0.01);
    EXPECT_GT(frames[119]["root"][2], 6.0);
    EXPECT_NEAR(frames[119]["joints"]["hips"][2], frames[119]["root"][2], 0.3);

    int left_steps = 0;
    for (const Json& frame : frames) {
        double sum = 0.0;
        for (const Json& weight : frame["weights"]) sum += weight.get<double>();
        EXPECT_NEAR(sum, 1.0, 1e-5);
        if (frame["events"] != Json::array({"foot_down_left"})) continue;
        ++left_steps;
        EXPECT_LT(frame["phase"], 0.05);  // At most one step of 1/30 s into a stride of 0.7 s.
    }
    EXPECT_GE(left_steps, 3);
}

TEST_F(Program, HoldsASettingFromItsTime) {
    const std::vector<Json> frames = trace("--seconds 4 --fps 10 --set speed=2.5@1");
    ASSERT_EQ(frames.size(), 40U);
    EXPECT_EQ(frames[9]["root"][2], 0.0);
    EXPECT_NEAR(frames[39]["root"][2].get<double>() - frames[29]["root"][2].get<double>(), 2.5, 0.01);
    EXPECT_EQ(trace("--seconds 0.1 --clip bow").back()["weights"], Json({{"bow", 1.0}}));
}

TEST_F(Program, ListsItsScenesAndPlaysEach) {
    std::istringstream lines(succeed("scenes"));
    const Words names(std::istream_iterator<std::string>(lines), {});
    ASSERT_EQ(names.size(), 16U);
    EXPECT_EQ(names.front(), "locomotion");
    for (const std::string& name : names) {
        EXPECT_EQ(trace("--seconds 0.5 --fps 10 " + (name == "crowd" ? "--crowd 30" : "--scene " + name)).size(), 5U)
            << name;
    }
}

TEST_F(Program, GivesItsVersionAndHelpWithExamples) {
    EXPECT_THAT(succeed("--version"), testing::MatchesRegex("sinew [0-9]+\\.[0-9]+\\.[0-9]+\n"));
    EXPECT_THAT(succeed("--help"), HasSubstr("  sinew my-folder/"));
    EXPECT_THAT(succeed("bake --help"), HasSubstr("Examples:\n  sinew bake "));
}

TEST_F(Program, RefusesBadUsageWithTwo) {
    expect_failure("play", 2, "--seconds");
    expect_failure("play --seconds nan", 2, "nan");
    expect_failure("play --seconds 1 --keys W", 2, "KEY@FROM-UNTIL");
    expect_failure("play --seconds 1 --keys W@3-1", 2, "ends before");
    expect_failure("play --seconds 1 --keys Shfit+W@0-1", 2, "\"Shift\"");
    expect_failure("play --seconds 1 --set speed", 2, "NAME=VALUE");
    expect_failure("play --seconds 1 --set speed=inf", 2, "not a number");
    expect_failure("play --seconds 1 --camera 90", 2, "YAW,PITCH");
    expect_failure("play --seconds 1 --scene straf", 2, "\"strafe\"");
    expect_failure("play --seconds 1 --video film.avi", 2, ".gif or .mp4");
    expect_failure("play --replay run.json --keys W@0-1", 2, "leave out");
    expect_failure("pose", 2, "--time");
}

TEST_F(Program, RefusesBadInputWithOne) {
    folder.write("broken.fbx", "not a model");
    expect_failure("play broken.fbx --seconds 1", 1, "broken.fbx");
    expect_failure("info missing.glb", 1, "missing.glb");
    expect_failure("play --replay broken.fbx", 1, "broken.fbx");
    expect_failure("play --seconds 1 --set sped=1", 1, "\"speed\"");
    expect_failure("play --seconds 1 --clip wlak", 1, "\"walk\"");
    expect_failure("play --seconds 1 --joint hip", 1, "\"hips\"");
}

TEST_F(Program, ReportsAFailedWriteWithThreeAndNeverOverwritesAnInput) {
    expect_failure("play --seconds 1 --trace nowhere/trace", 3, "nowhere/trace");
    expect_failure("play --seconds 1 --trace /dev/full", 3, "/dev/full");
    folder.write("thing.gltf", triangle);
    expect_failure("play thing.gltf --seconds 1 --trace ./thing.gltf", 2, "overwritten");
    expect_failure("play . --seconds 1 --record thing.gltf", 2, "overwritten");
    expect_failure("thing.gltf --trace thing.gltf", 2, "overwritten");
    EXPECT_EQ(folder.read("thing.gltf"), triangle);
}

TEST_F(Program, AModelWithNoBodyStandsStillAndOtherScenesSayWhyNot) {
    folder.write("thing.gltf", triangle);
    EXPECT_EQ(trace("thing.gltf --seconds 1 --keys Shift+W+J+C@0-1").back()["root"], Json({0, 0, 0}));
    for (const std::string name : {"lessons", "strafe", "layers", "jump", "cinematic"}) {
        expect_failure("play thing.gltf --seconds 1 --scene " + name, 1, "scene " + name + ": it needs a clip");
    }
}

TEST_F(Program, ReplaysARecordingExactlyAfterItsFolderMoves) {
    std::filesystem::create_directory(folder / "first");
    std::filesystem::copy(data_folder() / "character/fbx", folder / "first/rig");
    const auto live = trace("first/rig --scene strafe --seconds 2 --keys A@0-1,Shift+W@1-2 --record first/run.json");
    std::filesystem::rename(folder / "first", folder / "second");
    EXPECT_EQ(trace("--replay second/run.json"), live);
    EXPECT_EQ(trace("second/rig --replay second/run.json"), live);
    EXPECT_EQ(trace("--replay second/run.json --seconds 1").size(), 60U);
}

TEST_F(Program, FailsOnSlideOrJoltPastAThreshold) {
    const std::string thresholds = " --most-slide 0.1 --most-jolt 2";
    succeed("play --seconds 5 --keys W@0.5-2,Shift+W@2-4 --record run.json");
    EXPECT_THAT(succeed("play --replay run.json" + thresholds), HasSubstr("300 steps"));

    const Outcome sliding =
        run("play --replay run.json --set phase_sync=off --set lock_feet=off --set speed=2.3" + thresholds);
    EXPECT_EQ(sliding.code, 1);
    EXPECT_THAT(sliding.err, HasSubstr("--most-slide"));

    const Outcome popping = run("play --seconds 2 --set weight.idle=1 --set weight.run=9@1" + thresholds);
    EXPECT_EQ(popping.code, 1);
    EXPECT_THAT(popping.err, HasSubstr("--most-jolt"));
}

TEST_F(Program, SavesAScreenshotOfTheSizeAsked) {
    succeed("play --seconds 0.5 --keys W@0-1 --width 200 --height 120 --screenshot shaded.png");
    succeed("play --seconds 0.5 --keys W@0-1 --width 200 --height 120 --screenshot bones.png --view skeleton");
    const std::string png = folder.read("shaded.png");
    ASSERT_THAT(png, StartsWith("\x89PNG"));
    EXPECT_EQ(png.substr(16, 8), std::string("\0\0\0\xC8\0\0\0\x78", 8));
    EXPECT_NE(png, folder.read("bones.png"));
}

TEST_F(Program, WritesVideoThroughFfmpegWithNoShell) {
    const std::string play = "play --seconds 0.2 --width 65 --height 49 ";
    const Outcome missing = run(play + "--video film.gif", {"PATH=" + folder.path().string()});
    EXPECT_EQ(missing.code, 3);
    EXPECT_THAT(missing.err, HasSubstr("install ffmpeg"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

    if (std::system("command -v ffmpeg >/dev/null") != 0) GTEST_SKIP() << "ffmpeg is not installed";
    succeed(play + "--video=-it's:$HOME;%d.gif");
    EXPECT_THAT(folder.read("-it's:$HOME;%d.gif"), StartsWith("GIF89a"));
    succeed(play + "--video film.mp4");
    EXPECT_EQ(folder.read("film.mp4").substr(4, 4), "ftyp");
}

TEST_F(Program, InfoAndPoseGiveTheirDocumentedFields) {
    const Json info = Json::parse(succeed("info --json"));
    EXPECT_EQ(info["roles"]["walk"], "walk");
    EXPECT_GT(info["vertices"], 5000);
    ASSERT_EQ(info["feet"].size(), 2U);
    for (const char* field : {"name", "file", "duration", "speed", "bytes"})
        EXPECT_TRUE(info["clips"][0].contains(field));

    const Json joints = Json::parse(succeed("pose --clip idle --time 0"))["joints"];
    EXPECT_GT(joints.at(info["feet"][0][0].get<std::string>())[0], 0.0);  // The left foot is on +X.
}

TEST_F(Program, ACharacterFilePlaysExactlyAsTheFilesItWasWrittenFrom) {
    const std::string script = " --seconds 3 --keys W@0.2-1,Shift+W@1-2,J@1.5-1.6";
    succeed("init -o hero.sinew.json");
    EXPECT_EQ(trace("hero.sinew.json" + script), trace(script));
}

}  // namespace
}  // namespace sinew::test
