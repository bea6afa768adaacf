#include <gmock/gmock.h>

#include "analysis/analysis.h"
#include "tests/setup/mannequin.h"
#include "tests/support/analyse.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

glm::vec3 rest_position(const Analysis& analysis, int joint) {
    return to_model_space(analysis.skeleton, analysis.skeleton.rest)[joint].translation();
}

void expect_body(const Mannequin& mannequin, const BodyMap& body) {
    ASSERT_EQ(body.legs.size(), 2U);
    ASSERT_EQ(body.arms.size(), 2U);
    EXPECT_EQ(body.hips, mannequin.joint("hips"));
    EXPECT_EQ(body.head, mannequin.joint("head"));
    EXPECT_THAT(body.neck, ElementsAre(mannequin.joint("neck")));
    ASSERT_FALSE(body.spine.empty());
    EXPECT_EQ(body.spine.back(), mannequin.joint("chest"));
    for (const std::size_t i : {0, 1}) {
        const auto part = [&](const char* name) { return mannequin.joint(name + std::string(i == 0 ? "_l" : "_r")); };
        const Leg& leg = body.legs[i];
        const Arm& arm = body.arms[i];
        EXPECT_THAT((std::array{leg.hip, leg.knee, leg.ankle}), ElementsAre(part("hip"), part("knee"), part("ankle")));
        ASSERT_FALSE(leg.toes.empty());
        EXPECT_EQ(leg.toes[0], part("toe"));
        EXPECT_THAT((std::array{arm.clavicle, arm.shoulder, arm.elbow, arm.wrist}),
                    ElementsAre(part("clavicle"), part("shoulder"), part("elbow"), part("wrist")));
        std::vector<int> knuckles;
        knuckles.reserve(arm.fingers.size());
        for (const std::vector<int>& finger : arm.fingers) knuckles.push_back(finger[0]);
        EXPECT_THAT(knuckles, ElementsAre(part("Thumb1"), part("Index1"), part("Middle1"), part("Pinky1")));
    }
}

/// Adds a joint with a small block of mesh at `influence`, both given in model space.
int add_part(Sources& sources, const std::string& name, int parent, const glm::vec3& position,
             const glm::vec3& influence) {
    const glm::vec3 origin = parent == no_joint
                                 ? glm::vec3(0.0f)
                                 : to_model_space(sources.skeleton, sources.skeleton.rest)[parent].translation();
    const int joint = sources.skeleton.add_joint(name, parent, {position - origin});
    auto model = std::make_shared<Model>(sources.model ? *sources.model : Model{});
    Mesh& mesh = model->meshes.emplace_back();
    for (const glm::vec3& corner : {position, 2.0f * influence - position}) {
        mesh.vertices.push_back(
            {.position = corner - position, .slots = {static_cast<std::uint16_t>(model->skin.size())}});
    }
    model->skin.push_back({joint});
    sources.model = model;
    return joint;
}

TEST(BodyMap, FindsEveryConventionWithOrWithoutItsNames) {
    for (int convention = 0; convention <= static_cast<int>(Convention::blender_ik); ++convention) {
        for (const bool is_nameless : {false, true}) {
            for (const float arm_drop : {0.0f, 45.0f, 85.0f}) {
                SCOPED_TRACE(testing::Message() << "convention " << convention << (is_nameless ? ", nameless" : "")
                                                << ", arms at " << arm_drop);
                const Mannequin mannequin(
                    {static_cast<Convention>(convention), is_nameless, true, true, arm_drop, 2.0f * arm_drop});
                expect_body(mannequin, analyse_with_roles(mannequin.sources()).body);
            }
        }
    }
}

TEST(BodyMap, FindsBodiesWithNoMesh) {
    for (int convention = 0; convention <= static_cast<int>(Convention::blender_ik); ++convention) {
        SCOPED_TRACE(convention);
        const Mannequin mannequin(
            {.convention = static_cast<Convention>(convention), .has_odd_axes = true, .has_mesh = false});
        expect_body(mannequin, analyse_with_roles(mannequin.sources()).body);
    }
}

TEST(BodyMap, TellsAShortUpperArmFromTheClavicleByTheirNames) {
    const Mannequin mannequin({});
    const std::shared_ptr<Sources> sources = mannequin.sources();
    // The clavicle and the upper arm together are then as long as the forearm.
    for (const char* elbow : {"elbow_l", "elbow_r"})
        sources->skeleton.rest[mannequin.joint(elbow)].translation *= 0.45f;
    expect_body(mannequin, analyse_with_roles(sources).body);
}

