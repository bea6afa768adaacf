#include <gmock/gmock.h>

#include "anim/platform/folders.h"
#include "project/detected_file.h"
#include "project/file/syntax.h"
#include "project/source_paths.h"
#include "tests/viewer/windowless_viewer.h"

namespace sinew::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class BackgroundLoading : public testing::Test, protected WindowlessViewer {
protected:
    BackgroundLoading() { std::filesystem::copy(data_folder() / "character/collada", folder / "rig"); }

    void open_character_file() {
        Project project = open_project(std::array{folder / "rig"});
        project.authored = detected_file(project);
        save_project(project, folder / "hero.sinew.json");
        open({folder / "hero.sinew.json"});
    }

    void start_walking() {
        bench().input.keys = {"W"};
        run_until("the walk", [&] { return bench().actor().instance.state() == "walk"; });
    }
};

TEST_F(BackgroundLoading, PlaysOnThroughLoadsThatAreCancelledFailOrSucceed) {
    open({folder / "rig"});
    start_walking();
    files->open({});
    EXPECT_TRUE(files->progress());
    files->cancel_loading();
    EXPECT_FALSE(files->progress());

    files->open({folder.write("empty.fbx", "")});
    run_until("the failure", [&] { return !files->progress(); });
    EXPECT_THAT(shell.notices.back().text, HasSubstr("empty.fbx"));
    EXPECT_EQ(files->generation(), 1);
    EXPECT_EQ(bench().actor().instance.state(), "walk");

    files->open({folder / "rig"});
    files->open({folder / "rig/mannequin.dae", folder / "rig/run.dae"});
    run_until("the last of two loads", [&] { return !files->progress(); });
    EXPECT_EQ(files->generation(), 2);
    EXPECT_EQ(bench().document().sources.size(), 2U);
    files->open({});  // Still running as the viewer closes.
}

TEST_F(BackgroundLoading, AMistakeNamesItsFileLineAndCauseWhileTheOldGraphPlays) {
    open_character_file();
    start_walking();
    const std::shared_ptr<const Project> good = bench().editor.project();
    const std::string text = folder.read("hero.sinew.json");

    const viewer::Notice half = change_file("hero.sinew.json", text.substr(0, text.size() / 2));
    EXPECT_EQ(half.severity, Severity::error);
    EXPECT_THAT(half.text, HasSubstr("hero.sinew.json:"));

    const std::string right = R"("to": "run")";
    const std::string before = text.substr(0, text.find(right));
    const std::string wrong = before + R"("to": "rnu")" + text.substr(before.size() + right.size());
    const std::string place = "hero.sinew.json:" + std::to_string(1 + std::ranges::count(before, '\n')) + ":";
    EXPECT_THAT(change_file("hero.sinew.json", wrong).text,
                AllOf(HasSubstr(place), HasSubstr("rnu"), HasSubstr("\"run\"")));
    EXPECT_EQ(bench().editor.project(), good);

    // The file now holds work that the editor does not, so saving asks first.
    files->save();
    EXPECT_TRUE(shell.browser);
    EXPECT_EQ(folder.read("hero.sinew.json"), wrong);

    EXPECT_EQ(change_file("hero.sinew.json", text).text, "Reloaded.");
    EXPECT_EQ(bench().actor().instance.state(), "walk");
}

TEST_F(BackgroundLoading, AHalfWrittenClipInAFolderKeepsItsOldCopy) {
    open({folder / "rig"});
    start_walking();
    const std::shared_ptr<const Project> good = bench().editor.project();
    const std::string clip = folder.read("rig/walk.dae");
    const viewer::Notice half = change_file("rig/walk.dae", clip.substr(0, clip.size() / 2));
    EXPECT_EQ(half.severity, Severity::error);
    EXPECT_THAT(half.text, HasSubstr("walk.dae"));
    EXPECT_EQ(bench().editor.project(), good);

    EXPECT_EQ(change_file("rig/walk.dae", clip).text, "Reloaded.");
    EXPECT_NE(bench().editor.project(), good);
    EXPECT_EQ(bench().actor().instance.state(), "walk");
}

TEST_F(BackgroundLoading, AFolderPointsToTheCharacterFileInIt) {
    folder.write("rig/hero.sinew.json", "{}");
    open({folder / "rig"});
    ASSERT_FALSE(shell.notices.empty());
    EXPECT_THAT(shell.notices.front().text, HasSubstr("open hero.sinew.json"));
}

TEST_F(BackgroundLoading, AFailedSaveKeepsTheEditsAndTheViewer) {
    std::filesystem::create_directory(folder / "gone");
    save_project(open_project(std::array{folder / "rig"}), folder / "gone/hero.sinew.json");
    open({folder / "gone/hero.sinew.json"});
    bench().editor.document().graph.layers.at(0).root.transitions().at(0).duration = 1.5f;
    bench().editor.changed("change duration");
    std::filesystem::remove_all(folder / "gone");

    files->save([] { ADD_FAILURE() << "what should follow a save followed a failure"; });
    EXPECT_THAT(shell.notices.back().text, HasSubstr("hero.sinew.json: cannot be written"));
    EXPECT_TRUE(bench().editor.is_unsaved());
}

TEST_F(BackgroundLoading, SavingAsksFirstIfAnotherProgramHasJustSaved) {
    open_character_file();
    const std::string theirs = folder.read("hero.sinew.json") + "// Mine.\n";
    folder.write("hero.sinew.json", theirs);
    files->save();
    EXPECT_TRUE(shell.browser);
    EXPECT_EQ(folder.read("hero.sinew.json"), theirs);
}

TEST_F(BackgroundLoading, AddedClipsAreSavedByRelativePaths) {
    open_character_file();
    const std::array added{folder.write("more/jog.dae", folder.read("rig/run.dae"))};
    EXPECT_EQ(with_sources_added(bench().project(), added).sources.back().path, "more/jog.dae");
}

}  // namespace
}  // namespace sinew::test
