// The default character, driven as a game would drive it: through the public headers alone.
#include <array>

#include <gmock/gmock.h>

#include "sinew/attachment.h"
#include "sinew/ground.h"
#include "sinew/ik.h"
#include "sinew/maths.h"
#include "sinew/modifier.h"
#include "sinew/project.h"
#include "sinew/ragdoll.h"
#include "sinew/skinning.h"
#include "tests/support/allocations.h"
#include "tests/support/temp_folder.h"

namespace sinew::test {
namespace {

/// With a masked layer, an additive layer, and inertial and frozen transitions.
Character layered_humanoid() {
    Description description = open_project({}).character.description();
    const std::string sway = add_difference_clip(description, "noise");
    description.graph.layers.push_back(
        {.name = "arms", .mask = "upper_body", .weight = {.value = 0.5f}, .root = clip_node("aim")});
    description.graph.layers.push_back({.name = "sway", .mode = LayerMode::additive, .root = clip_node(sway)});
    bool is_inertial = false;
    for (TransitionSpec& each : description.graph.layers[0].root.transitions()) {
        is_inertial = !is_inertial;
        each.kind = is_inertial ? TransitionKind::inertial : TransitionKind::frozen;
    }
    return make_character(std::move(description));
}

struct Slope final : Ground {
    [[nodiscard]] GroundPoint below(const glm::vec3& point) const noexcept override { return {0.1f * point.z}; }
};

struct Nod final : PoseHook {
    void edit_local_pose(const Instance& instance, std::span<Transform> pose) noexcept override {
        pose[instance.character().description().body.head].rotation *= glm::angleAxis(0.2f, left_axis);
    }
};

TEST(Humanoid, AFrameWithFeetIkLayersAndEveryCommandAllocatesNothing) {
    const Character character = layered_humanoid();
    std::vector<Instance> crowd(12, Instance(character));
    Instance& hero = crowd[0];
    Workspace workspace(character);
    Skinner skinner(character.model());
    std::vector<std::byte> saved(hero.saved_size());
    std::vector<Affine> palette(hero.palette().size());
    std::array<PlayingClip, 16> playing;
    const ParameterId speed = character.parameter("speed");
    const Slope slope;
    Nod nod;

    const auto before = static_cast<long>(allocations);
    bool all_went_well = true;
    for (int frame = 0; frame < 240; ++frame) {
        hero.set(speed, 1.4f * static_cast<float>(frame / 20 % 3));
        const LayerId layer{frame % 3};
        if (frame % 25 == 0) {
            all_went_well &= hero.play(character.find_clip("wave").value(),
                                       {.layer = layer, .mask = character.find_mask("upper_body")});
            all_went_well &= hero.seek(layer, 0.1f);
        }
        if (frame % 70 == 0) hero.stop(layer);
        if (frame == 100) all_went_well &= hero.go_to({}, character.find_state({}, "crouch").value());
        all_went_well &= hero.set_channel(ChannelId{}, 1.0f) && hero.set_mask_weight(MaskId{}, JointId{5}, 0.5f);
        set_goal(hero, find_goal(character, "hand_left").value(), {.position = up_axis, .pole = left_axis});
        set_goal(hero, find_goal(character, "look").value(), {.position = forward_axis});
        advance(crowd, 1.0 / 60, workspace, &slope, frame % 2 == 0 ? &nod : nullptr);
        hero.evaluate(workspace, &slope, &nod);
        all_went_well &=
            !workspace.local_pose(hero).empty() && !hero.playing_clips(playing).empty() && hero.status({}).state;
        all_went_well &= fill_palette(character.model(), workspace.model_pose(hero), palette);
        if (frame % 60 == 0) all_went_well &= !skinner.skin(palette, hero.channels()).empty();
        all_went_well &= hero.save(saved) && hero.restore(saved) == RestoreResult::restored;
    }
    EXPECT_EQ(static_cast<long>(allocations), before);
    EXPECT_TRUE(all_went_well);
}

TEST(Humanoid, SkippingEvaluationsChangesNoLaterPose) {
    const Character character = layered_humanoid();
    const ParameterId speed = character.parameter("speed");
    for (const int hold : {2, 7, 40}) {  // Frames between changes of speed; the first overruns the journal.
        for (const int gap : {2, 9, 31, 100}) {
            Instance every(character);
            set_foot_locking(every, false);
            for (const char* remembers : {"lean", "springs"})
                ASSERT_TRUE(set_modifier_enabled(every, remembers, false));
            Instance seldom = every;
            Workspace workspace(character);
            for (int frame = 1; frame <= 300; ++frame) {
                for (Instance* each : {&every, &seldom}) {
                    each->set(speed, 1.9f * static_cast<float>(frame / hold % 3));
                    each->update(1.0 / 60);
                }
                every.evaluate(workspace);
                if (frame % gap != 0) continue;
                seldom.evaluate(workspace);
                ASSERT_TRUE(std::ranges::equal(every.palette(), seldom.palette(), {}, &Affine::rows, &Affine::rows))
                    << hold << " " << gap << " " << frame;
            }
        }
    }
}

TEST(Humanoid, AnElbowTurnsToItsPole) {
    const Character character = open_project({}).character;
    const Arm& arm = character.description().body.arms[0];
    Workspace workspace(character);
    const auto elbow_height = [&](float pole_height) {
        Instance hero(character);
        hero.set_placement({{5.0f, 0.0f, 0.0f}, pi});
        set_goal(hero, find_goal(character, "hand_left").value(),
                 {.position = {4.8f, 1.4f, -0.3f}, .pole = glm::vec3(4.8f, pole_height, -0.1f)});
        hero.evaluate(workspace);
        return workspace.model_pose(hero)[arm.elbow].translation().y;
    };
    EXPECT_GT(elbow_height(3.0f), 1.55f);
    EXPECT_LT(elbow_height(0.0f), 1.25f);
}

TEST(Humanoid, AWorkspaceThatHoldsAnotherInstanceGivesNoAnswer) {
    const Character character = open_project({}).character;
    Instance hero(character);
    Instance other(character);
    Workspace workspace(character);
    Ragdoll ragdoll(character);
    hero.evaluate(workspace);
    EXPECT_TRUE(ragdoll.apply(hero, workspace, 0.01f));
    other.evaluate(workspace);
    EXPECT_FALSE(ragdoll.apply(hero, workspace, 0.01f));
    EXPECT_TRUE(std::isnan(world_from_point(hero, workspace, AttachPointId{}).translation().x));
}

TEST(Humanoid, OpeningAProjectGivesItsWarnings) {
    const TempFolder folder;
    const Project project = open_project(std::array{folder.write("hero.sinew.json", R"({"rolls": {}})")});
    EXPECT_THAT(to_string(project.problems.at(0)), testing::HasSubstr(R"(hero.sinew.json:1: unknown field "rolls")"));
}

}  // namespace
}  // namespace sinew::test