TEST(BodyMap, DoesNotStandAnAvatarOnItsFingers) {
    auto sources = std::make_shared<Sources>();
    const int chest = add_part(*sources, "Chest", no_joint, {0, 1.3f, 0}, {0, 1.45f, 0});
    for (const float side : {1.0f, -1.0f}) {
        int joint = chest;
        for (int link = 0; link < 4; ++link) {
            const glm::vec3 at(0.25f * side, 1.1f - 0.06f * static_cast<float>(link), 0.0f);
            const std::string name = side > 0.0f ? "LeftHand" : "RightHand";
            joint = add_part(*sources, link == 0 ? name : name + "Index" + std::to_string(link), joint, at,
                             at - 0.03f * up_axis);
        }
    }
    EXPECT_TRUE(analyse_with_roles(sources).body.legs.empty());
}

TEST(BodyMap, TrustsTheFeetOverSwappedNames) {
    const Mannequin mannequin({});
    const auto sources = mannequin.sources();
    for (const std::string part : {"hip", "knee", "ankle", "toe"}) {
        std::swap(sources->skeleton.names[mannequin.joint(part + "_l")],
                  sources->skeleton.names[mannequin.joint(part + "_r")]);
    }
    expect_body(mannequin, analyse_with_roles(sources).body);
}

TEST(BodyMap, UsesTheBindPoseWhenTheRestPoseIsMidStride) {
    const Mannequin mannequin({.has_odd_axes = true});
    const auto sources = mannequin.sources();
    const RawClip run = mannequin.gait(running);
    sources->skeleton.rest.assign(run.pose(0).begin(), run.pose(0).end());
    const Analysis analysis = analyse_with_roles(sources);
    expect_body(mannequin, analysis.body);
    EXPECT_TRUE(near(rest_position(analysis, mannequin.joint("ankle_l")), {0.1f, 0.08f, 0.0f}));
}

TEST(BodyMap, FindsFourLegsOnANamelessAnimalFacingBackwards) {
    const auto sources = std::make_shared<Sources>();
    const auto part = [&](int parent, const glm::vec3& at, const glm::vec3& to) {
        return add_part(*sources, std::to_string(sources->skeleton.joint_count()), parent, at, 0.5f * (at + to));
    };
    const int hips = part(no_joint, {0, 0.6f, 0.3f}, {0, 0.6f, 0});
    const int chest = part(part(hips, {0, 0.6f, 0}, {0, 0.6f, -0.3f}), {0, 0.6f, -0.3f}, {0, 0.65f, -0.4f});
    const int head = part(chest, {0, 0.75f, -0.5f}, {0, 0.75f, -0.7f});
    part(part(hips, {0, 0.6f, 0.4f}, {0, 0.3f, 0.5f}), {0, 0.3f, 0.5f}, {0, 0.05f, 0.6f});  // A drooping tail.
    std::vector<int> paws;
    for (const float z : {0.3f, -0.3f}) {
        for (const float x : {-0.1f, 0.1f}) {
            const int thigh = part(z > 0.0f ? hips : chest, {x, 0.55f, z}, {x, 0.3f, z});
            paws.push_back(part(part(thigh, {x, 0.3f, z}, {x, 0.05f, z}), {x, 0.05f, z}, {x, 0.0f, z - 0.08f}));
        }
    }
    const Analysis analysis = analyse_with_roles(sources);
    ASSERT_EQ(analysis.body.legs.size(), 4U);
    for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(analysis.body.legs[i].ankle, paws[i]);
    EXPECT_EQ(analysis.body.head, head);
    EXPECT_TRUE(near(rest_position(analysis, head), {0.0f, 0.75f, 0.5f}));
    EXPECT_FALSE(analysis.rig->is_humanoid);
}

TEST(BodyMap, FindsTheRigidLegsOfAToy) {
    const auto sources = std::make_shared<Sources>();
    const int torso = add_part(*sources, "a", no_joint, {0, 0.3f, 0}, {0, 0.6f, 0});
    const int right = add_part(*sources, "b", torso, {-0.1f, 0.3f, 0}, {-0.1f, 0.15f, 0.02f});
    const int left = add_part(*sources, "c", torso, {0.1f, 0.3f, 0}, {0.1f, 0.15f, 0.02f});
    const BodyMap body = analyse_with_roles(sources).body;
    ASSERT_EQ(body.legs.size(), 2U);
    EXPECT_THAT((std::array{body.legs[0].hip, body.legs[0].knee, body.legs[0].ankle, body.legs[1].ankle}),
                ElementsAre(left, no_joint, left, right));
}

