#include <algorithm>

#include <gmock/gmock.h>

#include "app/viewer/editing/graph_edits.h"
#include "app/viewer/panels/panel.h"
#include "project/file/syntax.h"
#include "tests/viewer/desktop.h"

namespace sinew::test {
namespace {

using namespace viewer;
using testing::HasSubstr;

class ViewerWindow : public testing::Test, protected Desktop {
protected:
    void write_character_file() { ASSERT_EQ(run({"init", "-o", "hero.sinew.json"}), 0) << folder.read("command.log"); }

    [[nodiscard]] NodeSpec saved_machine() const {
        return read_character_file(folder / "hero.sinew.json").graph.layers.at(0).root;
    }

    [[nodiscard]] float saved_duration(const std::string& from, const std::string& to) const {
        const NodeSpec machine = saved_machine();
        for (const TransitionSpec& transition : machine.transitions()) {
            if (transition.from == from && transition.to == to) return transition.duration;
        }
        return -1.0f;
    }

    TraceFrame wait_for_weight(const std::string& clip) {
        return wait_for(clip + " to play alone", [&](const TraceFrame& frame) { return frame.weight(clip) > 0.99; });
    }

    void let_pass(double seconds) {
        wait_for("time to pass",
                 [end = last_frame().time + seconds](const TraceFrame& frame) { return frame.time > end; });
    }

    /// Its slider runs from 0 to 2 seconds.
    void lengthen_walk_start() { drag("Transitions/idle → walk", "Transitions/idle → walk", 0.2, 0.75); }

    void save() {
        const std::string before = folder.read("hero.sinew.json");
        press("ctrl+s");
        wait_until("the save", [&] { return folder.read("hero.sinew.json") != before; });
    }

    void save_recording(const std::string& name) {
        click("Rewind/Save recording…");
        type(name);
        press("Return");
        wait_until("the recording", [&] { return std::filesystem::exists(folder / name); });
    }

