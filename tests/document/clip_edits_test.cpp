#include "clips/clip_edits.h"

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clips/mirror.h"
#include "tests/support/error_of.h"
#include "tests/support/near.h"

namespace sinew {
namespace {

using test::near;
using test::turn;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

enum Joint { root, hips, thigh_l, thigh_r, foot_l, foot_r, ear_a, ear_b, holster, joint_total };

/// A symmetric biped, but for a holster. Its joints' axes are random, its root is off to one side, and its ears'
/// names give no side.
struct Biped {
    Skeleton skeleton;
    BodyMap body{.hips = hips,
                 .legs = {{.hip = thigh_l, .ankle = foot_l, .is_left = true, .contact_channel = 0},
                          {.hip = thigh_r, .ankle = foot_r, .contact_channel = 1}}};
    std::vector<Affine> standing;

    explicit Biped(unsigned seed) {
        std::mt19937 random(seed);
        std::uniform_real_distribution<float> angle(-3.0f, 3.0f);
        const auto add = [&](const char* name, int parent, const glm::vec3& place) {
            // Some rigs make one side by a negative scale.
            const glm::vec3 scale(seed % 2 == 1 && parent != no_joint && place.x < 0.0f ? -1.0f : 1.0f, 1.0f, 1.0f);
            standing.push_back(
                to_affine({place, glm::quat(glm::vec3{angle(random), angle(random), angle(random)}), scale}));
            const Affine above = parent == no_joint ? Affine() : standing[parent];
            skeleton.add_joint(name, parent, decompose(inverse(above) * standing.back()));
        };
        add("root", no_joint, {2.0f, 0.0f, 0.0f});
        add("hips", root, {0.0f, 1.0f, 0.0f});
        add("a", hips, {0.1f, 1.0f, 0.0f});
        add("b", hips, {-0.1f, 1.0f, 0.0f});
        add("c", thigh_l, {0.1f, 0.0f, 0.0f});
        add("d", thigh_r, {-0.1f, 0.0f, 0.0f});
        add("e", hips, {0.2f, 1.5f, 0.0f});
        add("f", hips, {-0.2f, 1.5f, 0.0f});
        add("holster", hips, {0.3f, 1.0f, 0.1f});
        for (const char* name : {"contact_0", "contact_1", "blinkLeft", "blinkRight"}) skeleton.add_channel(name);
    }

    /// Turns a joint of the standing figure about a model axis.
    void swing(Transform& local, int joint, const glm::quat& rotation) const {
        const glm::vec3 pivot = standing[joint].translation();
        const Affine about = to_affine(Transform{pivot - rotation * pivot, rotation});
        local = decompose(inverse(standing[skeleton.parents[joint]]) * about * standing[joint]);
    }

    void mirror(Clip& clip, RawClip& raw, std::span<const SkinSlot> skin = {}) const {
        mirror_clip(skeleton, body, find_symmetry(skeleton, body, skin), clip, raw);
    }

    [[nodiscard]] glm::vec3 place(const RawClip& raw, int joint) const {
        return to_model_space(skeleton, raw.pose(0))[joint].translation();
    }
};

TEST(Mirror, KicksWithTheOtherLegWhateverTheJointAxes) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        const Biped biped(seed);
        RawClip raw(biped.skeleton, 1, 0.0f);
        biped.swing(raw.pose(0)[thigh_l], thigh_l, turn(30.0f, up_axis) * turn(-90.0f, left_axis));
        raw.pose(0)[hips].translation = transform_point(inverse(biped.standing[root]), {0.5f, 1.0f, 0.0f});
        raw.pose(0)[ear_a].translation = transform_point(inverse(biped.standing[hips]), {0.2f, 1.7f, 0.0f});
        ASSERT_TRUE(near(biped.place(raw, foot_l), {1.1f, 1.0f, 0.8660f}));

        Clip clip;
        biped.mirror(clip, raw);
        EXPECT_TRUE(near(biped.place(raw, foot_r), {-1.1f, 1.0f, 0.8660f}));
        EXPECT_TRUE(near(biped.place(raw, foot_l), {-0.4f, 0.0f, 0.0f}));
        EXPECT_TRUE(near(biped.place(raw, ear_b), {-0.7f, 1.7f, 0.0f}));
        EXPECT_TRUE(near(biped.place(raw, holster), {-0.2f, 1.0f, 0.1f}));
    }
}

