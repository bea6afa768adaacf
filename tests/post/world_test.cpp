#include <array>

#include "sinew/attachment.h"
#include "sinew/error.h"
#include "sinew/ragdoll.h"
#include "sinew/registration.h"
#include "tests/post/dummy.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

TEST(AttachPoints, AreInMetresAlongTheStandingBodyOnAnyBuildOfRig) {
    Description description = dummy({.armature_scale = 0.01f, .has_odd_axes = true});
    description.post.attach_points = {
        {.name = "holster", .joint = "hips", .offset = {-0.2f, 0, 0}, .rotation = {90, 0, 0}}};
    Performer performer(description);
    performer.step(0.0f);
    const auto point = [&performer](const char* name) {
        return world_from_point(performer.instance, performer.workspace,
                                find_attach_point(performer.instance.character(), name).value());
    };
    EXPECT_TRUE(near(transform_point(point("holster"), up_axis), {-0.2f, 0.95f, 1.0f}));
    EXPECT_TRUE(near(point("head").translation(), {0, 1.7f, 0}));
    for (const char* hand : {"hand_left", "hand_right"}) {
        EXPECT_TRUE(near(transform_vector(point(hand), up_axis), forward_axis));  // Thumbs forward,
        EXPECT_LT(point(hand).translation().y, 1.4f);                             // and palms down.
    }
}

TEST(Attachments, PlaceAWholeTowerInOneFrameWhateverTheOrderOfAdding) {
    Performer top(dummy());
    Performer bottom(dummy());
    Attachments items;
    const ItemId hat = items.add();
    const ItemId rider = items.add();
    const ItemId bearer = items.add();
    const AttachPointId head = find_attach_point(top.instance.character(), "head").value();
    ASSERT_TRUE(items.attach(hat, rider, head, {.translation = {0, 0, 0.1f}}));
    ASSERT_TRUE(items.attach(rider, bearer, head));
    EXPECT_FALSE(items.attach(bearer, hat, head));
    EXPECT_FALSE(items.attach(bearer, ItemId{7}, head));

    bottom.shift({5, 0, 0}, 0.5f * pi);
    const std::array<Instance*, 3> instances{nullptr, &top.instance, &bottom.instance};
    items.evaluate(instances, frame, top.workspace);
    EXPECT_TRUE(near(items.world_from_item(hat).translation(), {5.1f, 3.4f, 0}));
    EXPECT_NEAR(top.instance.placement().heading, 0.5f * pi, 1e-5f);

    // Handed down over a second, the hat is half way after half a second.
    ASSERT_TRUE(items.attach(hat, bearer, head, {}, 1.0f));
    items.evaluate(instances, 0.5f, top.workspace);
    EXPECT_TRUE(near(items.world_from_item(hat).translation(), {5.05f, 2.55f, 0}));
}

/// Stands for 0.25 s, goes 2 m in the next 0.5 s, and stands again, 0.5 m short of its locator.
Description approach() {
    Description description = dummy();
    Clip& clip = play_still_clip(description, 1.0f);
    clip.root_track = {{}, {}, {{0, 0, 1}}, {{0, 0, 2}}, {{0, 0, 2}}};
    clip.locators = {{"mark", {0.0f}, {Transform{{0, 1, 2.5f}}}}};
    return description;
}

TEST(Registration, LandsTheLocatorAndOnlyWarpsWhileTheClipTravels) {
    for (const int rate : {7, 60, 240}) {
        Performer performer(approach());
        Registration registration(performer.instance.character(), "still", "mark");
        const Placement target{{2, 0, 1.5f}, 0.5f * pi};
        EXPECT_TRUE(near(registration.ideal_start(target).position, {-0.5f, 0, 1.5f}));
        registration.begin(target);
        for (int step = 1; step <= rate + 1; ++step) {
            performer.instance.update(1.0 / rate);
            registration.warp(performer.instance, 1.0f / static_cast<float>(rate));
            const glm::vec3 position = performer.instance.placement().position;
            if (4 * step < rate) {
                ASSERT_TRUE(near(position, {0, 0, 0}));
            } else if (4 * step > 3 * rate) {
                ASSERT_TRUE(near(position, {1.5f, 0, 1.5f}));
            }
        }
        EXPECT_FALSE(registration.is_active());
        EXPECT_NEAR(performer.instance.placement().heading, 0.5f * pi, 1e-5f);
    }
    EXPECT_THROW(Registration(make_character(approach()), "still", "merk"), Error);
}

struct Faller : Performer {
    explicit Faller(const Description& description) : Performer(description), ragdoll(instance.character()) { play(1); }

