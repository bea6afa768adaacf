#include "sinew/project.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/clip_source.h"
#include "project/detected_file.h"
#include "project/edits.h"
#include "project/file/syntax.h"
#include "project/queries.h"
#include "sinew/build.h"
#include "sinew/description.h"
#include "sinew/files.h"
#include "sinew/inspect.h"
#include "tests/support/error_of.h"
#include "tests/support/near.h"
#include "tests/support/same_play.h"
#include "tests/support/source_tree.h"
#include "tests/support/temp_folder.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const Project& default_project() {
    static const Project project = open_project({});
    return project;
}

const Clip& clip_named(const Project& project, std::string_view name) {
    return project.character.description().clips.at(clip_index(project, name));
}

/// Plays with some parameters held.
class Mannequin {
public:
    explicit Mannequin(const Project& project) : instance(project.character) {}

    /// Gives the state that it ends in.
    std::string play(double seconds, std::initializer_list<std::pair<const char*, float>> settings = {}) {
        for (const auto& [name, value] : settings) instance.set(instance.character().parameter(name), value);
        for (int frame = 0; frame < seconds * 60.0; ++frame) instance.update(1.0 / 60.0);
        return std::string(instance.state());
    }

    [[nodiscard]] glm::vec3 velocity() const { return instance.root_motion().position * 60.0f; }

    [[nodiscard]] float weight(std::string_view clip) const {
        for (const PlayingClip& playing : playing_clips(instance)) {
            if (instance.character().name(playing.clip) == clip) return playing.weight;
        }
        return 0.0f;
    }

    Instance instance;
};

/// A character file for the default character, which is imported only once.
class FileProject : public testing::Test {
protected:
    Project open(std::string_view text) {
        folder.write("hero.sinew.json", text);
        return reload(saved, false);
    }

    std::string refusal(std::string_view text) {
        return test::error_of([&] { return open(text); });
    }

    test::TempFolder folder;
    Project saved = save_project(default_project(), folder / "hero.sinew.json");
};

TEST(DefaultGraph, GivesPureGaitsAtTheirOwnSpeedsAndTravelsAsAskedBetween) {
    const GaitSpeeds speeds = default_project().character.description().gait_speeds();
    Mannequin mannequin(default_project());
    EXPECT_EQ(mannequin.play(0.5), "idle");
    EXPECT_EQ(mannequin.play(2.0, {{"speed", speeds.walk}}), "walk");
    EXPECT_GT(mannequin.weight("walk"), 0.999f);
    EXPECT_EQ(mannequin.play(2.0, {{"speed", speeds.run}}), "run");
    EXPECT_GT(mannequin.weight("run"), 0.999f);
    for (const float speed : {0.6f, 2.5f, 5.0f}) {
        mannequin.play(2.0, {{"speed", speed}});
        EXPECT_TRUE(test::near(mannequin.velocity(), {0.0f, 0.0f, speed}, 0.02f * speed));
    }
    EXPECT_EQ(mannequin.play(1.0, {{"speed", 0.0f}}), "idle");
}

TEST(DefaultGraph, JumpsAndCrouches) {
    Mannequin mannequin(default_project());
    EXPECT_EQ(mannequin.play(0.1, {{"jump", 1.0f}}), "jump_start");
    EXPECT_EQ(mannequin.play(2.0, {{"grounded", 0.0f}}), "jump_air");
    EXPECT_EQ(mannequin.play(0.05, {{"grounded", 1.0f}}), "jump_land");
    EXPECT_EQ(mannequin.play(2.0), "idle");
    EXPECT_EQ(mannequin.play(2.0, {{"crouch", 1.0f}, {"speed", 0.5f}}), "crouch");
    EXPECT_TRUE(test::near(mannequin.velocity(), {0.0f, 0.0f, 0.5f}, 0.02f));
    EXPECT_EQ(mannequin.play(1.0, {{"crouch", 0.0f}}), "walk");
    EXPECT_EQ(mannequin.play(0.5, {{"grounded", 0.0f}, {"speed", 4.0f}}), "jump_air");
    EXPECT_EQ(mannequin.play(0.05, {{"grounded", 1.0f}}), "run");
}

