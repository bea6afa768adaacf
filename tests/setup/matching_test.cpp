// Motion matching over takes that the default character performs, and over those saved as raw capture.
#include <random>
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <glm/gtx/euler_angles.hpp>

#include "check/matching_check.h"
#include "graph/matching/feature_tree.h"
#include "pose/kernels.h"
#include "project/edits.h"
#include "project/source_paths.h"
#include "sinew/build.h"
#include "sinew/files.h"
#include "sinew/inspect.h"
#include "sinew/matching.h"
#include "sinew/maths.h"
#include "sinew/pack.h"
#include "sinew/performed_takes.h"
#include "sinew/project.h"
#include "sources/sources.h"
#include "tests/support/allocations.h"
#include "tests/support/error_of.h"
#include "tests/support/temp_folder.h"

namespace sinew::test {
namespace {

using testing::HasSubstr;

constexpr float tick = 1.0f / 60.0f;

const Character& matched() {
    static const Character character = make_character(with_performed_takes(open_project({}).character, 6, 40.0f));
    return character;
}

MatchingNodeSpec& matching_in(GraphSpec& graph) {
    return *const_cast<NodeSpec*>(find_matching_node(graph))->as<MatchingNodeSpec>();
}

struct Performer {
    explicit Performer(const Character& character) : instance(character), workspace(character) {}

    /// Gives the mean velocity of the last half second.
    glm::vec3 go(const glm::vec3& velocity, float seconds) {
        glm::vec3 from(0.0f);
        for (long left = std::lround(seconds / tick); left > 0; --left) {
            if (left == 30) from = instance.placement().position;
            controller.go(instance, velocity, tick);
            step();
        }
        return 2.0f * (instance.placement().position - from);
    }
    void step() {
        instance.update(tick);
        instance.evaluate(workspace);
        footsteps += static_cast<int>(instance.events().size());
    }
    [[nodiscard]] MatchingView view() const {
        return inspect_matching(instance, *find_matching_node(instance.character().description().graph), 3).value();
    }
    [[nodiscard]] const TakeSpec& take() const {
        return find_matching_node(instance.character().description().graph)
            ->as<MatchingNodeSpec>()
            ->takes[view().playing.take];
    }