TEST(Mirror, ReadsTheBindPoseWhenTheRestPoseIsMidStride) {
    Biped biped(2);
    RawClip raw(biped.skeleton, 1, 0.0f);
    biped.swing(raw.pose(0)[thigh_l], thigh_l, turn(-90.0f, left_axis));
    biped.swing(biped.skeleton.rest[thigh_r], thigh_r, turn(40.0f, left_axis));
    // The mesh was bound lying on its side.
    const Affine mesh_from_model = to_affine(Transform{{0.0f, 3.0f, 0.0f}, turn(90.0f, forward_axis)});
    std::vector<SkinSlot> skin;
    for (int joint = hips; joint < joint_total; ++joint) {
        skin.push_back({joint, inverse(mesh_from_model * biped.standing[joint])});
    }

    Clip clip;
    biped.mirror(clip, raw, skin);
    EXPECT_TRUE(near(biped.place(raw, foot_r), {-0.1f, 1.0f, 1.0f}));
    EXPECT_TRUE(near(biped.place(raw, foot_l), {0.1f, 0.0f, 0.0f}));
}

TEST(Mirror, DoesNotTakeAPosedRestPoseForTheCentre) {
    Skeleton skeleton;
    skeleton.add_joint("body", no_joint, {});
    skeleton.add_joint("foot_l", 0, {{0.1f, 0.0f, 0.2f}});
    skeleton.add_joint("foot_r", 0, {{-0.1f, 0.0f, 0.0f}});
    skeleton.add_joint("hand_l", 0, {{0.3f, 1.0f, 0.0f}});
    skeleton.add_joint("hand_r", 0, {{-0.3f, 1.0f, 0.0f}});
    const int head = skeleton.add_joint("head", 0, {{0.0f, 1.5f, 0.0f}, turn(10.0f, up_axis)});
    RawClip raw(skeleton, 1, 0.0f);
    raw.pose(0)[head].rotation = turn(30.0f, up_axis);
    Clip clip;
    mirror_clip(skeleton, {}, find_symmetry(skeleton, {}, {}), clip, raw);
    EXPECT_TRUE(near(raw.pose(0)[head].rotation * forward_axis, {-0.5f, 0.0f, 0.8660f}));
}

TEST(Mirror, SwapsMarkersChannelsAndTravel) {
    const Biped biped(0);
    RawClip raw(biped.skeleton, 1, 1.0f);
    raw.channel_values = {1.0f, 0.0f, 0.25f, 0.5f};
    Clip clip{.duration = 1.0f,
              .foot_downs = {0.1f, 0.6f},
              .root_track = {{}, {{1.0f, 0.0f, 2.0f}, 0.5f}},
              .events = {{"punch_left", 0.2f}},
              .locators = {{"hand.R", {0.0f}, {{{1.0f, 2.0f, 3.0f}, turn(90.0f, up_axis)}}}}};
    biped.mirror(clip, raw);

    EXPECT_THAT(raw.channel_values, ElementsAre(0.0f, 1.0f, 0.5f, 0.25f));
    EXPECT_THAT(clip.foot_downs, ElementsAre(0.6f, 0.1f));
    EXPECT_TRUE(near(clip.root_track[1].position, {-1.0f, 0.0f, 2.0f}));
    EXPECT_EQ(clip.root_track[1].heading, -0.5f);
    EXPECT_EQ(clip.events[0].name, "punch_right");
    EXPECT_EQ(clip.locators[0].name, "hand.L");
    EXPECT_TRUE(near(transform_point(to_affine(clip.locators[0].keys[0]), forward_axis), {-2.0f, 2.0f, 3.0f}));
}

TEST(Mirror, SwapsOnlyWholeSideWords) {
    for (const auto& [left, right] : {std::pair("foot_l", "foot_r"),
                                      {"mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"},
                                      {"Bip01 L Thigh", "Bip01 R Thigh"},
                                      {"LHipJoint", "RHipJoint"},
                                      {"HandL", "HandR"},
                                      {"lShoulder", "rShoulder"},
                                      {"LEFT_ARM", "RIGHT_ARM"}}) {
        EXPECT_EQ(swap_sides(left), right);
        EXPECT_EQ(swap_sides(right), left);
    }
    for (const char* name : {"upright", "LowerLeg", "Root", "ball", "ROLL", "cleft"}) EXPECT_EQ(swap_sides(name), name);
}

