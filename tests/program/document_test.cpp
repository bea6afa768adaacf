#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.h"
#include "tests/support/source_tree.h"

namespace sinew {
namespace {

using test::run_sinew;
using testing::HasSubstr;

std::string stick_figure() {
    return test::source_tree() / "tests/pack/fixtures/version_1.sinew.json";
}

TEST(Info, DescribesACharacterFileAndItsPackAlike) {
    const test::TempFolder folder;
    ASSERT_EQ(run_sinew(folder, {"bake", stick_figure(), "-o", "stick.sinew"}).code, 0);
    const test::Outcome source = run_sinew(folder, {"info", stick_figure(), "--json"});
    auto info = nlohmann::json::parse(source.out);
    EXPECT_EQ(info["decisions"][1], R"({"name": "legs", "choice": "2", "confidence": 1, "runner_up": "none"})"_json);
    info["decisions"].clear();  // A pack is past deciding.
    EXPECT_EQ(nlohmann::json::parse(run_sinew(folder, {"info", "stick.sinew", "--json"}).out), info);

    EXPECT_EQ(info["joints"], 9);
    EXPECT_EQ(info["vertices"], 27);
    EXPECT_EQ(info["roles"].dump(), R"({"idle":"stand","run":null,"walk":"walk"})");
    EXPECT_EQ(info["feet"].dump(), R"([["foot_l"],["foot_r"]])");
    const auto& walk = info["clips"][2];
    EXPECT_EQ(walk["file"], "stick.glb");
    EXPECT_NEAR(walk["speed"].get<double>(), 1.5, 1e-4);
    EXPECT_GT(walk["bytes"].get<int>(), 0);
}

TEST(Init, TakesRoleFlagsAndKeepsACopyOfTheFileItReplaces) {
    const test::TempFolder folder;
    folder.write("hero.sinew.json", "// Hours of work.");
    ASSERT_EQ(run_sinew(folder, {"init", stick_figure(), "--idle", "kick", "-o", "hero.sinew.json"}).code, 0);
    EXPECT_THAT(folder.read("hero.sinew.json"), HasSubstr(R"({"name": "idle", "clip": "kick")"));
    EXPECT_EQ(folder.read("hero.sinew.json.bak"), "// Hours of work.");
}

TEST(DocumentCommands, TellBadInputFromBadUsageAndAFailedWrite) {
    const test::TempFolder folder;
    folder.write("broken.sinew", "SINEW");
    const auto expect = [&folder](const std::vector<std::string>& arguments, int code, const char* message) {
        const test::Outcome outcome = run_sinew(folder, arguments);
        EXPECT_EQ(outcome.code, code) << message;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    };
    expect({"info", "broken.sinew"}, 1, "broken.sinew: the pack is cut short");
    expect({"info", stick_figure(), "--walk", "wlak"}, 1, "did you mean \"walk\"?");
    expect({"info", stick_figure(), "other.fbx"}, 1, "must be the only input");
    expect({"init", stick_figure(), "-o", "hero.fbx"}, 2, "must end in .sinew.json");
    expect({"bake", stick_figure(), "-o", "hero.fbx"}, 2, "must end in .sinew");
    expect({"bake", stick_figure(), "-o", "absent/hero.sinew"}, 3, "absent/hero.sinew");
}

}  // namespace
}  // namespace sinew