TEST(Staging, TurnsGroundsAndRescalesACharacterInCentimetres) {
    const Mannequin mannequin(
        {.convention = Convention::unreal, .has_odd_axes = true, .facing = -90.0f, .size = 100.0f});
    const auto sources = mannequin.sources();
    sources->skeleton.rest[0].translation += glm::vec3(500.0f, -92.0f, 0.0f);
    const Analysis analysis = analyse_with_roles(sources);

    EXPECT_TRUE(near(rest_position(analysis, mannequin.joint("toe_l")), {0.1f, 0.02f, 0.14f}));
    EXPECT_NEAR(analysis.body.height, 1.75f, 1e-3f);
    EXPECT_NEAR(analysis.body.hip_height, 0.92f, 1e-3f);
    const Leg& leg = analysis.body.legs[0];
    const Affine ankle = to_model_space(analysis.skeleton, analysis.skeleton.rest)[leg.ankle];
    EXPECT_TRUE(near(transform_point(ankle, leg.heel), {0.1f, 0.0f, -0.05f}));
    EXPECT_TRUE(near(transform_point(ankle, leg.tip), {0.1f, 0.0f, 0.21f}));
    EXPECT_EQ(analysis.skeleton.channel_names[analysis.body.legs[1].contact_channel], "contact_1");
    ASSERT_EQ(analysis.problems.size(), 1U);
    EXPECT_THAT(analysis.problems[0].message, HasSubstr("175 m tall"));
}

TEST(Staging, IgnoresALightAboveTheCharacter) {
    const Mannequin mannequin({.has_mesh = false});
    const auto sources = mannequin.sources();
    sources->skeleton.add_joint("Sky", no_joint, {{0.0f, 14.0f, 6.0f}});
    const Analysis analysis = analyse_with_roles(sources);
    expect_body(mannequin, analysis.body);
    EXPECT_NEAR(analysis.body.height, 1.75f, 0.01f);
}

TEST(Staging, GivesAVertexAnimatedModelASizeAFacingAndAWholeLoop) {
    const auto sources = std::make_shared<Sources>(Sources{.model_file = "knight.MD2", .unit_is_known = false});
    add_part(*sources, "mesh", no_joint, {10, -20, 0}, {10, 5, 0});
    for (const char* name : {"run1", "run2", "run3", "run4"}) sources->skeleton.add_channel(name);
    RawClip run(sources->skeleton, 4, 0.3f);
    for (int frame = 0; frame < 4; ++frame) run.channels(frame)[frame] = 1.0f;
    sources->clips.push_back({"run", "run", "knight.MD2", run});
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_TRUE(near(rest_position(analysis, 0), {0.0f, 0.0f, 0.35f}));  // 50 units become 1.75 m.

    const RawClip loop = prepare_clip(analysis, 0).raw;
    EXPECT_NEAR(loop.duration, 0.4f, 1e-6f);
    EXPECT_THAT(loop.channels(3), ElementsAre(0.0f, 0.0f, 0.0f, 1.0f));
    EXPECT_THAT(loop.channels(4), ElementsAre(1.0f, 0.0f, 0.0f, 0.0f));
}

TEST(Staging, LeavesWhatHasNoBodyAsItIs) {
    const auto sources = std::make_shared<Sources>();
    add_part(*sources, "tip", add_part(*sources, "base", no_joint, {5, 50, 0}, {5, 60, 0}), {5, 70, 0}, {5, 80, 0});
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_TRUE(analysis.body.legs.empty());
    EXPECT_TRUE(near(rest_position(analysis, 1), {5.0f, 70.0f, 0.0f}));
    EXPECT_TRUE(analysis.problems.empty());
}

TEST(Overrides, ReplaceWhatWasDetectedAndDescribeItBack) {
    const Mannequin mannequin({.convention = Convention::unreal});
    AnalysisOverrides overrides{.body = describe_body(analyse_with_roles(mannequin.sources()))};
    expect_body(mannequin, analyse_with_roles(mannequin.sources(), overrides).body);

    overrides.body.head = "neck_01";
    overrides.body.scale = 2.0f;
    const Analysis analysis = analyse_with_roles(mannequin.sources(), overrides);
    EXPECT_EQ(analysis.body.head, mannequin.joint("neck"));
    EXPECT_NEAR(analysis.body.height, 3.5f, 1e-3f);

    overrides.body.legs[0].knee = "calf_ll";
    EXPECT_THAT([&] { (void)analyse_with_roles(mannequin.sources(), overrides); },
                testing::ThrowsMessage<SpecError>(HasSubstr("did you mean \"calf_l\"")));
}

}  // namespace
}  // namespace sinew::test