    void play(int frames) {
        for (int index = 0; index < frames; ++index) {
            step(frame);
            ragdoll.apply(instance, workspace, frame);
        }
    }
    void hit(const char* joint, const glm::vec3& velocity) {
        ragdoll.hit(instance.character().find_joint(joint).value(), velocity * ragdoll.mass());
    }
    bool comes_to_rest() {
        for (int index = 0; index < 600 && ragdoll.mode() != Ragdoll::Mode::resting; ++index) play(1);
        return ragdoll.mode() == Ragdoll::Mode::resting;
    }

    Ragdoll ragdoll;
};

TEST(Ragdoll, TakesOverWithTheAnimationsVelocityAndFallsFreely) {
    Description description = dummy();
    description.post.lock_feet = false;
    description.post.ragdoll.mass = 60.0f;
    Faller faller(description);
    EXPECT_EQ(faller.ragdoll.mass(), 60.0f);
    faller.shift({0, 4.0f * frame, 3.0f * frame});
    faller.play(1);
    const glm::vec3 start = faller.at("hips");
    faller.ragdoll.go_limp();
    faller.shift({0, -1.0f, 0});  // The floor goes with the placement.
    faller.play(30);
    EXPECT_TRUE(near(faller.at("hips"), start + glm::vec3(0, 2.0f - 0.5f * 9.81f * 0.25f, 1.5f), 0.04f));
}

TEST(Ragdoll, ComesToRestInOnePieceOnAnyBuildOfRig) {
    for (const Build& build : {Build{}, Build{.armature_scale = 0.01f, .has_odd_axes = true},
                               Build{.has_twist_joints = true, .has_loose_feet = true}}) {
        Faller faller(dummy(build));
        faller.ragdoll.go_limp();
        faller.hit("chest", {0, 0, -2.0f});
        ASSERT_TRUE(faller.comes_to_rest());
        EXPECT_TRUE(faller.ragdoll.lies_face_up());
        EXPECT_LT(faller.at("head").y, 0.3f);
        EXPECT_GT(faller.at("head").y, 0.0f);
        EXPECT_LT(faller.ragdoll.widest_gap(), 0.03f);
        EXPECT_NEAR(glm::distance(faller.at("knee_l"), faller.at("ankle_l")), std::sqrt(0.2f), 1e-3f);
    }
}

TEST(Ragdoll, RecoversSmoothlyIntoTheAnimation) {
    Faller faller(dummy());
    faller.ragdoll.go_limp();
    faller.hit("chest", {0, 0, 2.0f});
    ASSERT_TRUE(faller.comes_to_rest());
    faller.ragdoll.recover();
    glm::vec3 last = faller.at("head");
    for (int index = 0; index < 40; ++index) {
        faller.play(1);
        ASSERT_TRUE(near(faller.at("head"), last, index == 0 ? 0.01f : 0.1f)) << index;
        last = faller.at("head");
    }
    EXPECT_EQ(faller.ragdoll.mode(), Ragdoll::Mode::animated);
    EXPECT_TRUE(near(last, faller.instance.placement().position + 1.55f * up_axis));
}

TEST(Ragdoll, RidesAHitOnItsFeet) {
    Faller faller(dummy());
    faller.hit("chest", {0, 0, -0.7f});
    faller.play(6);
    EXPECT_LT(faller.at("head").z, -0.03f);
    EXPECT_TRUE(near(faller.at("ankle_l"), {0.1f, 0.1f, 0}));
    faller.play(60);
    EXPECT_EQ(faller.ragdoll.mode(), Ragdoll::Mode::animated);
    EXPECT_TRUE(near(faller.at("head"), {0, 1.55f, 0}));
}

TEST(Ragdoll, ACopyMadeMidFallGoesOnExactlyAsTheOriginal) {
    Faller original(dummy());
    original.ragdoll.go_limp();
    original.hit("wrist_l", {1.0f, 0, 1.0f});
    original.play(40);
    Faller copy(dummy());
    copy.instance = original.instance;
    copy.ragdoll = original.ragdoll;
    original.play(40);
    copy.play(40);
    EXPECT_EQ(copy.at("wrist_r"), original.at("wrist_r"));
}

TEST(Ragdoll, SaysWhatARigLacks) {
    Description description = dummy();
    description.post.ragdoll.limits = {{.joint = "toe_l"}};
    EXPECT_THROW(Ragdoll{make_character(description)}, Error);
    description.body = {};
    EXPECT_THROW(Ragdoll{make_character(description)}, Error);
}

}  // namespace
}  // namespace sinew::test
