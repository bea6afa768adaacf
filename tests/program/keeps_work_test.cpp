// No command destroys what it did not make, and what is saved opens again.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "project/queries.h"
#include "sinew/build.h"
#include "sinew/description.h"
#include "sinew/project.h"
#include "tests/support/error_of.h"
#include "tests/support/program.h"
#include "tests/support/source_tree.h"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A joint that rises by `rise` in a second.
std::string rising_bvh(const std::string& joint, int rise, const std::string& frame_time = "1") {
    return "HIERARCHY\nROOT " + joint + "\n{\nOFFSET 0 0 0\nCHANNELS 1 Yposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n" +
           "MOTION\nFrames: 2\nFrame Time: " + frame_time + "\n0\n" + std::to_string(rise) + "\n";
}

class KeepsWork : public testing::Test {
protected:
    KeepsWork() { folder.write("rig/walk.bvh", rising_bvh("top", 1)); }

    void succeeds(const std::vector<std::string>& arguments) const {
        const Outcome outcome = run_sinew(folder, arguments);
        EXPECT_EQ(outcome.code, 0) << outcome.err;
    }

    [[nodiscard]] double height_in(const std::string& input, const std::string& clip = "walk") const {
        const Outcome outcome = run_sinew(folder, {"pose", input, "--clip", clip, "--time", "1"});
        EXPECT_EQ(outcome.code, 0) << outcome.err;
        return outcome.code == 0 ? nlohmann::json::parse(outcome.out)["joints"]["top"][1].get<double>() : -1.0;
    }

    [[nodiscard]] int drafts() const {
        const fs::directory_iterator files(folder.path());
        return static_cast<int>(std::count_if(begin(files), end(files),
                                              [](const auto& file) { return file.path().extension() == ".tmp"; }));
    }

    TempFolder folder;
};

TEST_F(KeepsWork, ARecordingOrATraceNeverReplacesACharacterOrAModel) {
    for (const char* flag : {"--record", "--trace"}) {
        for (const char* name : {"hero.sinew.json", "Fox.glb"}) {
            folder.write(name, "{}");
            const Outcome outcome = run_sinew(folder, {"play", "rig", "--seconds", "0.1", flag, name});
            EXPECT_EQ(outcome.code, 2) << flag << name;
            EXPECT_EQ(folder.read(name), "{}");
        }
        for (int run = 0; run < 2; ++run)
            succeeds({"play", "rig", "--seconds", "0.1", flag, std::string(flag + 2) + ".json"});
    }
}

TEST_F(KeepsWork, AClipThatFailsToLoadStopsABakeOrAnExport) {
    const std::string whole = rising_bvh("top", 2);
    for (const std::string& clip : {whole.substr(0, whole.size() - 2), rising_bvh("top", 2, "4000")}) {
        folder.write("rig/wave.bvh", clip);
        for (const auto& [command, name] : {std::pair("bake", "hero.sinew"), std::pair("export", "hero.glb")}) {
            folder.write(name, "good");
            const Outcome outcome = run_sinew(folder, {command, "rig", "-o", name});
            EXPECT_EQ(outcome.code, 1);
            EXPECT_THAT(outcome.err, HasSubstr("wave.bvh"));
            EXPECT_EQ(folder.read(name), "good");
        }
        EXPECT_THAT(error_of([&] { bake_pack(std::array{folder / "rig"}, folder / "hero.sinew"); }),
                    HasSubstr("wave.bvh"));
    }
}

TEST_F(KeepsWork, AProgramThatIsMovedStillBorrowsClips) {
    fs::copy(executable_path().parent_path() / "sinew", folder / "moved");
    const std::string model = source_tree() / "assets/character/collada/mannequin.dae";
    const Outcome outcome = run_sinew(folder, {}, {}, "exec ./moved info " + shell_word(model));
    EXPECT_THAT(outcome.out, testing::ContainsRegex("\nwalk +walk")) << outcome.err;
}

TEST_F(KeepsWork, EveryFileThatInitReplacesIsKept) {
    for (const char* text : {"// first", "// second"}) {
        folder.write("hero.sinew.json", text);
        succeeds({"init", "rig", "-o", "hero.sinew.json"});
    }
    EXPECT_EQ(folder.read("hero.sinew.json.bak"), "// first");
    EXPECT_EQ(folder.read("hero.sinew.json.bak2"), "// second");
}

TEST_F(KeepsWork, AnInterruptLeavesNoDraft) {
    const std::string interrupt =
        R"sh((until ls .sinew-*.tmp; do sleep 0.05; done; kill -TERM $$) >/dev/null 2>&1 & exec "$@")sh";
    const Outcome outcome =
        run_sinew(folder, {"play", "rig", "--seconds", "3000", "--trace", "t.jsonl"}, {}, interrupt);
    EXPECT_EQ(outcome.code, -1) << outcome.err;
    EXPECT_EQ(drafts(), 0);
}