    Instance instance;
    Workspace workspace;
    Controller controller;
    int footsteps = 0;
};

void expect_it_goes_as_asked(const Character& character) {
    const GaitSpeeds speeds = character.description().gait_speeds();
    Performer hero(character);
    for (const glm::vec3& wished :
         {speeds.walk * forward_axis, speeds.walk * left_axis, -speeds.run * left_axis, speeds.run * forward_axis}) {
        EXPECT_LT(glm::distance(hero.go(wished, 3.0f), wished), 0.15f * glm::length(wished));
        EXPECT_EQ(hero.instance.state(), "move");
    }
    EXPECT_LT(hero.view().jumps, 30u);
    EXPECT_GT(hero.footsteps, 18);
    EXPECT_LT(glm::length(hero.go(glm::vec3(0.0f), 3.0f)), 0.01f);
    EXPECT_EQ(hero.instance.state(), "idle");
}

/// Part of a clip as a BVH file, set down anywhere. `edit` may change each local pose.
void save_as_capture(const std::filesystem::path& path, const Clip& clip, const RawClip& raw, glm::vec2 range,
                     const Placement& stage, const std::function<void(float, std::span<Transform>)>& edit = {}) {
    const Skeleton& skeleton = matched().description().skeleton;
    const int hips = matched().description().body.hips;
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    std::string text = "HIERARCHY\n";
    std::vector<int> order;
    const std::function<void(int)> describe = [&](int joint) {
        order.push_back(joint);
        const glm::vec3 offset =
            joint == hips ? glm::vec3(0.0f) : rest[joint].translation() - rest[skeleton.parents[joint]].translation();
        text += fmt::format("{} {}\n{{\nOFFSET {} {} {}\nCHANNELS {} Yrotation Xrotation Zrotation\n",
                            joint == hips ? "ROOT" : "JOINT", skeleton.names[joint], offset.x, offset.y, offset.z,
                            joint == hips ? "6 Xposition Yposition Zposition" : "3");
        const std::size_t before = order.size();
        const auto is_wrist = [joint](const Arm& arm) { return arm.wrist == joint; };
        for (int child = 0; child < skeleton.joint_count(); ++child) {
            if (skeleton.parents[child] == joint && std::ranges::none_of(matched().description().body.arms, is_wrist))
                describe(child);
        }
        text += order.size() == before ? "End Site\n{\nOFFSET 0 0 0.04\n}\n}\n" : "}\n";
    };
    describe(hips);
    const int frames = static_cast<int>(30.0f * (range.y - range.x));
    text += fmt::format("MOTION\nFrames: {}\nFrame Time: 0.0333333\n", frames);
    std::vector<Transform> pose(skeleton.joint_count());
    for (int frame = 0; frame < frames; ++frame) {
        const float time = range.x + static_cast<float>(frame) / 30.0f;
        raw.sample(time, pose);
        if (edit) edit(time, pose);
        // No performer repeats a pose exactly.
        pose[matched().description().body.spine[0]].rotation *=
            glm::angleAxis(0.05f * std::sin(0.37f * time), left_axis) * turn_by(0.05f * std::cos(0.23f * time));
        const std::vector<Affine> model = to_model_space(skeleton, pose);
        const auto change = [&](int joint) {
            return to_affine(stage * clip.root_at(time)) * model[joint] * inverse(rest[joint]);
        };
        const glm::vec3 place = transform_point(change(hips), rest[hips].translation());
        text += fmt::format("{:.4f} {:.4f} {:.4f}", place.x, place.y, place.z);
        for (const int joint : order) {
            glm::vec3 angles;
            glm::extractEulerAngleYXZ(
                to_mat4(joint == hips ? change(hips) : inverse(change(skeleton.parents[joint])) * change(joint)),
                angles.y, angles.x, angles.z);
            text += fmt::format(" {:.2f} {:.2f} {:.2f}", glm::degrees(angles.y), glm::degrees(angles.x),
                                glm::degrees(angles.z));
        }
        text += "\n";
    }
    write_file_atomically(path, text);
}

void save_takes(const TempFolder& folder, int takes, float seconds, float each) {
    for (int take = 1; take <= takes; ++take) {
        const Clip& clip = *matched().description().find_clip(fmt::format("take {}", take));
        const RawClip raw = to_raw_clip(clip, matched().description().skeleton);
        for (int part = 0; part < static_cast<int>(seconds / each); ++part) {
            const auto number = static_cast<float>(part + take);
            save_as_capture(folder / fmt::format("s{}_{}.bvh", take, part), clip, raw, each * glm::vec2(part, part + 1),
                            {{number, 0.3f * std::sin(number), 0.0f}, 2.0f * number});
        }
    }
}

TEST(Matching, TheTreeFindsWhatAScanDoesOnEveryInstructionSet) {
    std::mt19937 random(5);
    std::normal_distribution<float> spread;
    const auto any = [&] {
        Features features{};
        for (int index = 0; index < feature_count - 2; ++index)
            features[index] = spread(random) / static_cast<float>(1 + index % 7);
        return features;
    };
    for (std::size_t target = simd_targets().size(); target-- > 0;) {
        use_simd_target(target);
        for (const int count : {1, 8, 9, 65, 700}) {
            std::vector<Features> poses(count);
            std::ranges::generate(poses, any);
            const FeatureTree tree(poses);
            for (int trial = 0; trial < 20; ++trial) {
                const Features query = any();
                const PoseRange skipped{trial % count, trial % count + count / 3};
                float least = Match().cost;
                for (int pose = 0; pose < count; ++pose) {
                    if (pose < skipped.first || pose >= skipped.end)
                        least = std::min(least, cost_between(query, poses[pose]));
                }
                EXPECT_NEAR(cost_between(query, poses.at(tree.nearest(query, Match().cost, skipped).pose)), least,
                            1e-3f);
                EXPECT_EQ(tree.nearest(query, 0.99f * least, skipped).pose, -1);
            }
        }
    }
}

TEST(Matching, ItStartsTurnsRunsAndStops) {
    expect_it_goes_as_asked(matched());
}

TEST(Matching, AHostThatSetsOnlyTheSpeedGetsAStraightLine) {
    Performer hero(matched());
    hero.instance.set(matched().parameter("speed"), 1.3f);
    for (int frame = 0; frame < 1200; ++frame) hero.step();
    EXPECT_NEAR(hero.instance.placement().position.z, 25.5f, 1.5f);
    EXPECT_NEAR(hero.instance.placement().position.x, 0.0f, 0.5f);
}

TEST(Matching, DrivingTurnsAtTheAskedRateAndATurnOnTheSpotEndsAtItsHeading) {
    Performer hero(matched());
    float turned = 0.0f;
    for (int frame = 0; frame < 360; ++frame) {
        const float before = hero.instance.placement().heading;
        hero.controller.drive(hero.instance, 1.3f, 1.0f, tick);
        hero.step();
        turned += wrap_angle(hero.instance.placement().heading - before);
    }
    EXPECT_NEAR(turned, 5.7f, 0.5f);
    for (int frame = 0; frame < 480; ++frame) {
        hero.controller.go(hero.instance, glm::vec3(0.0f), 2.0f, tick);
        hero.step();
    }
    EXPECT_NEAR(hero.instance.placement().heading, 2.0f, 0.12f);
}

TEST(Matching, AFrameAllocatesNothingAndACopyGoesOnExactlyThoughItSkipsEvaluations) {
    Description description = matched().description();
    description.post = {};
    description.post.lock_feet = false;
    Performer hero(make_character(description));
    hero.go(3.0f * left_axis, 0.7f);
    Instance copy = hero.instance;
    Controller controller = hero.controller;
    const auto before = static_cast<long>(allocations);
    for (int frame = 0; frame < 600; ++frame) {
        const glm::vec3 wished = (frame / 45 % 2 == 0 ? 3.0f : 1.0f) *
                                 (turn_by(2.3f * std::floor(static_cast<float>(frame) / 17.0f)) * forward_axis);
        hero.go(wished, tick);
        controller.go(copy, wished, tick);
        copy.update(tick);
    }
    copy.evaluate(hero.workspace);
    EXPECT_EQ(static_cast<long>(allocations), before);
    EXPECT_GT(hero.view().jumps, 10u);
    EXPECT_EQ(copy.placement().position, hero.instance.placement().position);
    EXPECT_EQ(std::memcmp(copy.palette().data(), hero.instance.palette().data(), copy.palette().size_bytes()), 0);
}

TEST(Matching, TheOtherTakesFollowTheCourseOfOneThatIsLeftOut) {
    const LeftOutTake result = leave_out_take(matched().description(), *matched().description().find_clip("take 2"));
    EXPECT_LT(result.path_error, 0.35f);
    EXPECT_LT(result.slide, 0.05f);
}

TEST(Matching, TaggedTakesPlayOnlyWhenAskedAndATriggerPlaysOneThrough) {
    Description description = matched().description();
    description.graph.parameters.push_back({.name = "limp", .kind = ParameterKind::flag});
    description.graph.parameters.push_back({.name = "trip", .kind = ParameterKind::trigger});
    std::vector<TakeSpec>& takes = matching_in(description.graph).takes;
    takes[0].tag = "limp";
    takes[1] = {takes[1].clip, glm::vec2(5.0f, 7.0f), "trip"};
    const Character character = make_character(description);
    Performer hero(character);
    const auto tags_over = [&](int frames) {
        std::set<std::string> tags;
        for (int frame = 0; frame < frames; ++frame) {
            hero.go(1.3f * forward_axis, tick);
            if (frame > 10) tags.insert(hero.take().tag);
        }
        return tags;
    };
    using Tags = std::set<std::string>;
    EXPECT_EQ(tags_over(300), Tags{""});
    hero.instance.set(character.parameter("limp"), 1.0f);
    EXPECT_EQ(tags_over(200), Tags{"limp"});
    hero.instance.set(character.parameter("limp"), 0.0f);
    hero.instance.set(character.parameter("trip"), 1.0f);
    EXPECT_EQ(tags_over(85), Tags{"trip"});
    tags_over(45);
    EXPECT_EQ(tags_over(100), Tags{""});
}

TEST(Matching, MistakesAreNamed) {
    const auto error_with = [](const std::function<void(MatchingNodeSpec&)>& edit) {
        Description description = matched().description();
        edit(matching_in(description.graph));
        return error_of([&] { (void)make_character(description); });
    };
    EXPECT_THAT(error_with([](auto& node) { node.takes.clear(); }), HasSubstr("needs a take with no tag"));
    EXPECT_THAT(error_with([](auto& node) {
                    node.takes[0].range = {30.0f, 50.0f};
                }),
                HasSubstr("not within the clip \"take 1\""));
    EXPECT_THAT(error_with([](auto& node) { node.takes[0].range = {3.0f, 3.1f}; }), HasSubstr("too short"));
    EXPECT_THAT(error_with([](auto& node) { node.takes[0].tag = "prowl"; }), HasSubstr("prowl"));
    EXPECT_THAT(error_with([](auto& node) { node.weights.path = node.weights.facing = 0.0f; }),
                HasSubstr("nothing could steer"));
}

TEST(Matching, AFolderOfLongTakesPlaysWithNoSetUpAndSoDoItsCharacterFileAndItsPack) {
    const TempFolder folder;
    const TempFolder out;
    save_takes(folder, 3, 40.0f, 40.0f);
    const std::array inputs{folder / ""};
    const Project project = open_project(inputs);
    ASSERT_NE(find_matching_node(project.resolved.graph), nullptr);
    expect_it_goes_as_asked(project.character);

    // With the graph written out, as after an edit in the viewer.
    CharacterFile edited = project.resolved;
    matching_in(edited.graph).weights.feet = 1.1f;
    save_project(rebuild(project, with_changes(project.authored, project.resolved, edited)), out / "hero.sinew.json");
    const std::array file{out / "hero.sinew.json"};
    EXPECT_EQ(load_character(file).description().gait_speeds().run, project.character.description().gait_speeds().run);
    bake_pack(file, out / "hero.sinew");
    expect_it_goes_as_asked(load_pack(out / "hero.sinew"));
}

TEST(Matching, SoDoDozensOfTwoSecondTakesOnFloorsOfTheirOwn) {
    const TempFolder folder;
    save_takes(folder, 3, 30.0f, 2.0f);
    const Character character = load_character(folder / "");
    ASSERT_NE(find_matching_node(character.description().graph), nullptr);
    expect_it_goes_as_asked(character);
}

TEST(Matching, SetUpDropsACalibrationPoseAndTagsACrouchAndAJumpWithNoNamesToGoBy) {
    const Description& source = matched().description();
    const TempFolder folder;
    save_takes(folder, 1, 40.0f, 40.0f);
    const RawClip crouch = to_raw_clip(*source.role("crouch_walk"), source.skeleton);
    const Clip& clip = *source.find_clip("take 2");
    const RawClip raw = to_raw_clip(clip, source.skeleton);
    ASSERT_EQ(source.skeleton.parents[source.body.hips], no_joint);
    save_as_capture(folder / "mixed.bvh", clip, raw, {0.0f, 40.0f}, {}, [&](float time, std::span<Transform> pose) {
        std::vector<Transform> crouched(pose.size());
        crouch.sample(std::fmod(time, crouch.duration), crouched);
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            pose[joint] = blend(source.skeleton.rest[joint], pose[joint], smooth_step(0.7f, 1.1f, time));
            pose[joint] = blend(pose[joint], crouched[joint],
                                0.95f * (smooth_step(10.0f, 10.5f, time) - smooth_step(14.0f, 14.5f, time)));
        }
        pose[source.body.hips].translation += up_axis * std::max(0.4f - 4.9f * (time - 30.0f) * (time - 30.0f), 0.0f);
    });
    GraphSpec graph = load_character(folder / "").description().graph;
    ASSERT_NE(find_matching_node(graph), nullptr);
    const auto tag_at = [&](float time) -> std::string {
        for (const TakeSpec& take : matching_in(graph).takes) {
            if (take.clip == "mixed" && (!take.range || (time >= take.range->x && time <= take.range->y)))
                return take.tag;
        }
        return "(left out)";
    };
    EXPECT_EQ(tag_at(0.5f), "(left out)");
    EXPECT_EQ(tag_at(6.0f), "");
    EXPECT_EQ(tag_at(12.0f), "crouch");
    EXPECT_EQ(tag_at(22.0f), "");
    EXPECT_EQ(tag_at(30.0f), "jump");
}

TEST(Matching, CaptureWhoseElbowsAreInsideTheChestIsRetargetedWithThemBesideIt) {
    const Description& source = matched().description();
    const TempFolder folder;
    const Clip& clip = *source.find_clip("take 1");
    save_as_capture(folder / "crossed.bvh", clip, to_raw_clip(clip, source.skeleton), {0.0f, 3.0f}, {},
                    [&](float, std::span<Transform> pose) {
                        const std::vector<Affine> model = to_model_space(source.skeleton, pose);
                        for (const Arm& arm : source.body.arms) {
                            const glm::vec3 axis =
                                glm::normalize(transform_vector(inverse(model[arm.shoulder]), forward_axis));
                            pose[arm.shoulder].rotation *= glm::angleAxis(arm.is_left ? -0.7f : 0.7f, axis);
                        }
                    });
    const std::array inputs{default_sources()->model_file, folder / "crossed.bvh"};
    const Description description = load_character(inputs).description();
    const std::vector<Affine> pose = to_model_space(
        description.skeleton, to_raw_clip(*description.find_clip("crossed"), description.skeleton).pose(10));
    for (const Arm& arm : description.body.arms)
        EXPECT_GT(std::abs(pose[arm.elbow].translation().x), std::abs(pose[arm.shoulder].translation().x));
}

}  // namespace
}  // namespace sinew::test
