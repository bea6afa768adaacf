#include <cstring>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "analysis/analysis.h"
#include "analysis/body/geometry.h"
#include "export/export_glb.h"
#include "import/glb.h"
#include "project/decisions.h"
#include "project/queries.h"
#include "project/source_paths.h"
#include "sinew/description.h"
#include "sinew/names.h"
#include "sources/sources.h"
#include "tests/support/error_of.h"
#include "tests/support/temp_folder.h"

namespace sinew {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Files made from the default character's skeleton and clips, with a small mesh.
class Folder : public testing::Test {
protected:
    /// A triangle on each bone between two heights.
    static Model skin_between(float low, float high, int copies = 1) {
        const Sources& hero = *default_sources();
        Model model{.meshes = {{}}, .materials = {{}}, .skin = hero.model->skin};
        Mesh& mesh = model.meshes[0];
        for (std::size_t slot = 0; slot < model.skin.size(); ++slot) {
            const glm::vec3 joint = inverse(model.skin[slot].joint_from_bind).translation();
            for (int copy = 1; copy <= copies && joint.y >= low && joint.y < high; ++copy) {
                for (const glm::vec3& axis : {left_axis, 3.0f * up_axis, forward_axis}) {
                    mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
                    mesh.vertices.push_back({.position = joint + 0.02f * axis / static_cast<float>(copy),
                                             .slots = {static_cast<std::uint16_t>(slot)}});
                }
            }
        }
        return model;
    }

    static RawClip clip(const char* name) { return default_sources()->clips[find_clip(*default_sources(), name)].raw; }

    void write(const std::string& name, const Model& model, const std::vector<NamedClip>& clips = {},
               const Skeleton& skeleton = default_sources()->skeleton) const {
        std::string bytes = to_glb(skeleton, model, clips);
        bytes.replace(bytes.find("Sinew"), 5, "Other");  // Our own exports give way to other files.
        folder.write(name, bytes);
    }

    [[nodiscard]] Project open(const std::vector<std::string>& names = {"."}, const OpenOptions& options = {}) const {
        std::vector<std::filesystem::path> paths;
        paths.reserve(names.size());
        for (const std::string& name : names) paths.push_back(folder / name);
        return open_project(paths, options);
    }

    static std::size_t vertices(const Model& model) {
        std::size_t count = 0;
        for (const Mesh& mesh : model.meshes) count += mesh.vertices.size();
        return count;
    }

    static std::string messages(const Project& project) {
        std::string text;
        for (const Problem& problem : project.problems) text += to_string(problem) + "\n";
        return text;
    }

    static const Decision& decided(const Project& project, std::string_view name) {
        return *std::ranges::find(project.decisions, name, &Decision::name);
    }