TEST_F(KeepsWork, AVideoThatDoesNotFitLeavesTheOldOne) {
    folder.write("run.mp4", "good");
    // The video is small enough to be written all at once, as ffmpeg finishes.
    const Outcome outcome =
        run_sinew(folder, {"play", "rig", "--seconds", "0.1", "--width", "64", "--height", "64", "--video", "run.mp4"},
                  {"MESA_SHADER_CACHE_DISABLE=true"}, R"(trap "" XFSZ; ulimit -f 2; exec "$@")");
    EXPECT_EQ(outcome.code, 3);
    EXPECT_THAT(outcome.err, HasSubstr("run.mp4"));
    EXPECT_EQ(folder.read("run.mp4"), "good");
    EXPECT_EQ(drafts(), 0);
}

TEST_F(KeepsWork, FilesAddedBesideItsSourcesDoNotChangeACharacter) {
    succeeds({"init", "rig", "-o", "saved.sinew.json"});
    folder.write("written.sinew.json", R"({"sources": ["rig"]})");
    succeeds({"export", "saved.sinew.json", "-o", "rig/Hero.glb"});
    folder.write("rig/backup/walk.bvh", rising_bvh("top", 5));
    folder.write("rig/walk.bvh", rising_bvh("top", 2));
    EXPECT_NEAR(height_in("written.sinew.json"), 2.0, 1e-4);
    fs::copy(source_tree() / "tests/pack/fixtures/stick.glb", folder / "rig/Another.glb");
    EXPECT_NEAR(height_in("saved.sinew.json"), 2.0, 1e-4);
}

TEST_F(KeepsWork, SavedPathsOpenThroughALinkAndInAnySpelling) {
    succeeds({"init", "rig", "-o", "hero.sinew.json"});
    fs::create_directory(folder / "elsewhere");
    fs::create_symlink("../hero.sinew.json", folder / "elsewhere/link.sinew.json");
    EXPECT_NEAR(height_in("elsewhere/link.sinew.json"), 1.0, 1e-4);

    fs::rename(folder / "rig", folder / "caf\xE9");
    succeeds({"init", "caf\xE9", "-o", "latin.sinew.json"});
    EXPECT_NEAR(height_in("latin.sinew.json"), 1.0, 1e-4);

    fs::rename(folder / "caf\xE9", folder / "cafe\xCC\x81");
    folder.write("composed.sinew.json", "{\"sources\": [\"caf\xC3\xA9/walk.bvh\"]}");
    EXPECT_NEAR(height_in("composed.sinew.json"), 1.0, 1e-4);
}

TEST_F(KeepsWork, AVersionOneFileMayNameAJointInLatinOne) {
    folder.write("rig/walk.bvh", rising_bvh("H\xE4nde", 1));
    folder.write(
        "a.sinew.json",
        "{\"sources\": [\"rig\"], \"post\": {\"attach_points\": [{\"name\": \"cup\", \"joint\": \"H\xC3\xA4nde\"}]}}");
    succeeds({"info", "a.sinew.json"});
}

TEST_F(KeepsWork, AnExportHasTheCharacterFilesClipsAndEvents) {
    folder.write("hero.sinew.json", R"({"clips": [{"name": "hello", "from": "wave", "range": [0.5, 1.5], "mirror": true,
                                                   "loop": false, "events": [{"name": "hi", "time": 0.25}]}]})");
    succeeds({"export", "hero.sinew.json", "-o", "hero.glb"});
    const Project exported = open_project(std::array{folder / "hero.glb"});
    const Clip& hello = exported.character.description().clips.at(clip_index(exported, "hello"));
    ASSERT_EQ(hello.events.size(), 1U);
    EXPECT_NEAR(hello.events[0].time, 0.25f, 1e-5f);

    const auto hand = [&](const char* input, const char* clip, const char* time, const char* joint) {
        const Outcome outcome = run_sinew(folder, {"pose", input, "--clip", clip, "--time", time});
        return nlohmann::json::parse(outcome.out)["joints"][joint].get<std::array<float, 3>>();
    };
    const auto right = hand("hero.sinew.json", "wave", "1", "hand_r");
    const auto left = hand("hero.glb", "hello", "0.5", "hand_l");
    EXPECT_NEAR(left[0], -right[0], 0.01f);
    EXPECT_NEAR(left[1], right[1], 0.01f);
}

TEST_F(KeepsWork, TwoSpellingsOfOneNewFileAreNotTwoOutputs) {
    const Outcome outcome =
        run_sinew(folder, {"play", "rig", "--seconds", "0.1", "--trace", "a", "--record", "./rig/../a"});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("another output"));
}

}  // namespace
}  // namespace sinew::test
