#include <gmock/gmock.h>

#include "sinew/character_file.h"
#include "sinew/description.h"
#include "sinew/pack.h"
#include "tests/viewer/desktop.h"

namespace sinew::test {
namespace {

class RiggingWindow : public testing::Test, protected Desktop {
protected:
    void open(const std::string& character_file) {
        folder.write("hero.sinew.json", character_file);
        launch({"hero.sinew.json"});
    }

    CharacterFile saved_when(const std::function<bool(const CharacterFile&)>& holds) {
        wait_until("the save", [&] {
            press("ctrl+s");
            settle();
            return holds(read_character_file(folder / "hero.sinew.json"));
        });
        return read_character_file(folder / "hero.sinew.json");
    }

    void enter(const std::string& text) {
        find("Keyboard/Typing");
        type(text);
        press("Return");
        settle();
    }
};

TEST_F(RiggingWindow, PutsASwordInAHandSavesAndBakes) {
    folder.write("sword.obj", "o blade\nv 0 0 0\nv 0.05 0.9 0\nv -0.05 0.9 0\nf 1 2 3\n");
    open("{}");
    press("space");
    for (const char* widget : {"Bar/Rig", "Tab/Model", "Model/Props", "Model/Add a prop…"}) click(widget);
    enter("sword.obj");
    drag("Viewport/Arrow Z", "Viewport/Hips");
    const CharacterFile file = saved_when([](const CharacterFile& saved) {
        return !saved.appearance.props.empty() && saved.appearance.props[0].offset != glm::vec3(0.0f);
    });
    const PropSpec& sword = file.appearance.props.at(0);
    EXPECT_EQ(sword.file.path, "sword.obj");
    EXPECT_EQ(sword.point, "hand_right");
    EXPECT_LT(sword.offset.z, -0.1f);  // Back along the fingers, which hang down.

    click("Menu/File");
    click("Menu/Bake a pack…");
    enter("armed.sinew");
    find("Status/Baked*");
    const Character baked = load_pack(folder / "armed.sinew");
    const Mesh& blade = baked.model().meshes.back();
    EXPECT_EQ(blade.vertices.size(), 3U);
    EXPECT_EQ(baked.name(JointId{baked.model().skin[blade.vertices[0].slots[0]].joint}), "hand_r");
}

TEST_F(RiggingWindow, PosesAJointAndReadsAVertexsWeights) {
    launch();
    for (const char* widget : {"Bar/Rig", "Tab/Pose", "Pose/Bind pose", "Viewport/Dot shin_l", "Pose/Frame"})
        click(widget);
    settle();
    const Box foot = find("Viewport/Dot foot_l");
    const Box hip = find("Viewport/Dot thigh_l");
    drag("Viewport/Ring X", "Viewport/Dot thigh_l");
    find("Pose/Turned");
    settle();
    EXPECT_GT(std::abs(find("Viewport/Dot foot_l").left - foot.left), 20);
    EXPECT_EQ(find("Viewport/Dot thigh_l").left, hip.left);

    click("Viewport/Dot shin_l", 0.8);  // On the knee, beside the dot.
    find("Pose/Weight of shin_l*");
    find("Pose/Weight of thigh_l*");
    click("Pose/Paint by");
    click("List/Lost volume");
    find("Pose/Key");
}

TEST_F(RiggingWindow, MirrorsRenamesAndLeavesOutClips) {
    open("{}");
    for (const char* widget :
         {"Bar/Clips", "Clips/cover_idle", "Clips/Edit…", "Popup/Mirror", "Clips/Edit…", "Popup/Name"})
        click(widget);
    press("ctrl+a");
    enter("other_side");
    click("Clips/Edit…");
    click("Popup/Leave out all that are unused");
    const CharacterFile file = saved_when([](const CharacterFile& saved) { return saved.find_clip("bow"); });
    ASSERT_TRUE(file.find_clip("other_side"));
    EXPECT_TRUE(file.find_clip("other_side")->mirror);
    EXPECT_TRUE(file.find_clip("bow")->leave_out);
    EXPECT_FALSE(file.find_clip("walk"));
}

TEST_F(RiggingWindow, ScrubsToAFrameAndStepsOnFromIt) {
    open("{}");
    for (const char* widget : {"Bar/Clips", "Clips/walk"}) click(widget);
    click("Timeline/Scrub", 0.255);  // Nearest to frame 8 of 32.
    for (int step = 0; step < 3; ++step) press("period");
    press("comma");
    settle();
    click("Timeline/Add event");
    const CharacterFile file = saved_when([](const CharacterFile& saved) { return saved.find_clip("walk"); });
    EXPECT_NEAR(file.find_clip("walk")->events.at(0).time, 10.0f / 30.0f, 1e-4f);
}

TEST_F(RiggingWindow, ShowsUpperLayers) {
    open(R"({"graph": {"layers": [{"name": "base", "root": "idle"}, {"name": "arms", "mask": "upper_body", "root":
        {"type": "machine", "children": [{"name": "greet", "clip": "wave"}, {"name": "hold", "clip": "aim"}],
         "transitions": [{"from": "greet", "to": "hold", "exit_time": 1}]}}]}})");
    find("Weights/arms: wave");
    click("Transitions/arms");
    find("Transitions/greet → hold");
    click("Bar/Rewind");
    find("Rewind/Lane arms");
}

}  // namespace
}  // namespace sinew::test