    test::TempFolder folder;
    const Model whole = skin_between(-1.0f, 9.0f);
    const std::vector<NamedClip> loops{{"idle", clip("idle")}, {"walk", clip("walk")}};
};

TEST_F(Folder, OfPartsIsOneCharacterInAnyOrder) {
    write("legs.glb", skin_between(-1.0f, 1.0f));
    write("torso.glb", skin_between(1.0f, 1.5f));
    write("head.glb", skin_between(1.5f, 9.0f));
    for (const Project& project :
         {open(), open({"head.glb", "legs.glb", "torso.glb"}), open({"torso.glb", "head.glb", "legs.glb"})}) {
        EXPECT_EQ(vertices(project.character.model()), vertices(whole));
        EXPECT_EQ(project.character.description().body.legs.size(), 2U);
        EXPECT_THAT(project.resolved.model, ElementsAre("torso.glb", "legs.glb", "head.glb"));
    }
}

TEST_F(Folder, WearsOneOfTwoHeadsAndNamesTheOther) {
    write("body.glb", skin_between(-1.0f, 1.5f));
    write("head_a.glb", skin_between(1.5f, 9.0f));
    write("head_b.glb", skin_between(1.5f, 9.0f));
    const Project project = open();
    EXPECT_THAT(project.resolved.model, ElementsAre("body.glb", "head_a.glb"));
    EXPECT_THAT(messages(project), HasSubstr("head_b.glb: its mesh is not shown"));
}

TEST_F(Folder, PrefersAModelToTheStandInOfAClipFile) {
    write("a_walk.glb", skin_between(-1.0f, 9.0f, 3), {{"walk", clip("walk")}});
    write("hero.glb", whole);
    folder.write("hero.sinew.json", R"({"sources": ["a_walk.glb", "hero.glb"]})");
    for (const Project& project : {open(), open({"a_walk.glb", "hero.glb"}), open({"hero.sinew.json"})}) {
        EXPECT_EQ(project.sources->model_file.filename(), "hero.glb");
        EXPECT_EQ(project.resolved.role("walk"), "walk");
    }
}

TEST_F(Folder, OfTwoCharactersOpensOneWithItsOwnClipsAndOffersTheOther) {
    write("ann.glb", skin_between(-1.0f, 9.0f, 2), loops);
    write("bob.glb", whole, {{"idle", clip("idle")}, {"run", clip("run")}});
    const Project ann = open();
    EXPECT_THAT(loaded_files(ann), testing::SizeIs(1));
    EXPECT_THAT(messages(ann), HasSubstr("--model bob.glb"));
    EXPECT_LT(decided(ann, "model").confidence, Decision::sure);

    for (const Project& bob : {rebuild(ann, with_runner_up(ann, "model")), open({"."}, {.model = {"bob"}})}) {
        EXPECT_EQ(vertices(bob.character.model()), vertices(whole));
        EXPECT_EQ(bob.sources->clips.size(), 2U);
        EXPECT_EQ(decided(bob, "model").runner_up, "ann.glb");
        save_project(bob, folder / "bob.sinew.json");
        EXPECT_EQ(open({"bob.sinew.json"}).sources->model_file.filename(), "bob.glb");
    }
    EXPECT_THAT(test::error_of([&] { return open({"."}, {.model = {"bbo.glb"}}); }),
                HasSubstr("did you mean \"bob.glb\""));
}

TEST_F(Folder, InACharacterFileThatNamesNoModelKeepsItsFirstModelAndEveryClip) {
    write("ann.glb", whole, loops);
    write("bob.glb", skin_between(-1.0f, 9.0f, 2), loops);
    folder.write("old.sinew.json", R"({"sources": ".", "roles": {"walk": "bob_2"}})");
    const Project project = open({"old.sinew.json"});
    EXPECT_EQ(project.sources->model_file.filename(), "ann.glb");
    EXPECT_EQ(project.character.description().role("walk")->name, "bob_2");
}

TEST_F(Folder, MakesTheStandInThatAFileNamesThoughAClipWouldDo) {
    write("hero.glb", whole, {{"stand", clip("idle")}, {"walk", clip("walk")}});
    folder.write("old.sinew.json", R"({"sources": ".", "body": {"kind": "creature"}, "roles": {"idle": "idle"}})");
    EXPECT_EQ(open({"old.sinew.json"}).character.description().role("idle")->duration, 1.0f);
}

TEST_F(Folder, TakesAMeshWithNoRigForAProp) {
    folder.write("a_sword.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "sword.bin"}]})");
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    folder.write("sword.bin", std::string(reinterpret_cast<const char*>(corners.data()), sizeof corners));
    write("walk.glb", {}, loops);
    const Project project = open();
    EXPECT_EQ(project.character.description().body.legs.size(), 2U);
    EXPECT_THAT(messages(project), HasSubstr("a_sword.gltf: its mesh has no rig"));
}

class OneTake : public Folder {
protected:
    /// An idle to frame 60 and then a walk, which blend into each other over a frame.
    OneTake() {
        RawClip take = clip("idle").resampled(0.0f, clip("idle").duration, 61);
        const RawClip walk = clip("walk").resampled(0.0f, clip("walk").duration, 33);
        take.transforms.insert(take.transforms.end(), walk.transforms.begin(), walk.transforms.end());
        take.channel_values.insert(take.channel_values.end(), walk.channel_values.begin(), walk.channel_values.end());
        take.frame_count = 94;
        take.duration = 93.0f / 30.0f;
        write("hero.glb", whole, {{"Take 001", take}});
    }
};

TEST_F(OneTake, IsCutByTheMetaFileBesideItAndKeepsItsName) {
    folder.write("hero.glb.meta",
                 "ModelImporter:\n  animations:\n    clipAnimations:\n"
                 "    - name: Rest\n      firstFrame: 0\n      lastFrame: 60\n"
                 "    - name: Stroll\n      firstFrame: 61\n      lastFrame: 93\n");
    const Project project = open();
    EXPECT_THAT(names_of(project.sources->clips), ElementsAre("hero", "Rest", "Stroll"));
    EXPECT_EQ(project.resolved.role("walk"), "Stroll");
    EXPECT_NEAR(project.character.description().role("walk")->duration, 32.0f / 30.0f, 1e-3f);

    folder.write("hero.glb.meta", "ModelImporter: [");
    EXPECT_THAT(messages(open()), HasSubstr(".meta file cannot be read"));
}

TEST_F(OneTake, GivesRolesToClipsCutFromItAndMeasuresEachAlone) {
    folder.write("hero.sinew.json", R"({"sources": "hero.glb", "clips": [{"name": "A", "from": "hero", "range": [0, 2]},
                                        {"name": "B", "from": "hero", "range": [2.03334, 3.1]}]})");
    const Project project = open({"hero.sinew.json"});
    EXPECT_EQ(project.resolved.role("idle") + project.resolved.role("walk"), "AB");
    EXPECT_EQ(project.character.description().role("idle")->speed(), 0.0f);
    EXPECT_NEAR(project.character.description().role("walk")->speed(),
                open_project({}).character.description().role("walk")->speed(), 0.02f);
}