TEST_F(FileProject, MirrorsAMissingStrafeAndReversesTheWalk) {
    const Project project = open(R"({"roles": {"strafe_right": null, "walk_back": null}})");
    const float sideways = clip_named(project, "strafe_left").velocity().x;
    const float ahead = project.character.description().gait_speeds().walk;
    Mannequin mannequin(project);
    EXPECT_EQ(mannequin.play(2.0, {{"targeted", 1.0f}, {"velocity_x", -sideways}}), "strafe");
    EXPECT_GT(mannequin.weight("strafe_left (mirrored)"), 0.95f);
    EXPECT_TRUE(test::near(mannequin.velocity(), {-sideways, 0.0f, 0.0f}, 0.02f));
    mannequin.play(2.0, {{"velocity_x", 0.0f}, {"velocity_z", -ahead}});
    EXPECT_GT(mannequin.weight("walk (reversed)"), 0.95f);
    EXPECT_TRUE(test::near(mannequin.velocity(), {0.0f, 0.0f, -ahead}, 0.02f));
}

TEST_F(FileProject, OneGaitServesForBothAndNoGaitLeavesOneState) {
    const Project walker = open(R"({"roles": {"run": "walk"}})");
    const GaitSpeeds speeds = walker.character.description().gait_speeds();
    Mannequin mannequin(walker);
    EXPECT_NEAR(speeds.run, 1.5f * speeds.walk, 1e-3f);
    EXPECT_EQ(mannequin.play(2.0, {{"speed", speeds.run}}), "run");
    EXPECT_NEAR(mannequin.velocity().z, speeds.run, 0.02f);

    const Project statue = open(R"({"roles": {"walk": null, "run": null}})");
    EXPECT_EQ(statue.character.description().gait_speeds().run, 0.0f);
    EXPECT_EQ(Mannequin(statue).play(1.0, {{"speed", 1.0f}}), "idle");
}

/// As an editor does it.
Project edited_by(const Project& project, const std::function<void(CharacterFile&)>& change) {
    CharacterFile shown = project.resolved;
    change(shown);
    return rebuild(project, with_changes(project.authored, project.resolved, shown));
}

TEST(Project, ARebuildRedoesOnlyWhatChanged) {
    const Project& project = default_project();
    const Project trimmed = edited_by(project, [](CharacterFile& shown) {
        shown.graph.layers[0].root.transitions()[0].duration = 2.0f;
        shown.edit_clip("wave").range = glm::vec2(0.25f, 0.75f);
    });
    EXPECT_EQ(trimmed.character.description().graph.layers[0].root.transitions()[0].duration, 2.0f);
    EXPECT_EQ(trimmed.analysis, project.analysis);
    EXPECT_EQ(clip_named(trimmed, "walk").samples, clip_named(project, "walk").samples);
    EXPECT_NEAR(clip_named(trimmed, "wave").duration, 0.5f, 0.04f);

    const Project giant = edited_by(trimmed, [](CharacterFile& shown) { shown.body.scale = 2.0f; });
    EXPECT_EQ(giant.sources, project.sources);
    EXPECT_NEAR(giant.character.description().gait_speeds().walk,
                2.0f * project.character.description().gait_speeds().walk, 0.05f);
}

TEST(Project, TheGraphFollowsARoleWhetherItIsDefaultOrEdited) {
    for (const float longer : {0.0f, 0.5f}) {
        const Project tuned = edited_by(default_project(), [longer](CharacterFile& file) {
            file.graph.layers[0].root.transitions()[0].duration += longer;
        });
        EXPECT_EQ(tuned.authored.graph.layers.empty(), longer == 0.0f);
        const Project aiming = edited_by(tuned, [](CharacterFile& file) { file.set_role("idle", "aim"); });
        const NodeSpec& root = aiming.resolved.graph.layers[0].root;
        EXPECT_EQ(root.children[0].children[0].clip(), "aim");
        EXPECT_FLOAT_EQ(root.transitions()[0].duration, 0.2f + longer);
        EXPECT_TRUE(rebuild(aiming, tuned.authored).resolved == tuned.resolved);
        EXPECT_EQ(aiming.measured, default_project().measured);
    }
}