    [[nodiscard]] std::string replay(const std::string& name) const {
        EXPECT_EQ(run({"play", "--replay", name, "--trace", "replay.jsonl"}), 0) << folder.read("command.log");
        return folder.read("replay.jsonl");
    }
};

long count_files(const std::filesystem::path& folder, const char* extension) {
    std::error_code none_yet;
    const std::filesystem::directory_iterator files(folder, none_yet);
    return std::count_if(begin(files), end(files),
                         [&](const auto& file) { return file.path().extension() == extension; });
}

/// Seconds from entering the walk until the idle has gone.
double fade_length(const std::vector<TraceFrame>& frames) {
    const auto start = std::ranges::find(frames, "walk", &TraceFrame::state);
    const auto end =
        std::find_if(start, frames.end(), [](const TraceFrame& frame) { return frame.weight("idle") < 1e-4; });
    return end == frames.end() ? -1.0 : end->time - start->time;
}

TEST_F(ViewerWindow, WalksOnWRunsOnShiftWAndBlendsByASlider) {
    launch();
    wait_for_state("idle");
    key_down("w");
    const TraceFrame walking =
        wait_for("the walk", [](const TraceFrame& frame) { return frame.weight("walk") > 0.99; });
    EXPECT_EQ(walking.state, "walk");
    wait_for("a metre's travel", [&](const TraceFrame& frame) { return frame.forward > walking.forward + 1.0; });

    key_down("shift");
    EXPECT_EQ(wait_for_weight("run").state, "run");
    key_up("w");
    key_up("shift");
    wait_for("a standstill", [](const TraceFrame& frame) { return frame.weight("idle") == 1.0; });

    // With the idle left at 1, a walk of 0.5 makes a third of the blend.
    drag("Weights/walk", "Weights/walk", 0.1, 0.5);
    const TraceFrame blended =
        wait_for("the blend", [](const TraceFrame& frame) { return frame.weight("walk") > 0.32; });
    EXPECT_NEAR(blended.weight("walk"), 1.0 / 3.0, 0.02);
    EXPECT_NEAR(blended.weight("idle"), 2.0 / 3.0, 0.02);

    key_down("w");
    wait_for_weight("walk");
}

TEST_F(ViewerWindow, TakesADecisionsRunnerUpInOneClick) {
    write_character_file();
    launch({"hero.sinew.json"});
    click("Bar/Rig");
    click("Tab/Set-up");
    click("body/Runner-up");
    wait_until("the choice to be saved", [&] {
        press("ctrl+s");
        return read_character_file(folder / "hero.sinew.json").body.kind == BodyKind::creature;
    });
}

TEST_F(ViewerWindow, TypingStaysInItsBoxButASliderLeavesWWorking) {
    launch();
    click("Bar/Clips");
    click("Clips/Search");
    find("Keyboard/Typing");
    key_down("w");
    let_pass(0.5);
    key_up("w");
    for (const TraceFrame& frame : frames()) ASSERT_EQ(frame.state, "idle");

    point_at("Transitions/idle → walk", 0.2);
    mouse_down();
    key_down("w");
    wait_for_state("walk");
}

TEST_F(ViewerWindow, PausesAndStepsOneFrame) {
    launch();
    press("space");
    find("Status/Paused");
    const double paused = last_frame().time;
    press("period");
    wait_for("a step", [&](const TraceFrame& frame) { return frame.time > paused; });
    EXPECT_NEAR(last_frame().time, paused + 1.0 / 60.0, 1e-4);
    press("comma");
    find("Status/Rewound*");
}

TEST_F(ViewerWindow, AddsAnAttackOnAKeyThenUndoesRedoesSavesAndReopens) {
    launch();
    click("Bar/Graph");
    click("Graph/Add state");
    click("Popup/Clip");
    type("bow");
    press("Return");
    click("Popup/Name");
    type("attack");
    click("Popup/Key");
    click("List/F");
    click("Popup/Add");
    find("Graph/attack");

    press("ctrl+z");
    wait_until("the undo", [&] { return !shows("Graph/attack"); });
    press("ctrl+shift+z");
    find("Graph/attack");

    press("ctrl+s");
    find("Save as/Name");
    type("hero");
    press("Return");
    wait_until("the save", [&] { return std::filesystem::exists(folder / "hero.sinew.json"); });
    const NodeSpec machine = saved_machine();
    ASSERT_GE(find_state(machine, "attack"), 0);
    EXPECT_EQ(machine.children[find_state(machine, "attack")].clip(), "bow");
    press("ctrl+q");
    EXPECT_EQ(wait_for_exit(), 0);

    launch();
    click("Menu/File");
    click("Menu/Open recent");
    click("Menu/hero.sinew.json");
    find("Key/attack");
    press("f");
    EXPECT_EQ(wait_for_weight("bow").state, "attack");
    wait_for_state("idle");
}

TEST_F(ViewerWindow, ReplaysALengthenedTransitionAgainstTheGhost) {
    launch();
    click("Bar/Rewind");
    let_pass(1.0);
    key_down("w");
    wait_for_state("walk");
    let_pass(2.0);
    press("space");
    find("Status/Paused");
    key_up("w");
    const std::vector<TraceFrame> live = frames();

    lengthen_walk_start();
    click("Rewind/Scrub", 0.01);
    find("Status/Rewound*");
    click("Rewind/Replay against ghost");
    find("Status/Replaying against the ghost");
    save_recording("longer.recording.json");

    // The same input on the same frames, with a fade of 1.5 s. A frame lasts at most 0.1 s.
    const std::vector<TraceFrame> again = parse_trace(replay("longer.recording.json"));
    ASSERT_EQ(again.size(), live.size());
    for (std::size_t i = 0; i < live.size(); ++i) ASSERT_EQ(again[i].state, live[i].state);
    EXPECT_THAT(fade_length(live), testing::AllOf(testing::Gt(0.0), testing::Lt(0.7)));
    EXPECT_NEAR(fade_length(again), 1.5, 0.2);
}

TEST_F(ViewerWindow, ARecordingReplaysExactlyAsItRanLive) {
    launch();
    click("Bar/Rewind");
    key_down("w");
    key_down("a");
    wait_for_weight("walk");
    lengthen_walk_start();
    click("Weights/Phase sync");
    key_down("shift");
    wait_for_weight("run");
    for (const char* key : {"w", "a", "shift"}) key_up(key);
    drag("Weights/Speed", "Weights/Speed", 0.2, 0.6);
    drag("Weights/idle", "Weights/idle", 0.2, 0.6);
    press("space");
    press("period");
    save_recording("run.recording.json");

    ASSERT_GT(frames().size(), 30u);
    EXPECT_TRUE(replay("run.recording.json") == trace_text());
}

TEST_F(ViewerWindow, ConnectsStatesAndEditsAClipWithTheMouse) {
    write_character_file();
    launch({"hero.sinew.json"});
    click("Bar/Graph");
    drag("Graph/Port of crouch", "Graph/run");
    click("Graph/jump_land");
    press("Delete");

    click("Bar/Clips");
    click("Clips/idle");
    drag("Timeline/Trim end", "Timeline/Scrub");
    click("Timeline/Add event");
    drag("Timeline/Event 0", "Timeline/Scrub", 0.5, 0.25);
    save();

    EXPECT_GT(saved_duration("crouch", "run"), 0.0f);
    EXPECT_EQ(find_state(saved_machine(), "jump_land"), -1);
    // The idle lasts 8 s. Half of it is kept, and the event is a quarter of the way through that.
    const CharacterFile saved = read_character_file(folder / "hero.sinew.json");
    const ClipSpec* idle = saved.find_clip("idle");
    ASSERT_TRUE(idle && idle->range && idle->events.size() == 1);
    EXPECT_NEAR(idle->range->y, 4.0f, 0.05f);
    EXPECT_NEAR(idle->events.front().time, 1.0f, 0.05f);
}

TEST_F(ViewerWindow, OffersEditsBackAfterBeingKilledAndAsksBeforeClosing) {
    write_character_file();
    const float before = saved_duration("idle", "walk");
    launch({"hero.sinew.json"});
    lengthen_walk_start();
    wait_until("the edits to be kept", [&] { return count_files(folder / "state/sinew/recovery", ".edits") == 1; });
    kill_viewer();
    EXPECT_EQ(saved_duration("idle", "walk"), before);

    launch({"hero.sinew.json"});
    click("Recover edits/Restore");
    press("ctrl+q");
    click("Unsaved edits/Cancel");
    press("ctrl+q");
    click("Unsaved edits/Save");
    EXPECT_EQ(wait_for_exit(), 0);
    EXPECT_NEAR(saved_duration("idle", "walk"), 1.5f, 0.05f);

    launch({"hero.sinew.json"});
    EXPECT_FALSE(shows("Recover edits/Restore"));
}

TEST_F(ViewerWindow, FollowsTheFileOnDiskAndOutlivesBadOnes) {
    write_character_file();
    CharacterFile document = read_character_file(folder / "hero.sinew.json");
    launch({"hero.sinew.json"});
    key_down("w");
    wait_for_weight("walk");

    folder.write("hero.sinew.json", "{\n\"version\": oops\n}");
    find("Status/hero.sinew.json:2:*");
    const std::string odd_name = "%s%n##走路";
    NodeSpec& machine = document.graph.layers.at(0).root;
    ASSERT_TRUE(rename_state(machine, find_state(machine, "run"), odd_name));
    folder.write("hero.sinew.json", format_character_file(document));
    find("Transitions/" + odd_name);
    EXPECT_FALSE(shows("Status/Dismiss"));
    EXPECT_EQ(last_frame().state, "walk");
    key_up("w");

    folder.write("empty.fbx", "");
    press("ctrl+o");
    click("Open/empty.fbx");
    click("Open/Open");
    find("Status/Dismiss");
    EXPECT_TRUE(shows("Transitions/" + odd_name));
}

TEST_F(ViewerWindow, EveryPanelOpensBesideTheViewportAndIsRemembered) {
    launch();
    click("Viewport/Hips");
    find("Explain/1. idle*");
    for (const PanelEntry& panel : panel_table()) {
        const std::string name = panel.name;
        if (!shows(name + "/Panel")) {
            click("Menu/Panels");
            click("Menu/" + name);
        }
        const Box box = find(name + "/Panel");
        const Box view = find("Viewport/Picture");
        EXPECT_TRUE(box.right <= view.left || box.left >= view.right || box.top >= view.bottom) << name;
    }
    const Box small = find("Timing/Panel");
    launch({}, {"SINEW_UI_SCALE=2"});
    EXPECT_NEAR(find("Timing/Panel").left, 2 * small.left, 4);
}

TEST_F(ViewerWindow, ATransitionsSlidersMoveOneAtATime) {
    write_character_file();
    launch({"hero.sinew.json"});
    click("Transitions/Explain idle → walk");
    find("Inspector/Held back by*");
    click("Inspector/Exit time");
    drag("Inspector/Duration", "Inspector/Duration", 0.2, 0.5);
    save();
    const std::vector<TransitionSpec> transitions = saved_machine().transitions();
    const auto start =
        std::ranges::find_if(transitions, [](const auto& one) { return one.from == "idle" && one.to == "walk"; });
    ASSERT_NE(start, transitions.end());
    EXPECT_NEAR(start->duration, 1.0f, 0.05f);
    EXPECT_EQ(start->exit_time, 1.0f);
}

TEST_F(ViewerWindow, PreviewsClipsAssignsARoleAndSavesPictures) {
    write_character_file();
    launch({"hero.sinew.json"});
    click("Bar/Clips");
    click("Clips/Search");
    type("bow");
    press("Down");
    wait_for_weight("bow");
    click("Clips/Role…");
    click("Popup/idle");
    save();
    EXPECT_EQ(read_character_file(folder / "hero.sinew.json").role("idle"), "bow");

    press("F12");
    click("Clips/Sheet");
    wait_until("a screenshot and a contact sheet", [&] { return count_files(folder.path(), ".png") == 2; });
}

TEST_F(ViewerWindow, AClickOnAProblemGoesToItsClip) {
    launch();
    click("Bar/Problems");
    click("Problems/worst foot slide*");
    find("Status/Previewing*");
}

TEST_F(ViewerWindow, PlaysOnInAWindowWithNoRoom) {
    launch();
    for (const char* workspace : {"Bar/Clips", "Bar/Graph"}) click(workspace);
    // X allows no smaller. The viewport is then of no size at all.
    for (const auto& [width, height] : {std::pair(1, 1), std::pair(900, 40), std::pair(60, 500), std::pair(260, 200)}) {
        resize(width, height);
        let_pass(0.1);
    }
    shake_size();
    resize(1280, 720);
    point_at("Viewport/Picture");
    key_down("w");
    wait_for_state("walk");
}

TEST_F(ViewerWindow, MeasuresItsFramesAndQuits) {
    EXPECT_EQ(run({"--measure", "0.2"}), 0);
    EXPECT_THAT(folder.read("command.log"),
                testing::AllOf(HasSubstr("First frame"), HasSubstr("frames a second"), HasSubstr("Recording")));
}

TEST_F(ViewerWindow, SaysWhyItCannotStart) {
    EXPECT_EQ(run({}, {"DISPLAY="}), 3);
    EXPECT_THAT(folder.read("command.log"), HasSubstr("cannot open a window"));
    EXPECT_EQ(run({}, {"LIBGL_ALWAYS_SOFTWARE=1", "MESA_GL_VERSION_OVERRIDE=2.1"}), 3);
    EXPECT_THAT(folder.read("command.log"), HasSubstr("OpenGL 3.3"));
    EXPECT_EQ(run({"missing.fbx"}), 1);
    EXPECT_THAT(folder.read("command.log"), HasSubstr("missing.fbx"));
}

}  // namespace
}  // namespace sinew::test
