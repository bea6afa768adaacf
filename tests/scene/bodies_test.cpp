#include <algorithm>
#include <array>
#include <utility>

#include <gmock/gmock.h>

#include "app/scene/scene.h"
#include "app/scene/scene_table.h"
#include "app/scene/scenes/bodies/rehearsal.h"
#include "sinew/attachment.h"
#include "sinew/ground.h"
#include "sinew/project.h"
#include "sinew/ragdoll.h"
#include "tests/scene/driver.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

constexpr double frame = 1.0 / 60;
constexpr int seeds = 100;

std::unique_ptr<Scene> open(std::string_view name) {
    return open_scene(find_scene(name), default_project());
}

void play(Scene& scene, const Input& input, double seconds) {
    for (long step = std::lround(seconds / frame); step > 0; --step) scene.step(input, frame);
}

/// Follows the hips and the feet, for the largest change in a joint's step from one frame to the next.
class JoltMeter {
public:
    void watch(const Actor& actor) {
        const BodyMap& body = actor.description().body;
        const std::array now{actor.joint_position(body.hips), actor.joint_position(body.legs[0].ankle),
                             actor.joint_position(body.legs[1].ankle)};
        for (std::size_t joint = 0; joint < now.size() && frames_ >= 2; ++joint) {
            float& worst = joint == 0 ? hips : feet;
            worst = std::max(worst, glm::length(now[joint] - 2.0f * last_[joint] + before_[joint]));
        }
        before_ = std::exchange(last_, now);
        ++frames_;
    }

    float hips = 0.0f;
    float feet = 0.0f;

private:
    std::array<glm::vec3, 3> last_{};
    std::array<glm::vec3, 3> before_{};
    int frames_ = 0;
};

/// How far the deepest vertex is under the ground, of those on the soles if `only_feet`.
float deepest_vertex(const Instance& instance, const Ground* ground, bool only_feet) {
    const Affine world_from_model = to_affine(instance.placement());
    float deepest = -1.0f;
    for (const Mesh& mesh : instance.character().model().meshes) {
        for (const Vertex& vertex : mesh.vertices) {
            if (only_feet && vertex.position.y > 0.01f) continue;
            glm::vec3 point(0.0f);
            for (int index = 0; index < 4; ++index) {
                point +=
                    vertex.weights[index] * transform_point(instance.palette()[vertex.slots[index]], vertex.position);
            }
            point = transform_point(world_from_model, point);
            deepest = std::max(deepest, (ground ? ground->below(point).height : 0.0f) - point.y);
        }
    }
    return deepest;
}

TEST(TerrainScene, NoSoleSinksACentimetreWalkingOrRunning) {
    for (const Input& input : {Input{}, Input{.keys = {"Shift", "W"}}}) {
        const std::unique_ptr<Scene> scene = open("terrain");
        const Actor& walker = scene->actors()[0];
        JoltMeter jolt;
        float highest = 0.0f;
        float deepest = 0.0f;
        for (int step = 0; step < (input.keys.empty() ? 1600 : 260); ++step) {
            scene->step(input, frame);
            jolt.watch(walker);
            highest = std::max(highest, walker.position().y);
            deepest = std::max(deepest, deepest_vertex(walker.instance, scene->ground(), true));
        }
        EXPECT_LT(deepest, 0.01f);
        EXPECT_GT(highest, 0.8f);
        EXPECT_LT(jolt.hips, 0.03f);  // The placement itself jumps 0.14 m at each stair.
    }
}

/// Plays from a numbered start until `seconds` after the first actor has entered a state that starts with `state`.
JoltMeter rehearse(Scene& scene, int start, std::string_view state, double seconds) {
    const Input input{.values = {{"start", static_cast<float>(start)}}};
    JoltMeter jolt;
    double held = 0.0;
    for (int step = 0; step < 900 && held < seconds; ++step) {
        scene.step(input, frame);
        jolt.watch(scene.actors()[0]);
        if (scene.actors()[0].instance.state().starts_with(state)) held += frame;
    }
    EXPECT_GE(held, seconds) << "start " << start;
    return jolt;
}

TEST(HandshakeScene, TheLocatorsAndThePalmsMeetFromEveryStart) {
    const std::unique_ptr<Scene> scene = open("handshake");
    for (int start = 1; start <= seeds; ++start) {
        const JoltMeter jolt = rehearse(*scene, start, "handshake", 1.2);
        std::vector<glm::vec3> palms;
        for (const Actor& actor : scene->actors()) {
            const float gap = locator_gap(actor, "clasp", glm::vec3(0.0f));
            EXPECT_THAT(gap, testing::AllOf(testing::Ge(0.0f), testing::Lt(0.01f))) << start;
            Attachments items;
            const ItemId body = items.add();
            const ItemId palm = items.add();
            ASSERT_TRUE(items.attach(palm, body, find_attach_point(actor.character, "hand_right").value()));
            items.carry(body, actor.instance, actor.model_pose, 0.0f);
            palms.push_back(items.world_from_item(palm).translation());
        }
        EXPECT_TRUE(near(palms[0], palms[1], 0.02f)) << start;
        EXPECT_LT(jolt.hips, 0.01f) << start;
    }
}

