#include <gmock/gmock.h>

#include "check/sweep.h"
#include "export/export_glb.h"
#include "pose/clip_samples.h"
#include "sinew/description.h"
#include "sinew/project.h"
#include "tests/import/sample_files.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::HasSubstr;

/// A foot, always planted, on a bone 1 m long that hangs from a hip 1 m up.
Description one_leg() {
    Description description;
    description.skeleton.add_joint("foot", description.skeleton.add_joint("hip", no_joint, {{0, 1, 0}}), {{0, -1, 0}});
    description.body.legs.push_back(
        {.ankle = 1, .contact_channel = description.skeleton.add_channel("contact_0", 1.0f)});
    description.post.lock_feet = false;
    description.graph.parameters.push_back({.name = "lean"});
    return description;
}

void add_pose(Description& description, const std::string& name, const Transform& hip) {
    RawClip raw(description.skeleton, 2, 1.0f);
    raw.pose(0)[0] = raw.pose(1)[0] = hip;
    description.clips.push_back({.name = name,
                                 .duration = 1.0f,
                                 .loops = true,
                                 .samples = std::make_shared<ClipSlot>(make_uniform_samples(raw))});
}

TEST(Sweep, FindsTheBlendValueAtWhichASoleSinksMost) {
    // Swung 60 degrees either way, the foot touches the floor from half the height. Midway it hangs straight.
    Description description = one_leg();
    add_pose(description, "back", {{0, 0.5f, 0}, turn(60, left_axis)});
    add_pose(description, "forward", {{0, 0.5f, 0}, turn(-60, left_axis)});
    description.graph.layers.push_back(
        {.name = "base",
         .root = {.settings = BlendNodeSpec{.x = {"lean"}},
                  .children = {clip_node("back"), {.settings = ClipNodeSpec{.clip = "forward"}, .at = {1, 0}}}}});
    const Peak sunk = sweep_motion(make_character(description)).states.at(0).faults.penetration;
    EXPECT_NEAR(sunk.value, 0.5f, 1e-3f);
    EXPECT_EQ(sunk.joint, 1);
    EXPECT_THAT(sunk.circumstance, HasSubstr("lean at 0.5"));
}

TEST(Sweep, MeasuresTheSlideOfAFadeAndThePopOfACut) {
    Description description = one_leg();
    add_pose(description, "here", {{0, 1, 0}});
    add_pose(description, "there", {{0.3f, 1, 0}});
    description.graph.layers.push_back(
        {.name = "base",
         .root = {
             .settings =
                 MachineNodeSpec{
                     .transitions = {{.from = "a", .to = "b", .when = {{"lean", Comparison::on}}, .duration = 1.0f},
                                     {.to = "a", .when = {{"lean", Comparison::off}}, .kind = TransitionKind::cut}}},
             .children = {{.name = "a", .settings = ClipNodeSpec{.clip = "here"}},
                          {.name = "b", .settings = ClipNodeSpec{.clip = "there"}}}}});
    const Sweeps sweeps = sweep_motion(make_character(description));
    ASSERT_EQ(sweeps.transitions.size(), 2U);
    EXPECT_EQ(sweeps.states.at(0).faults.slide.value, 0.0f);
    EXPECT_NEAR(sweeps.transitions[0].faults.slide.value, 0.3f, 1e-3f);
    EXPECT_LT(sweeps.transitions[0].faults.pop.value, 1.0f);
    // 0.3 m in one frame of 60 a second is 1080 m/s^2, against gravity's 9.81.
    EXPECT_EQ(sweeps.transitions[1].name, "b to a");
    EXPECT_NEAR(sweeps.transitions[1].faults.pop.value, 110.1f, 0.5f);
}

TEST(Check, ReportsUnmatchedJointsAndPosesWithTheGravestFirst) {
    const TempFolder folder;
    GltfSample pose;
    pose.animate("frozen", pose.node(R"({"name":"Hips"})"), "translation", {0}, {0, 1, 0});
    folder.write("a.bvh", bvh_sample({"Hips", "Spine"}));
    folder.write("b.bvh", bvh_sample({"Hips", "Spine", "Tail"}));
    folder.write("c.glb", pose.glb());
    folder.write("d.fbx", "");
    const std::vector<Problem> problems = check_project(open_project(std::vector{folder.path()}));
    EXPECT_EQ(problems.at(0).severity, Severity::error);
    EXPECT_THAT(told(problems), HasSubstr("\"b\" animates 3 joints, of which the model lacks 1: \"Tail\""));
    EXPECT_THAT(told(problems), HasSubstr("1 clip has zero length, and will hold one pose: \"frozen\""));
}

TEST(Export, KeepsStepsMorphsTexturesAndTwoBindsOfOneJoint) {
    Skeleton skeleton;
    skeleton.add_joint("bone", no_joint, {});
    skeleton.add_channel("bulge");
    Model model{.materials = {{.texture = 0}},
                .textures = {{"red", {255, 0, 0, 255}, 1, 1}},
                .skin = {{0}, {0, to_affine(Transform{{5, 0, 0}})}}};
    model.meshes.push_back(
        {"bone",
         {{.position = {0, 0, 0}}, {.position = {1, 0, 0}, .slots = {1, 1, 1, 1}}, {.position = {0, 1, 0}}},
         {0, 1, 2},
         {{"bulge", 0, {{2, {0, 0, 2}}}}}});
    RawClip raw(skeleton, 3, 2.0f);
    raw.stepped_joints = {step_translation};
    raw.pose(1)[0].translation = {0, 10, 0};
    raw.channels(2)[0] = 1.0f;

    const TempFolder folder;
    const Sources sources =
        load({folder.write("out.glb", to_glb(skeleton, model, std::vector<NamedClip>{{"hop", raw}}))});
    EXPECT_EQ(told(sources.problems), "");
    EXPECT_EQ(sources.clips.at(0).name, "hop");
    EXPECT_THAT(sources.skeleton.channel_names, testing::ElementsAre("bulge"));
    EXPECT_EQ(sources.model->textures.size(), 1U);
    const std::vector<glm::vec3> vertices = vertices_at(sources, 1.5f);
    EXPECT_TRUE(near(vertices.at(1), {6, 10, 0}));
    EXPECT_TRUE(near(vertices.at(2), {0, 11, 1}));
}

}  // namespace
}  // namespace sinew::test
