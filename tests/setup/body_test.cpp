#include <gmock/gmock.h>

#include "build/study/study.h"
#include "tests/setup/puppet.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

glm::vec3 rest_position(const Study& study, int joint) {
    return to_model_space(study.skeleton, study.skeleton.rest)[joint].translation();
}

void expect_body(const Puppet& puppet, const BodyMap& body) {
    ASSERT_EQ(body.legs.size(), 2U);
    ASSERT_EQ(body.arms.size(), 2U);
    EXPECT_EQ(body.hips, puppet.joint("hips"));
    EXPECT_EQ(body.head, puppet.joint("head"));
    EXPECT_THAT(body.neck, ElementsAre(puppet.joint("neck")));
    ASSERT_FALSE(body.spine.empty());
    EXPECT_EQ(body.spine.back(), puppet.joint("chest"));
    for (const std::size_t i : {0, 1}) {
        const auto part = [&](const char* name) { return puppet.joint(name + std::string(i == 0 ? "_l" : "_r")); };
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

/// Adds a joint with a small block of mesh at `flesh`, both given in model space.
int add_part(Library& library, const std::string& name, int parent, const glm::vec3& position, const glm::vec3& flesh) {
    const glm::vec3 origin = parent == no_joint
                                 ? glm::vec3(0.0f)
                                 : to_model_space(library.skeleton, library.skeleton.rest)[parent].translation();
    const int joint = library.skeleton.add_joint(name, parent, {position - origin});
    auto model = std::make_shared<Model>(library.model ? *library.model : Model{});
    Mesh& mesh = model->meshes.emplace_back();
    for (const glm::vec3& corner : {position, 2.0f * flesh - position}) {
        mesh.vertices.push_back(
            {.position = corner - position, .slots = {static_cast<std::uint16_t>(model->skin.size())}});
    }
    model->skin.push_back({joint});
    library.model = model;
    return joint;
}

TEST(BodyMap, FindsEveryConventionWithOrWithoutItsNames) {
    for (int convention = 0; convention <= static_cast<int>(Convention::blender_ik); ++convention) {
        for (const bool is_nameless : {false, true}) {
            for (const float arm_drop : {0.0f, 45.0f, 85.0f}) {
                SCOPED_TRACE(testing::Message() << "convention " << convention << (is_nameless ? ", nameless" : "")
                                                << ", arms at " << arm_drop);
                const Puppet puppet(
                    {static_cast<Convention>(convention), is_nameless, true, true, arm_drop, 2.0f * arm_drop});
                expect_body(puppet, study_library(puppet.library()).body);
            }
        }
    }
}

TEST(BodyMap, FindsBodiesWithNoMesh) {
    for (int convention = 0; convention <= static_cast<int>(Convention::blender_ik); ++convention) {
        SCOPED_TRACE(convention);
        const Puppet puppet(
            {.convention = static_cast<Convention>(convention), .has_odd_axes = true, .has_mesh = false});
        expect_body(puppet, study_library(puppet.library()).body);
    }
}

TEST(BodyMap, TellsAShortUpperArmFromTheClavicleByTheirNames) {
    const Puppet puppet({});
    const std::shared_ptr<Library> library = puppet.library();
    // The clavicle and the upper arm together are then as long as the forearm.
    for (const char* elbow : {"elbow_l", "elbow_r"}) library->skeleton.rest[puppet.joint(elbow)].translation *= 0.45f;
    expect_body(puppet, study_library(library).body);
}

TEST(BodyMap, DoesNotStandAnAvatarOnItsFingers) {
    auto library = std::make_shared<Library>();
    const int chest = add_part(*library, "Chest", no_joint, {0, 1.3f, 0}, {0, 1.45f, 0});
    for (const float side : {1.0f, -1.0f}) {
        int joint = chest;
        for (int link = 0; link < 4; ++link) {
            const glm::vec3 at(0.25f * side, 1.1f - 0.06f * static_cast<float>(link), 0.0f);
            const std::string name = side > 0.0f ? "LeftHand" : "RightHand";
            joint = add_part(*library, link == 0 ? name : name + "Index" + std::to_string(link), joint, at,
                             at - 0.03f * up_axis);
        }
    }
    EXPECT_TRUE(study_library(library).body.legs.empty());
}

TEST(BodyMap, TrustsTheFeetOverSwappedNames) {
    const Puppet puppet({});
    const auto library = puppet.library();
    for (const std::string part : {"hip", "knee", "ankle", "toe"}) {
        std::swap(library->skeleton.names[puppet.joint(part + "_l")],
                  library->skeleton.names[puppet.joint(part + "_r")]);
    }
    expect_body(puppet, study_library(library).body);
}

TEST(BodyMap, UsesTheBindPoseWhenTheRestPoseIsMidStride) {
    const Puppet puppet({.has_odd_axes = true});
    const auto library = puppet.library();
    const RawClip run = puppet.gait(running);
    library->skeleton.rest.assign(run.pose(0).begin(), run.pose(0).end());
    const Study study = study_library(library);
    expect_body(puppet, study.body);
    EXPECT_TRUE(near(rest_position(study, puppet.joint("ankle_l")), {0.1f, 0.08f, 0.0f}));
}

TEST(BodyMap, FindsFourLegsOnANamelessAnimalFacingBackwards) {
    const auto library = std::make_shared<Library>();
    const auto part = [&](int parent, const glm::vec3& at, const glm::vec3& to) {
        return add_part(*library, std::to_string(library->skeleton.joint_count()), parent, at, 0.5f * (at + to));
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
    const Study study = study_library(library);
    ASSERT_EQ(study.body.legs.size(), 4U);
    for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(study.body.legs[i].ankle, paws[i]);
    EXPECT_EQ(study.body.head, head);
    EXPECT_TRUE(near(rest_position(study, head), {0.0f, 0.75f, 0.5f}));
    EXPECT_FALSE(is_humanoid(study.body));
}

TEST(BodyMap, FindsTheRigidLegsOfAToy) {
    const auto library = std::make_shared<Library>();
    const int torso = add_part(*library, "a", no_joint, {0, 0.3f, 0}, {0, 0.6f, 0});
    const int right = add_part(*library, "b", torso, {-0.1f, 0.3f, 0}, {-0.1f, 0.15f, 0.02f});
    const int left = add_part(*library, "c", torso, {0.1f, 0.3f, 0}, {0.1f, 0.15f, 0.02f});
    const BodyMap body = study_library(library).body;
    ASSERT_EQ(body.legs.size(), 2U);
    EXPECT_THAT((std::array{body.legs[0].hip, body.legs[0].knee, body.legs[0].ankle, body.legs[1].ankle}),
                ElementsAre(left, no_joint, left, right));
}

TEST(Staging, TurnsGroundsAndRescalesACharacterInCentimetres) {
    const Puppet puppet({.convention = Convention::unreal, .has_odd_axes = true, .facing = -90.0f, .size = 100.0f});
    const auto library = puppet.library();
    library->skeleton.rest[0].translation += glm::vec3(500.0f, -92.0f, 0.0f);
    const Study study = study_library(library);

    EXPECT_TRUE(near(rest_position(study, puppet.joint("toe_l")), {0.1f, 0.02f, 0.14f}));
    EXPECT_NEAR(study.body.height, 1.75f, 1e-3f);
    EXPECT_NEAR(study.body.hip_height, 0.92f, 1e-3f);
    const Leg& leg = study.body.legs[0];
    const Affine ankle = to_model_space(study.skeleton, study.skeleton.rest)[leg.ankle];
    EXPECT_TRUE(near(transform_point(ankle, leg.heel), {0.1f, 0.0f, -0.05f}));
    EXPECT_TRUE(near(transform_point(ankle, leg.tip), {0.1f, 0.0f, 0.21f}));
    EXPECT_EQ(study.skeleton.channel_names[study.body.legs[1].contact_channel], "contact_1");
    ASSERT_EQ(study.problems.size(), 1U);
    EXPECT_THAT(study.problems[0].message, HasSubstr("175 m tall"));
}

TEST(Staging, IgnoresALightAboveTheCharacter) {
    const Puppet puppet({.has_mesh = false});
    const auto library = puppet.library();
    library->skeleton.add_joint("Sky", no_joint, {{0.0f, 14.0f, 6.0f}});
    const Study study = study_library(library);
    expect_body(puppet, study.body);
    EXPECT_NEAR(study.body.height, 1.75f, 0.01f);
}

TEST(Staging, GivesAVertexAnimatedModelASizeAFacingAndAWholeLoop) {
    const auto library = std::make_shared<Library>(Library{.model_file = "knight.MD2", .unit_is_known = false});
    add_part(*library, "mesh", no_joint, {10, -20, 0}, {10, 5, 0});
    for (const char* name : {"run1", "run2", "run3", "run4"}) library->skeleton.add_channel(name);
    RawClip run(library->skeleton, 4, 0.3f);
    for (int frame = 0; frame < 4; ++frame) run.channels(frame)[frame] = 1.0f;
    library->clips.push_back({"run", "run", "knight.MD2", run});
    const Study study = study_library(library);
    EXPECT_TRUE(near(rest_position(study, 0), {0.0f, 0.0f, 0.35f}));  // 50 units become 1.75 m.

    const RawClip loop = prepare_clip(study, 0).raw;
    EXPECT_NEAR(loop.duration, 0.4f, 1e-6f);
    EXPECT_THAT(loop.channels(3), ElementsAre(0.0f, 0.0f, 0.0f, 1.0f));
    EXPECT_THAT(loop.channels(4), ElementsAre(1.0f, 0.0f, 0.0f, 0.0f));
}

TEST(Staging, LeavesWhatHasNoBodyAsItIs) {
    const auto library = std::make_shared<Library>();
    add_part(*library, "tip", add_part(*library, "base", no_joint, {5, 50, 0}, {5, 60, 0}), {5, 70, 0}, {5, 80, 0});
    const Study study = study_library(library);
    EXPECT_TRUE(study.body.legs.empty());
    EXPECT_TRUE(near(rest_position(study, 1), {5.0f, 70.0f, 0.0f}));
    EXPECT_TRUE(study.problems.empty());
}

TEST(Overrides, ReplaceWhatWasDetectedAndDescribeItBack) {
    const Puppet puppet({.convention = Convention::unreal});
    StudyOverrides overrides{.body = describe_body(study_library(puppet.library()))};
    expect_body(puppet, study_library(puppet.library(), overrides).body);

    overrides.body.head = "neck_01";
    overrides.body.scale = 2.0f;
    const Study study = study_library(puppet.library(), overrides);
    EXPECT_EQ(study.body.head, puppet.joint("neck"));
    EXPECT_NEAR(study.body.height, 3.5f, 1e-3f);

    overrides.body.legs[0].knee = "calf_ll";
    EXPECT_THAT([&] { (void)study_library(puppet.library(), overrides); },
                testing::ThrowsMessage<SpecError>(HasSubstr("did you mean \"calf_l\"")));
}

}  // namespace
}  // namespace sinew::test