TEST_F(FileProject, NothingDetectedEntersWhatIsAuthored) {
    EXPECT_TRUE(default_project().authored == CharacterFile());
    const char* text = R"({"roles": {"strafe_right": null}})";
    const Project project = open(text);
    ASSERT_NE(project.resolved.find_clip("strafe_left (mirrored)"), nullptr);
    EXPECT_TRUE(project.authored == parse_character_file(text, ""));

    const Project layered = edited_by(project, [](CharacterFile& file) {
        file.graph.parameters.push_back({.name = "mood"});
        file.graph.layers.push_back({.name = "top", .root = clip_node("strafe_left (mirrored)")});
    });
    EXPECT_TRUE(layered.authored == parse_character_file(R"json({"roles": {"strafe_right": null},
        "clips": [{"name": "strafe_left (mirrored)", "from": "strafe_left", "mirror": true}],
        "graph": {"parameters": [{"name": "mood"}], "layers": [{"name": "base"}, {"name": "top", "root": "strafe_left (mirrored)"}]}})json",
                                                         ""));
    EXPECT_EQ(layered.resolved.graph.parameters.back().name, "mood");
}

TEST(Project, AClipIsMeasuredOnceUnlessItsRoleOrSettingsAskForOtherTerms) {
    const Project& project = default_project();
    for (const char* name : {"idle", "walk", "run", "bow"}) {
        const int clip = project.analysis->find_clip(name);
        EXPECT_EQ(project.analysis->clips[clip].source->measurement, project.measured->clips[clip].source->measurement)
            << name;
    }
}

TEST(Project, InitPlaysExactlyAsTheFolderDidEvenAfterBothMove) {
    const test::TempFolder folder;
    fs::create_directories(folder / "old/setups");
    fs::copy(data_folder() / "character/fbx", folder / "old/my hero");
    Project detected = open_project(std::array{folder / "old/my hero"});
    const Character from_folder = detected.character;
    detected.authored = detected_file(detected);
    save_project(detected, folder / "old/setups/hero.sinew.json");
    fs::rename(folder / "old", folder / "new");

    const Project reopened = open_project(std::array{folder / "new/setups/hero.sinew.json"});
    EXPECT_EQ(reopened.resolved.sources.at(0).path, "../my hero/mannequin.fbx");
    EXPECT_EQ(reopened.problems.size(), detected.problems.size());
    EXPECT_EQ(test::play_difference(from_folder, reopened.character), 0.0f);
    EXPECT_EQ(test::play_difference(from_folder,
                                    load_character(folder.write("new/a.sinew.json", R"({"sources": ["my hero"]})"))),
              0.0f);
}

TEST(Project, ASavedGaitWithNoStepsKeepsItsGuessedSpeed) {
    const test::TempFolder folder;
    const fs::path spinner = folder.write("run.bvh",
                                          "HIERARCHY\nROOT top\n{\nOFFSET 0 0 0\n"
                                          "CHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n"
                                          "MOTION\nFrames: 3\nFrame Time: 0.25\n0 0 0\n0 20 0\n0 0 0\n");
    const Project detected = open_project(std::array{spinner}, {.roles = {{"run", "run"}}});
    ASSERT_EQ(detected.resolved.role("walk"), "run");
    for (const Project& saved : {detected, rebuild(detected, detected_file(detected))}) {
        save_project(saved, folder / "top.sinew.json");
        EXPECT_EQ(test::play_difference(detected.character, load_character(folder / "top.sinew.json")), 0.0f);
    }
}