TEST(Reverse, LandsEachFootWhereItUsedToLift) {
    const Biped biped(0);
    RawClip raw(biped.skeleton, 11, 1.0f);
    for (int frame = 0; frame <= 10; ++frame) {
        raw.channels(frame)[0] = frame % 10 <= 5 ? 1.0f : 0.0f;        // Lifts at 0.55.
        raw.channels(frame)[1] = (frame + 5) % 10 <= 5 ? 1.0f : 0.0f;  // Lifts at 0.05.
    }
    Clip clip{.duration = 1.0f,
              .foot_downs = {0.0f, 0.5f},
              .root_track = {{}, {{0.0f, 0.0f, 2.0f}, pi / 2.0f}},
              .events = {{"early", 0.25f}, {"late", 1.0f}}};
    reverse_clip(biped.body, clip, raw);

    EXPECT_THAT(clip.foot_downs, ElementsAre(FloatNear(0.45f, 1e-5f), FloatNear(0.95f, 1e-5f)));
    EXPECT_EQ(raw.channels(1)[0], 0.0f);
    // Having turned left, it has its starting point on its left.
    EXPECT_TRUE(near(clip.root_track[1].position, {2.0f, 0.0f, 0.0f}));
    EXPECT_FLOAT_EQ(clip.root_track[1].heading, -pi / 2.0f);
    EXPECT_EQ(clip.events[1].name, "early");
    EXPECT_EQ(clip.events[1].time, 0.75f);
}

TEST(DifferenceClip, IsTheInverseReferenceTimesTheSource) {
    const Biped biped(0);
    RawClip raw(biped.skeleton, 2, 1.0f);
    raw.pose(0)[root] = {{1.0f, 1.0f, 1.0f}, turn(90.0f, left_axis), {2.0f, 2.0f, 0.0f}};
    raw.pose(1)[root] = {{1.0f, 3.0f, 1.0f}, turn(90.0f, left_axis) * turn(90.0f, up_axis), {6.0f, 2.0f, 5.0f}};
    raw.channel_values = {0.0f, 0.0f, 0.25f, 0.0f, 1.0f, 0.0f, 1.0f, 0.0f};
    Clip clip{.duration = 1.0f, .foot_downs = {0.0f, 0.5f}};
    subtract_pose(biped.body, raw, 0.0f, clip, raw);

    const Transform& delta = raw.pose(1)[root];
    EXPECT_TRUE(near(turn(90.0f, forward_axis) * delta.rotation * left_axis, {0.0f, 0.0f, -1.0f}));
    EXPECT_TRUE(near(delta.translation, {0.0f, 2.0f, 0.0f}));
    EXPECT_TRUE(near(delta.scale, {3.0f, 1.0f, 1.0f}));
    EXPECT_THAT(raw.channels(1), ElementsAre(0.0f, 0.0f, 0.75f, 0.0f));
    EXPECT_TRUE(clip.foot_downs.empty());
}

TEST(Curves, AreSampledFinelyEvenOnAClipOfTwoKeys) {
    const Biped biped(0);
    RawClip raw(biped.skeleton, 2, 1.0f);
    add_curve({"blinkLeft", {{0.25f, 0.0f}, {0.5f, 2.0f}}}, biped.skeleton, raw);
    std::vector<Transform> pose(joint_total);
    std::vector<float> channels(4);
    for (const auto& [time, value] : {std::pair(0.1f, 0.0f), {0.375f, 1.0f}, {0.9f, 2.0f}}) {
        raw.sample(time, pose, channels);
        EXPECT_NEAR(channels[2], value, 1e-4f);
    }
    const CurveSpec backwards{"blinkLeft", {{1.0f, 0.0f}, {0.0f, 0.0f}}};
    EXPECT_THAT(test::error_of([&] { add_curve(backwards, biped.skeleton, raw); }), HasSubstr("time order"));
}

TEST(Locators, FollowAJointAlongTheRootsPathOrLookAtAPoint) {
    const Biped biped(0);
    const RawClip raw(biped.skeleton, 3, 1.0f);
    Clip clip{.duration = 1.0f, .root_track = {{}, {{0.0f, 0.0f, 2.0f}}}};
    add_locator({"belt", "hips"}, biped.skeleton, raw, clip);
    add_locator({"camera", "", {{.position = {0.0f, 3.0f, 0.0f}, .look_at = glm::vec3(4.0f, 0.0f, 0.0f)}}},
                biped.skeleton, raw, clip);

    EXPECT_TRUE(near(locator_at(clip.locators[0], 0.75f).translation, {0.0f, 1.0f, 1.5f}));
    EXPECT_TRUE(near(clip.locators[1].keys[0].rotation * forward_axis, {0.8f, -0.6f, 0.0f}));
    EXPECT_TRUE(near(clip.locators[1].keys[0].rotation * up_axis, {0.6f, 0.8f, 0.0f}));
}

}  // namespace
}  // namespace sinew
