#include "app/scene/crowd/crowd.h"

#include <numeric>
#include <set>

#include <gmock/gmock.h>

#include "app/scene/crowd/stand_ins.h"
#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "app/scene/sheets.h"
#include "project/queries.h"
#include "renderer/simplify.h"
#include "sinew/error.h"
#include "sinew/modifier.h"
#include "tests/renderer/models.h"
#include "tests/scene/driver.h"
#include "tests/support/caps.h"
#include "tests/support/error_of.h"

namespace sinew::test {
namespace {

constexpr double step = 1.0 / 60.0;

/// A copy of one that has walked for a second.
Crowd crowd_of_400() {
    static const Crowd walked = [] {
        Crowd crowd(default_project()->character, default_project()->character.description().gait_speeds(), 400);
        for (int frame = 0; frame < 60; ++frame) crowd.update(step);
        return crowd;
    }();
    return walked;
}

constexpr CrowdView from_the_middle{.camera = {.eye = {0, 2, 0}, .target = {0, 1, 10}}};

CrowdTally show(Crowd& crowd, const CrowdView& view) {
    DrawList list;
    return crowd.show(view, list);
}

int meshes_in(const CrowdTally& tally) {
    return std::reduce(tally.meshes.begin(), tally.meshes.end());
}

int differing(const Image& a, const Image& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) count += std::abs(a.pixels[i] - b.pixels[i]) > 40;
    return count;
}

TEST(Crowd, GivesMembersTheirOwnStatesSpeedsAndPhases) {
    const Crowd crowd = crowd_of_400();
    std::set<std::string_view> states;
    std::set<float> speeds;
    std::set<float> phases;
    for (const Instance& member : crowd.members()) {
        states.insert(member.state());
        speeds.insert(member.get(member.character().parameter("speed")));
        phases.insert(inspect_gait(member).phase);
    }
    EXPECT_EQ(crowd.members().size(), 400U);
    EXPECT_THAT(states, testing::IsSupersetOf({"idle", "walk", "run"}));
    EXPECT_GT(speeds.size(), 200U);
    EXPECT_GT(phases.size(), 200U);
}

TEST(Crowd, MovesTheSameWhateverIsShown) {
    Crowd unseen = crowd_of_400();
    Crowd watched = unseen;
    for (int frame = 0; frame < 120; ++frame) {
        unseen.update(step);
        watched.update(step);
        show(watched, from_the_middle);
    }
    for (std::size_t i = 0; i < 400; ++i) {
        ASSERT_EQ(watched.members()[i].placement().position, unseen.members()[i].placement().position) << i;
    }
}

TEST(Crowd, KeepsToItsSquareAndMostlyOutOfOneAnother) {
    Crowd crowd = crowd_of_400();
    for (int frame = 0; frame < 1200; ++frame) crowd.update(0.05);
    int touching = 0;
    for (const Instance& member : crowd.members()) {
        const glm::vec3 place = member.placement().position;
        EXPECT_LT(glm::length(place), 45.0f);  // The square's radius is about 30 m.
        touching += std::ranges::count_if(crowd.members(), [&](const Instance& other) {
            return &other < &member && glm::distance(other.placement().position, place) < 0.45f;
        });
    }
    // Scattered blindly, 400 * 399 / 2 * (0.45 / 30)^2 = 18 pairs would touch.
    EXPECT_LE(touching, 1);
}

TEST(Crowd, MakesWayForSomeoneWhoRunsThroughIt) {
    Crowd crowd = crowd_of_400();
    for (int frame = 0; frame < 300; ++frame) {
        const glm::vec3 runner(0.0f, 0.0f, 0.15f * static_cast<float>(frame) - 22.0f);
        crowd.update(1.0 / 30.0, runner);
        for (const Instance& member : crowd.members())
            ASSERT_GT(glm::distance(member.placement().position, runner), 0.45f) << frame;
    }
}

TEST(Crowd, MembersDifferInBuild) {
    DrawList list;
    crowd_of_400().show({.culls = false, .uses_levels = false}, list);
    std::set<float> heights;
    for (const CrowdMember& member : list.crowds.at(0).members) heights.insert(member.world_from_model.rows[1].y);
    EXPECT_GT(heights.size(), 300U);
    EXPECT_NEAR(*heights.rbegin() / *heights.begin(), 1.15f, 0.02f);
}

TEST(Crowd, NearMembersKeepTheirModifiersAndFarOnesHaveNone) {
    Crowd crowd = crowd_of_400();
    show(crowd, {.camera = from_the_middle.camera, .shares_poses = false, .uses_levels = false});
    int near_ones = 0;
    for (const Instance& member : crowd.members()) {
        const glm::vec3 place = member.placement().position;
        if (place.z < 4.0f || std::abs(place.x) > 0.3f * place.z || (place.z > 10.0f && place.z < 24.0f)) continue;
        EXPECT_EQ(is_modifier_enabled(member, "feet"), place.z <= 10.0f) << place.z;
        near_ones += place.z <= 10.0f ? 1 : 0;
    }
    EXPECT_GT(near_ones, 0);
}

TEST(Crowd, LooksTheSamePosedOnTheGpuInAnyNumberOfBuffers) {
    Crowd crowd = crowd_of_400();
    CrowdView view{.camera = {.eye = {0, 9, -25}, .target = {0, 1, -10}, .field_of_view = 0.5f},
                   .aspect = 1.0f,
                   .detail = 8.0f * gpu_detail};
    const auto picture = [&] {
        DrawList list{.camera = view.camera, .shadows = false};
        crowd.show(view, list);
        return renderer().render(list, 160, 160, {.samples = 1});
    };
    view.poses_on_gpu = true;
    show(crowd, view);
    crowd.update(0.2);
    const Image on_gpu = picture();
    const int posed = renderer().counts().members_posed;
    EXPECT_THAT(posed, testing::AllOf(testing::Gt(40), testing::Lt(250)));

    renderer().limit_palette_texels(30'000);
    const Image in_parts = picture();
    renderer().limit_palette_texels(std::numeric_limits<int>::max());
    EXPECT_EQ(renderer().counts().members_posed, posed);

    view.poses_on_gpu = false;
    const Image on_cpu = picture();
    EXPECT_LT(differing(in_parts, on_gpu), 20);
    const Image empty = renderer().render({.camera = view.camera}, 160, 160, {.samples = 1});
    EXPECT_LT(20 * differing(on_cpu, on_gpu), differing(empty, on_gpu));
}

/// From within the crowd, with every member drawn, and the near ones posed on the CPU.
Image picture_from_the_gpu(Crowd& crowd, float facing = 1.0f) {
    DrawList list{.camera = {.eye = {0, 2, 0}, .target = {0, 1, 10 * facing}}, .shadows = false};
    const CrowdTally tally =
        crowd.show({.camera = list.camera, .aspect = 1.0f, .detail = 0.3f, .culls = false, .poses_on_gpu = true}, list);
    Image picture = renderer().render(list, 64, 64, {.samples = 1});
    EXPECT_GT(meshes_in(tally), 0);
    EXPECT_EQ(renderer().counts().members_posed + meshes_in(tally), 400);
    return picture;
}

TEST(Crowd, TheGpuGetsTheLatestPlansHoweverUpdatesAndDrawsFall) {
    Crowd crowd = crowd_of_400();
    renderer().limit_palette_texels(30'000);
    float facing = 1.0f;
    for (const int updates : {0, 1, 0, 2, 1}) {
        for (int count = 0; count < updates; ++count) crowd.update(0.3);
        facing = -facing;
        Crowd copy = crowd;
        const Image expected = picture_from_the_gpu(copy, facing);
        copy.update(1.0);
        EXPECT_LT(differing(picture_from_the_gpu(crowd, facing), expected), 20) << updates;
        EXPECT_GT(differing(picture_from_the_gpu(copy, facing), expected), 200) << updates;
    }
    renderer().limit_palette_texels(std::numeric_limits<int>::max());
}

TEST(Crowd, OutlivesTheRendererThatPosedIt) {
    Crowd crowd = crowd_of_400();
    picture_from_the_gpu(crowd);
    SharedRenderer::offscreen.reset();
    crowd.update(0.3);
    const Image before = picture_from_the_gpu(crowd);
    SharedRenderer::offscreen.reset();
    EXPECT_LT(differing(picture_from_the_gpu(crowd), before), 20);
}

TEST(Crowd, FromAfarEveryMemberIsAMeshOfAFewDozenTriangles) {
    Crowd crowd = crowd_of_400();
    DrawList list{.camera = {.eye = {0, 100, 200}}, .backdrop = false};
    const CrowdTally tally = crowd.show({.camera = list.camera, .detail = gpu_detail, .poses_on_gpu = true}, list);
    EXPECT_EQ(tally.planned, 400);
    EXPECT_EQ(tally.evaluated, 0);
    (void)renderer().render(list, 320, 180);
    EXPECT_EQ(renderer().counts().members_posed, 400);
    EXPECT_THAT(renderer().counts().triangles / 400, testing::AllOf(testing::Ge(24), testing::Le(72)));
}

TEST(Crowd, LooksWithItsLevelsAsItDoesWithTheWholeMesh) {
    Crowd crowd = crowd_of_400();
    const Camera camera{.eye = {0, 12, -45}, .target = {0, 1, -15}, .field_of_view = 0.25f};
    const auto picture = [&](float detail) {
        DrawList list{.camera = camera, .backdrop = false, .shadows = false};
        crowd.show({.camera = camera, .aspect = 1.0f, .detail = detail * gpu_detail, .poses_on_gpu = true}, list);
        return halve(renderer().render(list, 160, 160));
    };
    // Drawn at twice the size and halved, so this is the default detail.
    const Image with_levels = picture(0.5f);
    const long triangles = renderer().counts().triangles;
    const Image whole = picture(100.0f);
    EXPECT_LT(5 * triangles, renderer().counts().triangles);
    EXPECT_LT(12 * differing(with_levels, whole), differing(Image(80, 80), whole));
}

TEST(Crowd, DrawsEveryMemberWhoseBodyIsInView) {
    Crowd crowd = crowd_of_400();
    DrawList list;
    const CrowdTally tally = crowd.show(from_the_middle, list);
    EXPECT_EQ(meshes_in(tally) + tally.sprites + tally.culled, 400);
    EXPECT_GT(tally.culled, 200);

    std::vector<glm::vec3> drawn;
    for (const Sprite& sprite : list.sprites.at(0).sprites) drawn.push_back(sprite.position);
    for (const CrowdBatch& batch : list.crowds) {
        for (const CrowdMember& member : batch.members) drawn.push_back(member.world_from_model.translation());
    }
    const Frustum frustum(clip_from_world(from_the_middle.camera, from_the_middle.aspect));
    const SkinBounds skin(default_project()->character.model());
    Workspace workspace(default_project()->character);
    for (Instance member : crowd.members()) {
        member.evaluate(workspace);
        const Bounds bounds = transform_bounds(to_affine(member.placement()), skin.posed(member.palette()));
        if (frustum.touches(with_shadow(bounds, 0.0f))) {
            EXPECT_THAT(drawn, testing::Contains(member.placement().position));
        }
    }
}

TEST(Crowd, SharesAPaletteOnlyBetweenMembersInTheSamePose) {
    Crowd crowd = crowd_of_400();
    CrowdView view{.camera = {.eye = {0, 100, 200}}, .culls = false, .uses_levels = false};
    DrawList shared;
    EXPECT_LT(crowd.show(view, shared).palettes, 350);
    view.shares_poses = false;
    DrawList apart;
    EXPECT_EQ(crowd.show(view, apart).palettes, 400);

    const std::size_t slots = default_project()->character.model().skin.size();
    const auto joint_of = [&](const CrowdBatch& batch, int member) {
        return batch.palettes[(batch.members[member].palette + 1) * slots - 1].translation();
    };
    for (int member = 0; member < 400; ++member) {
        ASSERT_EQ(joint_of(shared.crowds.at(0), member), joint_of(apart.crowds.at(0), member)) << member;
    }
}

TEST(Crowd, EvaluatesFarMembersLessOftenAndSpritesNever) {
    Crowd crowd = crowd_of_400();
    show(crowd, from_the_middle);
    crowd.update(step);
    const CrowdTally tally = show(crowd, from_the_middle);
    EXPECT_GT(tally.evaluated, 0);
    EXPECT_LT(tally.evaluated, tally.palettes);

    crowd.update(step);
    const CrowdTally from_afar = show(crowd, {.camera = {.eye = {0, 100, 200}}});
    EXPECT_EQ(from_afar.sprites, 400);
    EXPECT_EQ(from_afar.evaluated, 0);
}

TEST(Crowd, MayBeEmpty) {
    Crowd nobody(default_project()->character, {}, 0);
    nobody.update(step);
    EXPECT_EQ(show(nobody, from_the_middle).palettes, 0);
}

TEST(Crowd, PastTheLimitIsRefusedBeforeAnyIsMade) {
    const Character& character = default_project()->character;
    const auto refuse = [&character](int size) {
        cap_memory_and_time();
        std::cerr << error_of([&] { return Crowd(character, {}, size); });
        std::_Exit(0);
    };
    for (const int size : {100'001, 2'000'000'000})
        EXPECT_EXIT(refuse(size), testing::ExitedWithCode(0), "past the limit of 100000 members");
}

TEST(Kinds, RigidPartsCrackWhereTheSkinWouldStretch) {
    Model model = cube();
    for (Vertex& vertex : model.meshes[0].vertices) vertex.slots[0] = vertex.position.y > 0 ? 1 : 0;
    Figure figure = figure_of(as_rigid_parts(model), 2);
    figure.palette[1] = moved(0, 5, 0);
    Mesh posed = figure.model->meshes[0];
    EXPECT_TRUE(is_solid(posed));

    const std::vector<SkinnedVertex> skinned = skin_vertices(figure);
    for (std::size_t i = 0; i < skinned.size(); ++i) posed.vertices[i].position = skinned[i].position;
    EXPECT_FALSE(is_solid(posed));
}

TEST(Kinds, VertexPosesBlendInStraightLinesRoundTheLoop) {
    std::vector<Figure> poses(2, figure_of({.meshes = {Mesh{.vertices = {{.position = {1, 0, 0}}}}}}));
    poses[1].palette[0] = to_affine(Transform{.rotation = turn(90, forward_axis)});
    Figure baked{.model = std::make_shared<Model>(as_vertex_poses(poses))};
    const auto place_at = [&](float progress) {
        baked.channels = loop_weights(2, progress);
        return skin_vertices(baked)[0].position;
    };
    EXPECT_TRUE(near(place_at(0.25f), {0.5f, 0.5f, 0}));
    EXPECT_TRUE(near(place_at(0.5f), {0, 1, 0}));
    EXPECT_TRUE(near(place_at(0.875f), {0.75f, 0.25f, 0}));
    EXPECT_TRUE(near(place_at(1.0f), {1, 0, 0}));
}

TEST(Kinds, KeyframesKeepStepWithTheSkin) {
    const std::unique_ptr<Scene> scene = open_scene(find_scene("kinds"), default_project());
    for (int frame = 0; frame < 200; ++frame) scene->step({}, step);
    DrawList list;
    scene->draw(list, {}, 1.0f);
    ASSERT_EQ(list.figures.size(), 4U);
    EXPECT_EQ(list.sprites.size(), 1U);
    EXPECT_EQ(list.labels.size(), 5U);

    list.figures[2].world_from_model = list.figures[0].world_from_model;
    const std::vector<SkinnedVertex> skin = skin_vertices(list.figures[0]);
    const std::vector<SkinnedVertex> keyed = skin_vertices(list.figures[2]);
    for (std::size_t i = 0; i < skin.size(); ++i) ASSERT_TRUE(near(keyed.at(i).position, skin[i].position, 0.05f)) << i;
}

TEST(Sheets, ASpriteSheetHasAWholeFigureInEachCell) {
    const Image sheet =
        sprite_sheet(renderer(), default_project()->character, clip_index(*default_project(), "run"), 2);
    const glm::ivec2 cell(sheet.width / 2, sheet.height / 8);
    std::array<int, 16> covered{};
    for (int y = 0; y < sheet.height; ++y) {
        for (int x = 0; x < sheet.width; ++x) {
            if (sheet.at(x, y)[3] == 0) continue;
            ++covered.at(y / cell.y * 2 + x / cell.x);
            ASSERT_TRUE(x % cell.x != 0 && y % cell.y != 0) << "cut off at " << x << ", " << y;
        }
    }
    EXPECT_THAT(covered, testing::Each(testing::Gt(2000)));
}

}  // namespace
}  // namespace sinew::test
