#include "anim/platform/helper_process.h"

#include <chrono>
#include <thread>

#include <gtest/gtest.h>

#include "tests/support/temp_folder.h"

namespace sinew::test {
namespace {

TEST(ChildProcess, OneThatStallsIsStartedAgain) {
    const TempFolder folder;
    const ChildResult result = run_in_child([&] {
        if (folder.read("tried").empty()) {
            folder.write("tried", "once");
            std::this_thread::sleep_for(std::chrono::hours(1));
        }
        return std::string("answer");
    });
    EXPECT_EQ(result.end, ChildResult::End::returned);
    EXPECT_EQ(result.output, "answer");
}

}  // namespace
}  // namespace sinew::test