TEST_F(Folder, LetsACharacterFileCorrectOneSource) {
    RawClip lying = clip("walk");
    for (int frame = 0; frame < lying.frame_count; ++frame)
        transform_roots(default_sources()->skeleton, {.rotation = rotation_between(up_axis, forward_axis)},
                        lying.pose(frame));
    write("hero.glb", whole, {{"idle", clip("idle")}});
    write("walk.glb", {}, {{"walk", lying}});
    folder.write("hero.sinew.json", R"({"sources": ".", "source_spaces": [{"file": "walk.glb", "up": "z"}]})");
    for (const Project& project : {open({"hero.sinew.json"}), open()}) {
        EXPECT_TRUE(clip_facts(project, clip_index(project, "walk"))->is_gait);
        EXPECT_EQ(project.resolved.role("idle") + project.resolved.role("walk"), "idlewalk");
    }
    folder.write("hero.sinew.json", R"({"sources": ".", "source_spaces": [{"file": "wlak.glb", "up": "z"}]})");
    EXPECT_THAT(test::error_of([&] { return open({"hero.sinew.json"}); }), HasSubstr("did you mean \"walk.glb\""));
}

TEST_F(Folder, KnowsItsOwnClipThoughABoneIsStretchedInIt) {
    Skeleton stretched = default_sources()->skeleton;
    const Arm arm = open_project({}).character.description().body.arms[0];
    RawClip reach = clip("idle");
    for (const int joint : {arm.elbow, arm.wrist}) {
        stretched.rest[joint].translation *= 2.5f;
        for (int frame = 0; frame < reach.frame_count; ++frame)
            reach.pose(frame)[joint].translation = stretched.rest[joint].translation;
    }
    write("hero.glb", whole);
    write("reach.glb", {}, {{"reach", reach}}, stretched);
    EXPECT_FALSE(open().sources->clips.at(0).needs_retargeting());
}

TEST_F(Folder, FindsAVrmAnimationAndGoesByItsHumanoidMap) {
    const BodySpec body = describe_body(*open_project({}).analysis);
    const Skeleton& skeleton = default_sources()->skeleton;
    // Sides that are the wrong way round show that the map was followed.
    nlohmann::json bones{{"hips", {{"node", skeleton.find_joint(body.hips)}}}};
    for (const int side : {0, 1}) {
        const std::string prefix = side == 0 ? "right" : "left";
        bones[prefix + "UpperLeg"]["node"] = skeleton.find_joint(body.legs[side].hip);
        bones[prefix + "LowerLeg"]["node"] = skeleton.find_joint(body.legs[side].knee);
        bones[prefix + "Foot"]["node"] = skeleton.find_joint(body.legs[side].ankle);
    }
    const std::string bytes = to_glb(skeleton, {}, loops);
    std::uint32_t json_size = 0;
    std::memcpy(&json_size, &bytes[gltf::header_size], sizeof json_size);
    constexpr std::size_t json_start = gltf::header_size + gltf::chunk_header_size;
    nlohmann::json json = nlohmann::json::parse(bytes.substr(json_start, json_size));
    json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"] = bones;
    folder.write("dance.vrma",
                 gltf::make_glb(json.dump(), bytes.substr(json_start + json_size + gltf::chunk_header_size)));
    const Project project = open();
    EXPECT_EQ(describe_body(*project.analysis).legs[0].ankle, body.legs[1].ankle);
    EXPECT_EQ(decided(project, "legs").confidence, 1.0f);
}

TEST_F(Folder, TakesEachRunnerUpInOneStep) {
    write("hero.glb", whole, {{"idle", clip("idle")}, {"walk", clip("walk")}, {"walk_2", clip("walk")}});
    const Project project = open();
    for (const char* name : {"legs", "facing", "body", "walk", "up"}) {
        const std::string runner_up = decided(project, name).runner_up;
        ASSERT_NE(runner_up, "") << name;
        const Project chosen = rebuild(project, with_runner_up(project, name));
        EXPECT_EQ(decided(chosen, name).choice, runner_up);
        EXPECT_EQ(decided(chosen, name).confidence, 1.0f) << name;
    }
}

TEST_F(Folder, KeepsItsRolesWhenClipsAreAdded) {
    write("hero.glb", whole, {{"a", clip("idle")}, {"b", clip("walk")}});
    const Project project = open({"hero.glb"});
    write("library.glb", skin_between(-1.0f, 9.0f, 2),
          {{"Idle", clip("idle")}, {"Walk", clip("walk")}, {"Run", clip("run")}});
    const Project more = rebuild(project, with_sources_added(project, std::array{folder / "library.glb"}));
    EXPECT_EQ(more.resolved.role("idle") + more.resolved.role("walk") + more.resolved.role("run"), "abRun");
    EXPECT_THAT(more.resolved.model, Contains("hero.glb"));
}

}  // namespace
}  // namespace sinew