TEST_F(FileProject, MistakesNameTheLineAndTheNearestName) {
    folder.write("knight.fbx", "");
    const std::vector<std::pair<const char*, const char*>> cases{
        {R"("sources": ["knigt.fbx"])", R"(did you mean "knight.fbx"?)"},
        {R"("roles": {"wlak": "walk"})", R"(unknown role "wlak"; did you mean "walk"?)"},
        {R"("roles": {"walk": "wlak"})", R"(unknown clip "wlak"; did you mean "walk"?)"},
        {R"("body": {"hips": "hipz"})", R"(did you mean "hips"?)"},
        {R"("clips": [{"name": "wav", "loop": true}])", R"(did you mean "wave"?)"},
        {R"("clips": [{"name": "a", "from": "wav"}])", R"(did you mean "wave"?)"},
        {R"("clips": [{"name": "wave"}, {"name": "wave"}])", "listed twice"},
        {R"("clips": [{"name": "a", "from": "b"}, {"name": "b", "from": "a"}])", "cycle: a -> b -> a"},
        {R"("clips": [{"name": "a", "from": "wave", "additive": "b"}, {"name": "b", "from": "a"}])", "cycle"},
        {R"("clips": [{"name": "wave", "additive": true}, {"name": "a", "from": "wave", "mirror": true}])",
         "is a difference clip"},
        {R"("clips": [{"name": "wave", "events": [{"name": "a", "time": 99}]}])", "99 s is outside the clip"},
        {R"("clips": [{"name": "wave", "range": [50, 60]}])", "range"},
        {R"("clips": [{"name": "wave", "locators": [{"name": "a", "joint": "hed"}]}])", R"(did you mean "head"?)"},
        {R"("graph": {"layers": [{"root": "wlak"}]})", R"(did you mean "walk"?)"},
        {R"("graph": {"layers": [{}, {"mode": "additive", "root": "wave"}]})", "absolute pose"},
    };
    for (const auto& [field, cause] : cases) {
        EXPECT_THAT(refusal("{\n\n" + std::string(field) + "}"),
                    testing::AllOf(HasSubstr("hero.sinew.json:3: "), HasSubstr(cause)));
    }
    const Project ignored = open(R"({"roles": {"idle": "aim"}, "graph": {"layers": [{"root": "walk"}]}})");
    EXPECT_THAT(ignored.problems.at(0).message, HasSubstr("never plays"));
}

TEST_F(FileProject, ADerivedClipInheritsSettingsAndItsCurveReachesTheInstance) {
    const Project project = open(R"({
        "clips": [{"name": "walk", "speed": 2, "events": [{"name": "dust_left", "time": 0.25}]},
                  {"name": "other", "from": "walk", "mirror": true, "curves": [{"name": "mood", "keys": [[0, 0], [1, 4]]}]}],
        "graph": {"layers": [{"root": {"clip": "other", "sync": "none"}}]}})");
    Instance instance(project.character);
    Workspace workspace(project.character);
    advance({&instance, 1}, 0.3, workspace);
    EXPECT_NEAR(instance.placement().position.z, 0.6f, 1e-3f);
    EXPECT_NEAR(instance.channels()[static_cast<int>(project.character.find_channel("mood").value())], 1.2f, 1e-3f);
    ASSERT_FALSE(instance.events().empty());
    EXPECT_EQ(project.character.name(instance.events().back().id), "dust_right");
}

TEST_F(FileProject, EveryExampleInTheReferencePlaysWithNoWarning) {
    const std::string page = read_file(test::source_tree() / "docs/character-file.md", 1 << 20);
    std::string examples;
    for (std::size_t start = page.find("```json"); start != std::string::npos; start = page.find("```json", start)) {
        start = page.find('\n', start);
        const std::string example = page.substr(start, page.find("```", start) - start);
        SCOPED_TRACE(example);
        const Project project = open(example);
        EXPECT_EQ(project.problems, default_project().problems);
        Instance instance(project.character);
        Workspace workspace(project.character);
        advance({&instance, 1}, 0.5, workspace);
        EXPECT_TRUE(std::isfinite(determinant(instance.palette().back())));
        examples += example;
    }
    for (const std::string kind : enum_names(NodeKind{})) EXPECT_THAT(examples, HasSubstr('"' + kind + '"'));
}

TEST_F(FileProject, AFailedSaveLeavesTheOldFile) {
    const std::string before = folder.read("hero.sinew.json");
    saved.authored.post.feet.release = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THROW(save_project(saved, saved.path), Error);
    EXPECT_EQ(folder.read("hero.sinew.json"), before);
    EXPECT_THROW(save_project(default_project(), folder / "missing/hero.sinew.json"), MachineError);
    EXPECT_THAT(test::error_of([&] { return save_project(default_project(), folder / "hero.fbx"); }),
                HasSubstr(".sinew.json"));
}

}  // namespace
}  // namespace sinew
