#include <gmock/gmock.h>

#include "app/viewer/editing/clip_edits.h"
#include "app/viewer/editing/editor.h"
#include "app/viewer/editing/file_watcher.h"
#include "app/viewer/editing/graph_edits.h"
#include "app/viewer/editing/state_layout.h"
#include "app/viewer/preferences.h"
#include "project/file/syntax.h"
#include "sinew/description.h"
#include "tests/support/temp_folder.h"

namespace sinew::test {
namespace {

using namespace viewer;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

NodeSpec& machine_of(Editor& editor) {
    return editor.document().graph.layers.at(0).root;
}

float playing_duration(const Editor& editor) {
    return editor.project()->character.description().graph.layers.at(0).root.transitions().at(0).duration;
}

void set_duration(Editor& editor, float seconds, bool goes_on = false) {
    machine_of(editor).transitions().at(0).duration = seconds;
    editor.changed("change duration");
    editor.apply(goes_on);
}

TEST(Editor, RenamesAndLeavesOutClipsAndKeepsTheGraphDetected) {
    Editor editor(open_project({}));
    const Clip walk = *editor.project()->character.description().role("walk");
    rename_clip(editor.document(), "walk", "stroll", true);
    editor.document().edit_clip("bow").leave_out = true;
    editor.changed("edit");
    editor.apply();
    ASSERT_EQ(editor.fault(), "");
    const Description& description = editor.project()->character.description();
    EXPECT_EQ(description.role("walk")->name, "stroll");
    EXPECT_EQ(description.role("walk")->foot_downs, walk.foot_downs);
    EXPECT_FALSE(description.find_clip("walk") || description.find_clip("bow"));
    EXPECT_TRUE(editor.authored().graph.layers.empty());
}

TEST(Editor, UndoesAWholeDragAtOnce) {
    Editor editor(open_project({}));
    const float original = playing_duration(editor);
    for (const float seconds : {1.0f, 1.1f, 1.2f}) set_duration(editor, seconds, true);
    editor.apply();
    set_duration(editor, 2.0f);

    editor.undo();
    EXPECT_EQ(playing_duration(editor), 1.2f);
    editor.undo();
    EXPECT_EQ(playing_duration(editor), original);
    EXPECT_FALSE(editor.is_unsaved());
    EXPECT_EQ(editor.undo_name(), "");

    editor.redo();
    EXPECT_EQ(playing_duration(editor), 1.2f);
    EXPECT_TRUE(editor.is_unsaved());
    set_duration(editor, 3.0f);
    EXPECT_EQ(editor.redo_name(), "");
}

TEST(Editor, KeepsTheOldGraphWhileAnEditDoesNotBuild) {
    const TempFolder folder;
    Editor editor(open_project({}));
    const std::shared_ptr<const Project> good = editor.project();
    machine_of(editor).transitions().at(0).to = "nowhere";
    editor.changed("edit transition");
    editor.apply();

    EXPECT_EQ(editor.project(), good);
    EXPECT_THAT(editor.fault(), HasSubstr("nowhere"));
    EXPECT_THROW(editor.save(folder / "hero.sinew.json"), Error);
    EXPECT_FALSE(std::filesystem::exists(folder / "hero.sinew.json"));
    editor.undo();
    EXPECT_EQ(editor.fault(), "");
}

TEST(Editor, KeepsUnknownFieldsAndEditsThroughReloads) {
    const TempFolder folder;
    const std::vector inputs{folder.write("hero.sinew.json", R"({"version": 1, "studio": {"owner": "rigging"}})")};
    Editor editor(open_project(inputs));
    set_duration(editor, 1.5f);
    editor.take_reloaded(reload(*editor.project(), true), false);
    EXPECT_EQ(playing_duration(editor), 1.5f);

    editor.take_reloaded(reload(*editor.project(), false), true);
    EXPECT_FALSE(editor.is_unsaved());
    editor.undo();
    editor.save(inputs.front());
    EXPECT_THAT(folder.read("hero.sinew.json"), HasSubstr("rigging"));
    EXPECT_EQ(read_character_file(inputs.front()).graph.layers.at(0).root.transitions().at(0).duration, 1.5f);
}

TEST(GraphEdits, LeaveAGraphThatBuilds) {
    Editor editor(open_project({}));
    const auto expect_builds = [&](const std::string& what) {
        editor.changed(what);
        editor.apply();
        EXPECT_EQ(editor.fault(), "") << what;
        EXPECT_EQ(editor.undo_name(), what);
    };
    const int state =
        add_state(editor.document().graph, machine_of(editor), {.name = "walk", .clip = "bow", .key = "F"});
    EXPECT_EQ(machine_of(editor).children[state].name, "walk_2");
    expect_builds("add");
    EXPECT_FALSE(rename_state(machine_of(editor), 0, "walk"));
    EXPECT_TRUE(rename_state(machine_of(editor), 0, "stand"));
    expect_builds("rename state");
    EXPECT_TRUE(rename_parameter(editor.document(), 0, "pace"));
    expect_builds("rename parameter");
    connect_states(editor.document().graph, machine_of(editor), "*", "run");
    expect_builds("connect");

    for (std::size_t kind = enum_names(NodeKind{}).size(); kind-- > 0;) {
        change_kind(machine_of(editor).children[state], static_cast<NodeKind>(kind), "idle");
        expect_builds(enum_names(NodeKind{})[kind]);
    }
    remove_state(machine_of(editor), find_state(machine_of(editor), "walk"));
    expect_builds("remove");
}

TEST(StateLayout, KeepsBoxesApartAsStatesAreAdded) {
    NodeSpec machine{.settings = MachineNodeSpec{}};
    for (const char* name : {"a", "b", "c", "d", "e", "f", "g"}) {
        machine.children.push_back({.name = name});
        machine.transitions().push_back({.from = "a", .to = name});
    }
    std::vector<glm::vec2> places = arrange_states(machine);
    ASSERT_EQ(places.size(), 8u);
    for (int added = 0; added < 10; ++added) places.push_back(free_place(places));
    for (std::size_t i = 0; i < places.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const glm::vec2 gap = places[i] - places[j];
            EXPECT_TRUE(gap.x * gap.x >= 150.0f * 150.0f || gap.y * gap.y >= 40.0f * 40.0f) << i << " and " << j;
        }
    }
}

TEST(ClipEdits, AContactStopsShortOfItsNeighbours) {
    const Clip clip{.duration = 2.0f, .foot_downs = {1.5f, 0.0f, 0.5f, 1.0f}};
    const auto near = [](float time) { return FloatNear(time, 1e-5f); };
    EXPECT_THAT(moved_foot_down(clip, 2, 0.7f), ElementsAre(1.5f, 0.0f, near(0.7f), 1.0f));
    EXPECT_THAT(moved_foot_down(clip, 2, 1.2f), ElementsAre(1.5f, 0.0f, near(0.98f), 1.0f));
    EXPECT_THAT(moved_foot_down(clip, 1, 1.8f), ElementsAre(1.5f, near(1.8f), 0.5f, 1.0f));
    EXPECT_THAT(moved_foot_down(clip, 1, 1.3f), ElementsAre(1.5f, near(1.52f), 0.5f, 1.0f));
}

TEST(ClipEdits, TrimmingKeepsEventsOnTheirMotion) {
    ClipSpec clip;
    clip.events = {{"early", 0.25f}, {"hit", 1.0f}};
    trim_clip(clip, {0.5f, 3.0f}, {1.0f, 2.0f});
    EXPECT_EQ(clip.events[0].time, 0.0f);
    EXPECT_EQ(clip.events[1].time, 0.5f);
}

TEST(FileWatcher, ReportsAFinishedSaveOnceAndOnlyOfModelFiles) {
    const TempFolder folder;
    FileWatcher watcher;
    watcher.watch({folder.path()});
    folder.write("notes.txt", "text");
    EXPECT_FALSE(watcher.poll());
    EXPECT_FALSE(watcher.poll());

    folder.write("clips/jog.fbx", "half");
    EXPECT_FALSE(watcher.poll());
    folder.write("clips/jog.fbx", "half and the rest");
    EXPECT_FALSE(watcher.poll());
    EXPECT_TRUE(watcher.poll());
    EXPECT_FALSE(watcher.poll());
}

TEST(Layout, TilesFillTheWindowWithoutOverlapAndLeaveAViewport) {
    Layout layout{.left_width = 3000.0f, .bottom_height = 3000.0f};
    layout.show("Clips", Dock::left);
    layout.show("Graph", Dock::bottom);
    for (const ui::Point size : {ui::Point(1280, 720), ui::Point(3840, 2160), ui::Point(200, 100)}) {
        const Tiles tiles = layout.tile({{}, size}, 2.0f);
        float covered = tiles.viewport.width() * tiles.viewport.height();
        for (const ui::Rect& dock : tiles.docks) {
            covered += dock.width() * dock.height();
            EXPECT_FALSE(dock.contains(tiles.viewport.centre()));
        }
        EXPECT_EQ(covered, size.x * size.y);
        EXPECT_GE(tiles.viewport.width(), 0.29f * size.x);
        EXPECT_GE(tiles.viewport.height(), 0.37f * size.y);
    }
}

TEST(Preferences, ComeBackAsTheyWereAndSurviveDamage) {
    const TempFolder folder;
    Preferences preferences;
    preferences.layout.close("Weights");
    for (const char* panel : {"Graph", "Weights", "Graph"}) preferences.layout.show(panel, Dock::bottom);
    preferences.layout.right_width = 401.5f;
    preferences.add_recent({"/rigs/my \"hero\"/角色.fbx", "/rigs/walk.fbx"});
    write_preferences(preferences, folder / "new" / "viewer.txt");
    EXPECT_EQ(read_preferences(folder / "new" / "viewer.txt"), preferences);
    EXPECT_EQ(read_preferences(folder.write("bad.txt", "sizes nan\nrecent\n\x01\xff")), Preferences{});
}

}  // namespace
}  // namespace sinew::test
