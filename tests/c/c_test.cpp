#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

#include <gmock/gmock.h>

#include "sinew/sinew_c.h"

namespace sinew::test {
namespace {

/// The stick figure of the first release, which walks at 1.5 m/s.
class CInterface : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(sinew_load_pack(SINEW_FIXTURES "/version_1.sinew", &character), SINEW_OK) << sinew_last_error();
        ASSERT_EQ(sinew_new_instance(character, &instance), SINEW_OK);
        ASSERT_EQ(sinew_new_workspace(character, &workspace), SINEW_OK);
    }
    void TearDown() override {
        sinew_free_character(character);
        sinew_free_instance(instance);
        sinew_free_workspace(workspace);
    }

    SinewPlacement walk(int frames, float x, float z) {
        for (int frame = 0; frame < frames; ++frame) {
            sinew_go(instance, x, z, 0.02f);
            sinew_update(instance, 0.02);
            sinew_evaluate(instance, workspace, nullptr);
        }
        SinewPlacement placement{};
        sinew_get_placement(instance, &placement);
        return placement;
    }

    SinewCharacter* character = nullptr;
    SinewInstance* instance = nullptr;
    SinewWorkspace* workspace = nullptr;
};

TEST_F(CInterface, WalksWhereItIsTold) {
    EXPECT_STREQ(sinew_state(instance), "idle");
    const SinewPlacement start = walk(100, 1.5f, 0.0f);
    EXPECT_STREQ(sinew_state(instance), "walk");
    EXPECT_NEAR(walk(50, 1.5f, 0.0f).position[0] - start.position[0], 1.5f, 0.01f);

    std::size_t joints = 0;
    const SinewAffine* pose = sinew_model_pose(instance, workspace, &joints);
    const int hips = sinew_find(character, SINEW_JOINT, "hips");
    ASSERT_LT(static_cast<std::size_t>(hips), joints);
    EXPECT_NEAR(pose[hips].rows[1][3], 1.0f, 0.11f);
    SinewAffine crown{};
    ASSERT_EQ(sinew_world_from_point(instance, workspace, sinew_find(character, SINEW_ATTACH_POINT, "crown"), &crown),
              SINEW_OK);
    EXPECT_NEAR(crown.rows[0][3], start.position[0] + 1.5f, 0.1f);
}

TEST_F(CInterface, PlaysAClipAndGivesItsEvent) {
    ASSERT_EQ(sinew_play(instance, sinew_find(character, SINEW_CLIP, "kick"), 0, -1, 0.0f, 1.0f), SINEW_OK);
    sinew_update(instance, 0.8);
    std::size_t count = 0;
    const SinewEvent* events = sinew_events(instance, &count);
    ASSERT_EQ(count, 1U);
    EXPECT_STREQ(sinew_name(character, SINEW_EVENT, events[0].id), "hit_left");
    EXPECT_NEAR(events[0].offset, 0.75f, 1e-4f);
}

TEST_F(CInterface, GoesOnAsSavedInTheMiddleOfATurn) {
    walk(8, -1.5f, 0.0f);
    std::vector<char> saved(sinew_saved_size(instance));
    ASSERT_EQ(sinew_save(instance, saved.data(), saved.size()), SINEW_OK);
    const SinewPlacement first = walk(10, -1.5f, 0.0f);
    ASSERT_EQ(sinew_restore(instance, saved.data(), saved.size()), SINEW_OK);
    EXPECT_EQ(walk(10, -1.5f, 0.0f).heading, first.heading);
    for (char& byte : saved) {
        byte ^= 1;
        ASSERT_EQ(sinew_restore(instance, saved.data(), saved.size()), SINEW_BAD_SAVE) << &byte - saved.data();
        byte ^= 1;
    }
}

TEST_F(CInterface, GivesFailuresAsValuesWithTheirCauses) {
    SinewCharacter* none = character;
    EXPECT_EQ(sinew_load_pack("no 文件.sinew", &none), SINEW_BAD_PACK);
    EXPECT_THAT(sinew_last_error(), testing::HasSubstr("no 文件.sinew"));
    EXPECT_EQ(none, nullptr);
    EXPECT_EQ(sinew_load_pack_bytes("SINEW", 5, &none), SINEW_BAD_PACK);
    EXPECT_THAT(sinew_last_error(), testing::HasSubstr("cut short"));
    EXPECT_EQ(sinew_find(character, SINEW_PARAMETER, "sped"), -1);
    EXPECT_EQ(sinew_set(instance, -1, 1.0f), SINEW_BAD_ARGUMENT);
    EXPECT_EQ(sinew_play(instance, 99, 0, -1, 0.2f, 1.0f), SINEW_BAD_ARGUMENT);
    EXPECT_EQ(sinew_evaluate(nullptr, workspace, nullptr), SINEW_BAD_ARGUMENT);
    SinewMesh mesh{};
    EXPECT_EQ(sinew_get_mesh(character, sinew_mesh_count(character), &mesh), SINEW_BAD_ARGUMENT);
}

TEST_F(CInterface, TakesTheHostsMemoryAndGivesItAllBack) {
    static std::map<void*, std::size_t> held;
    static bool is_full = false;
    const SinewAllocator counting{
        [](void*, std::size_t bytes, std::size_t alignment) -> void* {
            if (is_full) return nullptr;
            return held.emplace(::operator new (bytes, std::align_val_t{alignment}), bytes).first->first;
        },
        [](void*, void* memory, std::size_t bytes, std::size_t alignment) {
            EXPECT_EQ(held.extract(memory).mapped(), bytes);
            ::operator delete (memory, std::align_val_t{alignment});
        }};
    ASSERT_EQ(sinew_set_allocator(&counting), SINEW_OK);
    SinewCharacter* second = nullptr;
    SinewInstance* member = nullptr;
    sinew_load_pack(SINEW_FIXTURES "/version_1.sinew", &second);
    const std::size_t for_clips = held.size();
    EXPECT_GE(for_clips, 5U);
    sinew_new_instance(second, &member);
    EXPECT_EQ(held.size(), for_clips + 1);

    is_full = true;
    SinewInstance* refused = nullptr;
    EXPECT_EQ(sinew_new_instance(second, &refused), SINEW_OUT_OF_MEMORY);
    SinewCharacter* third = nullptr;
    EXPECT_EQ(sinew_load_pack(SINEW_FIXTURES "/version_1.sinew", &third), SINEW_OUT_OF_MEMORY);
    sinew_set_allocator(nullptr);
    sinew_free_instance(member);
    sinew_free_character(second);
    EXPECT_THAT(held, testing::IsEmpty());
}

}  // namespace
}  // namespace sinew::test
