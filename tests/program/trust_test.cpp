// What a failing machine does to the files that the program writes.

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/program.h"
#include "tests/support/source_tree.h"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

/// It starts as a recording does, since `--record` replaces nothing else.
constexpr const char* precious = R"({"format": "sinew recording", "hours": "of work"})";

class FailingMachine : public testing::Test {
protected:
    /// Runs each command that writes a file over an old one, and expects the old one to be left whole.
    void expect_no_damage(const std::string& shell, int code, const std::string& cause = {}) {
        const std::string rig = source_tree() / "tests/pack/fixtures/version_1.sinew.json";
        const std::map<std::string, std::vector<std::string>> writers{
            {"hero.sinew.json", {"init", rig, "-o"}},
            {"hero.sinew", {"bake", rig, "-o"}},
            {"hero.glb", {"export", rig, "-o"}},
            {"run.json", {"play", rig, "--seconds", "1", "--record"}},
            {"trace.jsonl", {"play", rig, "--seconds", "1", "--trace"}}};
        for (auto [name, arguments] : writers) {
            folder.write("out/" + name, precious);
            arguments.push_back("out/" + name);
            const Outcome outcome = run_sinew(folder, arguments, {}, shell);
            fs::permissions(folder / "out", fs::perms::owner_all);
            EXPECT_EQ(outcome.code, code) << name << ": " << outcome.err;
            if (!cause.empty()) {
                EXPECT_THAT(outcome.err, AllOf(HasSubstr("out/" + name), HasSubstr(cause)));
            }
            EXPECT_EQ(folder.read("out/" + name), precious) << name;
        }
    }

    [[nodiscard]] bool has_drafts() const {
        const fs::directory_iterator files(folder / "out");
        return std::any_of(begin(files), end(files),
                           [](const auto& file) { return file.path().extension() == ".tmp"; });
    }

    /// What goes before a command to make it heed permissions, as root does not. Nothing if this machine has no way.
    [[nodiscard]] std::optional<std::string> heeding_permissions() const {
        fs::permissions(folder.write("locked", ""), fs::perms::owner_read);
        for (const std::string prefix : {"", "setpriv --inh-caps=-all --bounding-set=-all "}) {
            const std::string probe =
                prefix + "sh -c '! true >>\"$0\"' " + shell_word(folder / "locked") + " 2>/dev/null";
            if (std::system(probe.c_str()) == 0) return prefix;
        }
        return std::nullopt;
    }

    TempFolder folder;
};

// A limit on the size of files stops each write after 512 bytes, as a disk that fills up would.
TEST_F(FailingMachine, AFullDiskLeavesTheOldFile) {
    expect_no_damage(R"(trap "" XFSZ; ulimit -f 1; exec "$@")", 3, "File too large");
    EXPECT_FALSE(has_drafts());

    fs::create_symlink("/dev/full", folder / "full.sinew.json");
    const Outcome outcome = run_sinew(folder, {"init", "-o", "full.sinew.json"});
    EXPECT_EQ(outcome.code, 3);
    EXPECT_THAT(outcome.err, HasSubstr("full.sinew.json: cannot be written: No space left on device"));
}

// Left to itself, the same limit kills the program in the middle of its write.
TEST_F(FailingMachine, AKillInTheMiddleOfASaveLeavesTheOldFile) {
    expect_no_damage(R"(ulimit -c 0; ulimit -f 1; exec "$@")", -1);
}

TEST_F(FailingMachine, AReadOnlyFolderOrFileIsRefusedByName) {
    const std::optional<std::string> prefix = heeding_permissions();
    if (!prefix) GTEST_SKIP() << "this user cannot be made to heed permissions";
    expect_no_damage("chmod a-w out; exec " + *prefix + R"("$@")", 3, "Permission denied");
    expect_no_damage("chmod a-w out/*; " + *prefix + R"("$@"; code=$?; chmod u+w out/*; exit $code)", 3,
                     "Permission denied");
    EXPECT_FALSE(has_drafts());
}

TEST_F(FailingMachine, AClosedPipeIsAFailedWrite) {
    const std::string closed_pipe = R"(rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; exec "$@" >&4)";
    for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{{"scenes"}, {"schema"}}) {
        const Outcome outcome = run_sinew(folder, arguments, {}, closed_pipe);
        EXPECT_EQ(outcome.code, 3) << arguments.front();
        EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output"));
    }
}

TEST_F(FailingMachine, WithNoOpenGlAPictureIsRefusedButATraceIsWritten) {
    const std::vector<std::string> old_driver{"LIBGL_ALWAYS_SOFTWARE=1", "MESA_GL_VERSION_OVERRIDE=2.1"};
    folder.write("shot.png", precious);
    const Outcome outcome = run_sinew(folder, {"play", "--seconds", "0", "--screenshot", "shot.png"}, old_driver);
    EXPECT_EQ(outcome.code, 3);
    EXPECT_THAT(outcome.err, HasSubstr("OpenGL 3.3"));
    EXPECT_EQ(folder.read("shot.png"), precious);
    EXPECT_THAT(run_sinew(folder, {"play", "--seconds", "0.1", "--trace", "/dev/stdout"}, old_driver).out,
                HasSubstr("\"state\": \"idle\""));
}

}  // namespace
}  // namespace sinew::test