TEST(CoverScene, TheLocatorMeetsTheWallFromEveryStart) {
    const std::unique_ptr<Scene> scene = open("cover");
    for (int start = 1; start <= seeds; ++start) {
        const JoltMeter jolt = rehearse(*scene, start, "cover", 0.5);
        const Actor& runner = scene->actors()[0];
        const float gap = locator_gap(runner, "wall", scene->handles()[0].position);
        EXPECT_THAT(gap, testing::AllOf(testing::Ge(0.0f), testing::Lt(0.01f))) << start;
        EXPECT_NEAR(wrap_angle(runner.placement().heading), 0.0f, 0.01f) << start;
        EXPECT_LT(jolt.hips, 0.02f) << start;
    }
}

TEST(RagdollScene, EveryShoveEndsAtRestAboveTheFloorInOnePiece) {
    const Character& character = default_project()->character;
    const Ragdoll fresh(character);
    for (int seed = 0; seed < seeds; ++seed) {
        Rng rng{static_cast<std::uint64_t>(seed)};
        Actor actor(character);
        Ragdoll ragdoll = fresh;
        const auto step = [&] {
            actor.instance.update(frame);
            actor.evaluate(nullptr);
            ragdoll.apply(actor.instance, actor.model_pose, frame);
        };
        actor.set("speed", std::max(rng.uniform(-2.0f, 4.0f), 0.0f));
        for (int lead = static_cast<int>(rng.uniform(20.0f, 60.0f)); lead > 0; --lead) step();

        const glm::vec3 velocity = turn(rng.uniform(0.0f, 360.0f), up_axis) *
                                   glm::vec3(0.0f, rng.uniform(-0.5f, 1.0f), rng.uniform(0.0f, 3.0f));
        ragdoll.go_limp();
        ragdoll.hit(JointId{static_cast<int>(rng.uniform(0.0f, static_cast<float>(character.joint_count())))},
                    velocity * ragdoll.mass());
        int frames = 0;
        for (; frames < 480 && ragdoll.mode() != Ragdoll::Mode::resting; ++frames) step();

        EXPECT_EQ(ragdoll.mode(), Ragdoll::Mode::resting) << seed;
        EXPECT_LT(ragdoll.widest_gap(), 0.05f) << seed;
        EXPECT_LT(deepest_vertex(actor.instance, nullptr, false), 0.02f) << seed;
        EXPECT_LT(actor.joint_position(actor.description().body.hips).y, 0.5f) << seed;
        for (int joint = 0; joint < character.joint_count(); ++joint)
            ASSERT_GT(actor.model_pose[joint].translation().y, 0.0f) << seed << " " << character.name(JointId{joint});
    }
}

TEST(RagdollScene, FallsAndGetsUpByItself) {
    const std::unique_ptr<Scene> scene = open("ragdoll");
    const Actor& actor = scene->actors()[0];
    const auto head_height = [&actor] { return actor.joint_position(actor.description().body.head).y; };
    play(*scene, {}, 3.2);
    EXPECT_LT(head_height(), 0.4f);
    const std::unique_ptr<Scene> copy = scene->clone();
    for (int step = 0; step < 600 && (head_height() < 1.4f || actor.instance.state() != own_state); ++step) {
        scene->step({}, frame);
        copy->step({}, frame);
    }
    EXPECT_GT(head_height(), 1.4f);
    EXPECT_EQ(copy->actors()[0].position(), actor.position());
}

TEST(ReachScene, BothHandsReachTheirHandles) {
    const std::unique_ptr<Scene> scene = open("reach");
    const glm::vec3 near_by(0.3f, 1.2f, 0.3f);
    const glm::vec3 beyond_the_arm(-0.3f, 1.3f, 0.7f);
    play(*scene, {.handles = {{"hand_left", near_by}, {"hand_right", beyond_the_arm}}}, 1.0);
    const Actor& actor = scene->actors()[0];
    EXPECT_TRUE(near(actor.joint_position(actor.description().body.arms[0].wrist), near_by, 0.005f));
    EXPECT_TRUE(near(actor.joint_position(actor.description().body.arms[1].wrist), beyond_the_arm, 0.02f));
}

TEST(RetargetScene, StridesScaleWithTheLegsAndFeetStayOnTheFloor) {
    const std::unique_ptr<Scene> scene = open("retarget");
    play(*scene, {}, 2.0);
    const Actor& source = scene->actors()[0];
    const auto speed_of = [](const Actor& actor) {
        return glm::length(std::ranges::find(actor.description().clips, "walk", &Clip::name)->velocity());
    };
    for (const Actor& actor : scene->actors()) {
        EXPECT_NEAR(speed_of(actor) / speed_of(source),
                    actor.description().body.hip_height / source.description().body.hip_height, 0.06f);
        EXPECT_NEAR(deepest_vertex(actor.instance, nullptr, true), 0.0f, 0.01f);
        EXPECT_NEAR(actor.position().z, source.position().z, 0.05f);
    }
}

}  // namespace
}  // namespace sinew::test
