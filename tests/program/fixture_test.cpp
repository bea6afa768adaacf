#include <sstream>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.h"
#include "tests/support/source_tree.h"

namespace sinew::test {
namespace {

// At 30 frames a second, the stick figure walks at 1.5 m/s from 0.5 s to 2 s, and kicks at 2.2 s.
TEST(Fixtures, TheVersion1RecordingReplays) {
    const TempFolder folder;
    const Outcome outcome =
        run_sinew(folder, {"play", "--replay", fixture("version_1.recording.json"), "--trace", "trace.jsonl"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;

    std::vector<nlohmann::json> frames;
    std::istringstream lines(folder.read("trace.jsonl"));
    for (std::string line; std::getline(lines, line);) frames.push_back(nlohmann::json::parse(line));
    ASSERT_EQ(frames.size(), 90);
    EXPECT_EQ(frames[14]["state"], "idle");
    EXPECT_EQ(frames[59]["state"], "walk");
    EXPECT_NEAR(frames[59]["root"][2].get<double>(), 2.25, 0.01);
    EXPECT_EQ(frames[89]["state"], "kick");
}

}  // namespace
}  // namespace sinew::test
