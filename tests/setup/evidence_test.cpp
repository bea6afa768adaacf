#include <gmock/gmock.h>

#include "analysis/body/geometry.h"
#include "analysis/body/rig.h"
#include "analysis/clip_source.h"
#include "tests/setup/creature.h"
#include "tests/setup/mannequin.h"
#include "tests/support/analyse.h"
#include "tests/support/near.h"

namespace sinew::test {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;

const Decision& decision(const Analysis& analysis, std::string_view name) {
    return *std::ranges::find(analysis.rig->decisions, name, &Decision::name);
}

RawClip turned(const Skeleton& skeleton, RawClip clip, const glm::quat& rotation) {
    for (int frame = 0; frame < clip.frame_count; ++frame)
        transform_roots(skeleton, {.rotation = rotation}, clip.pose(frame));
    return clip;
}

RawClip joined(std::initializer_list<RawClip> clips) {
    RawClip take = *clips.begin();
    const float frame_time = take.time_of(1);
    for (const RawClip& next : std::span(clips).subspan(1)) {
        const RawClip even =
            next.resampled(0.0f, next.duration, 1 + static_cast<int>(std::lround(next.duration / frame_time)));
        take.transforms.insert(take.transforms.end(), even.transforms.begin(), even.transforms.end());
        take.frame_count += even.frame_count;
    }
    take.duration = frame_time * static_cast<float>(take.frame_count - 1);
    return take;
}

TEST(Facing, GoesByTheWalkOverLongHeels) {
    const Mannequin mannequin({.is_nameless = true, .facing = 180.0f});
    const auto sources = mannequin.sources({{"Walk", mannequin.gait({})}});
    Model model = *sources->model;
    const std::vector<Affine> rest = to_model_space(sources->skeleton, sources->skeleton.rest);
    for (const char* ankle : {"ankle_l", "ankle_r"}) {
        const auto slot = static_cast<std::uint16_t>(
            std::ranges::find(model.skin, mannequin.joint(ankle), &SkinSlot::joint) - model.skin.begin());
        const glm::vec3 spur = rest[mannequin.joint(ankle)].translation() + glm::vec3(0.0f, -0.08f, 0.4f);
        model.meshes[0].vertices.insert(model.meshes[0].vertices.end(), 60, {.position = spur, .slots = {slot}});
    }
    sources->model = std::make_shared<Model>(model);
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_EQ(analysis.body.legs[0].ankle, mannequin.joint("ankle_l"));
    EXPECT_EQ(analysis.role("walk"), "Walk");
    EXPECT_EQ(decision(analysis, "facing").choice, "-z");
    EXPECT_EQ(decision(analysis, "facing").runner_up, "+z");
}

TEST(Facing, IsTheClipsWhenTheModelRestsTurned) {
    const Mannequin mannequin({.has_mesh = false});
    const auto sources = mannequin.sources({{"walk", mannequin.gait({})}, {"run", mannequin.gait(running)}});
    const RawClip aside = turned(mannequin.skeleton(), mannequin.idle(), turn_by(pi / 4.0f));
    sources->skeleton.rest.assign(aside.pose(0).begin(), aside.pose(0).end());
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_EQ(analysis.role("walk"), "walk");
    EXPECT_EQ(analysis.role("run"), "run");
    EXPECT_EQ(analysis.clips[0].facts.direction, 0.0f);
}

TEST(Facing, OfACapturedTakeIsTheBodysAndNotTheRooms) {
    const Mannequin mannequin({.has_mesh = false});
    for (const float heading : {0.0f, 37.0f, 90.0f, 135.0f, 180.0f, -100.0f}) {
        const auto take = [&](float direction, float turn) {
            return mannequin.gait(
                {.direction = direction, .strides = 3.4f, .heading = heading + turn, .travels = true});
        };
        const Analysis analysis =
            analyse_with_roles(mannequin.sources({{"a", take(180, 90)}, {"b", take(0, 0)}, {"c", take(90, 200)}}));
        EXPECT_EQ(analysis.role("walk_back") + analysis.role("walk") + analysis.role("strafe_left"), "abc") << heading;
    }
}

TEST(Up, IsFoundForAnotherSkeletonsFileAlone) {
    const Mannequin model({});
    const Mannequin captured({.convention = Convention::biped, .has_mesh = false});
    const auto sources = model.sources();
    const glm::quat z_up = rotation_between(up_axis, forward_axis);
    captured.lend(*sources, "take", turned(captured.skeleton(), captured.gait({.travels = true}), z_up));
    auto lying = std::make_shared<Skeleton>(captured.skeleton());
    transform_roots(*lying, {.rotation = z_up}, lying->rest);
    sources->clips[0].own_skeleton = lying;
    sources->clips[0].own_notes.up = UpSource::nobody;
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_EQ(analysis.role("walk"), "take");
    EXPECT_NEAR(analysis.clips[0].facts.speed, 1.2f, 0.03f);
}

TEST(Up, StaysWhatTheUserSaid) {
    const Mannequin mannequin({});
    const auto sources = mannequin.sources();
    transform_roots(sources->skeleton, {.rotation = rotation_between(up_axis, forward_axis)}, sources->skeleton.rest);
    EXPECT_EQ(analyse_with_roles(sources).body.legs.size(), 2U);
    sources->notes.up = UpSource::user;
    EXPECT_TRUE(near(analyse_with_roles(sources).staging.rotation * up_axis, up_axis));
}

TEST(Creatures, FlyOnTheirOwnClipAndHoverOnIt) {
    const Creature bird(6, 4);
    const auto sources = bird.sources(true);
    sources->clips.pop_back();
    sources->clips[0].name = "Flying";
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_EQ(analysis.role("walk"), "Flying");
    const PreparedClip idle = prepare_clip(analysis, analysis.find_clip(analysis.role("idle")));
    EXPECT_EQ(idle.clip.speed(), 0.0f);
    EXPECT_FALSE(idle.facts.is_pose);
    const RawClip flight = prepare_clip(analysis, 0).raw;
    EXPECT_THAT(flight.channel_values, testing::Each(0.0f));  // No foot is ever planted.
}

TEST(Creatures, SayWhyAFlatHierarchyCannotWalk) {
    const Mannequin mannequin({});
    const auto sources = mannequin.sources();
    Skeleton& skeleton = sources->skeleton;
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        skeleton.parents[joint] = no_joint;
        skeleton.rest[joint] = decompose(rest[joint]);
    }
    EXPECT_THAT(analyse_with_roles(sources).problems, Contains(Field(&Problem::message, HasSubstr("side by side"))));
}

TEST(LongTakes, AreCutAtTheirSeams) {
    const Mannequin mannequin({});
    const Analysis analysis = analyse_with_roles(
        mannequin.sources({{"hero", joined({mannequin.idle(), mannequin.gait({}), mannequin.gait(running)})}}));
    EXPECT_EQ(analysis.role("idle") + analysis.role("walk") + analysis.role("run"), "hero 1hero 2hero 3");
    EXPECT_NEAR(analysis.clips[analysis.find_clip("hero 3")].facts.speed, 3.5f, 0.1f);
}

TEST(LongTakes, AreLookedForInTheKeysPastAStaleRange) {
    const Mannequin mannequin({});
    const auto sources = mannequin.sources({{"hero", mannequin.t_pose()}});
    sources->clips[0].all_keys = mannequin.gait({.strides = 3.3f, .travels = true});
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_NEAR(analysis.clips.at(analysis.find_clip(analysis.role("walk"))).facts.speed, 1.2f, 0.03f);
}

TEST(Gaits, EndWhereTheExporterBeganToHoldThem) {
    const Mannequin mannequin({});
    const RawClip walk = mannequin.gait({});
    const RawClip held = walk.resampled(walk.duration, walk.duration, walk.frame_count);
    RawClip padded = walk;
    padded.transforms.insert(padded.transforms.end(), held.transforms.begin() + held.joint_count,
                             held.transforms.end());
    padded.frame_count += held.frame_count - 1;
    padded.duration *= 2.0f;
    const ClipFacts facts = analyse_with_roles(mannequin.sources({{"Walk", padded}})).clips[0].facts;
    EXPECT_NEAR(facts.duration, 1.0f, 1e-3f);
    EXPECT_NEAR(facts.speed, 1.2f, 0.02f);
}

RawClip with_raised_arm(const Mannequin& mannequin, bool comes_back) {
    RawClip clip = mannequin.idle();
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        const float share = clip.time_of(frame) / clip.duration;
        glm::quat& shoulder = clip.pose(frame)[mannequin.joint("shoulder_l")].rotation;
        shoulder =
            glm::angleAxis(2.4f * (comes_back ? std::pow(std::sin(pi * share), 8.0f) : share), forward_axis) * shoulder;
    }
    return clip;
}

TEST(Roles, TakeNoGestureAndNoOneShotForTheIdle) {
    const Mannequin mannequin({});
    const Analysis analysis = analyse_with_roles(mannequin.sources(
        {{"a", with_raised_arm(mannequin, true)}, {"Idle_Point", with_raised_arm(mannequin, false)}}));
    EXPECT_EQ(analysis.role("idle"), "idle");  // The stand-in.
}

TEST(Roles, PreferIdleToIdle2InAnyOrder) {
    const Mannequin mannequin({});
    RawClip brief = mannequin.idle();
    brief.duration = 0.5f;
    const Analysis analysis = analyse_with_roles(mannequin.sources({{"Idle_2", mannequin.idle()}, {"Idle", brief}}));
    EXPECT_EQ(analysis.role("idle"), "Idle");
    EXPECT_EQ(std::ranges::find(analysis.role_decisions, "idle", &Decision::name)->runner_up, "Idle_2");
}

TEST(Roles, KeepBothStrafesThoughOneIsBrisker) {
    const Mannequin mannequin({});
    const Analysis analysis = analyse_with_roles(mannequin.sources(
        {{"Strafe Right", mannequin.gait({.direction = -90.0f})},
         {"Strafe Left", mannequin.gait({.speed = 1.9f, .period = 0.7f, .duty = 0.35f, .direction = 90.0f})}}));
    EXPECT_EQ(analysis.role("strafe_right"), "Strafe Right");
    EXPECT_EQ(analysis.role("strafe_left"), "Strafe Left");
}

TEST(Roles, StayWithTheRigsOwnClipsWhenALibraryIsAdded) {
    const Mannequin mannequin({});
    const Mannequin other({.convention = Convention::unreal, .size = 1.2f});
    const auto sources = mannequin.sources({{"Walk_Carry_Box", mannequin.gait({})}});
    other.lend(*sources, "Walk", other.gait({}));
    other.lend(*sources, "Run", other.gait(running));
    const Analysis analysis = analyse_with_roles(sources);
    EXPECT_EQ(analysis.role("walk"), "Walk_Carry_Box");
    EXPECT_EQ(analysis.role("run"), "Run");
}

TEST(Translation, ThatHoldsALimbOutOfPlaceGivesWayToTheModels) {
    const Mannequin mannequin({.convention = Convention::unreal});
    const int shoulder = mannequin.joint("shoulder_l");
    const glm::vec3 own = mannequin.skeleton().rest[shoulder].translation;
    RawClip idle = mannequin.idle();
    for (int frame = 0; frame < idle.frame_count; ++frame) idle.pose(frame)[shoulder].translation.y += 0.15f;
    const auto sources = mannequin.sources({{"idle", idle}});
    sources->clips[0].file = "another file";
    const auto played = [&](TranslationMode mode) {
        const AnalysisOverrides overrides{.body = {.joints = {{mannequin.skeleton().names[shoulder], mode}}}};
        return prepare_clip(analyse_with_roles(sources, overrides), 0).raw.pose(3)[shoulder].translation;
    };
    EXPECT_TRUE(near(played(TranslationMode::automatic), own));
    EXPECT_TRUE(near(played(TranslationMode::clip), own + 0.15f * up_axis));
    sources->clips[0].file = sources->model_file;
    EXPECT_TRUE(near(played(TranslationMode::automatic), own + 0.15f * up_axis));
    EXPECT_TRUE(near(played(TranslationMode::model), own));
}

TEST(Retargeting, CarriesASkinnedHelperWithTheLimbThatItLiesOn) {
    const Mannequin target({});
    const Mannequin source({.convention = Convention::biped, .size = 1.1f});
    const auto sources = target.sources();
    Skeleton& skeleton = sources->skeleton;
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    const glm::vec3 hip = rest[target.joint("hip_l")].translation();
    const glm::vec3 knee = rest[target.joint("knee_l")].translation();
    const int helper =
        skeleton.add_joint("deform", target.joint("hips"), {transform_point(inverse(rest[target.joint("hips")]), hip)});
    Model model = *sources->model;
    model.meshes[0].vertices.push_back(
        {.position = 0.3f * (knee - hip), .slots = {static_cast<std::uint16_t>(model.skin.size())}});
    model.skin.push_back({helper});
    sources->model = std::make_shared<Model>(model);
    source.lend(*sources, "run", source.gait(running));

    const RawClip run = authored_clip(analyse_with_roles(sources), 0);
    for (int frame = 0; frame < run.frame_count; frame += 4) {
        const std::vector<Affine> pose = to_model_space(skeleton, run.pose(frame));
        EXPECT_TRUE(near(transform_point(pose[helper], knee - hip), pose[target.joint("knee_l")].translation()))
            << frame;
    }
}

TEST(Weights, AreChosenAndRefittedAgainstTheClips) {
    const Mannequin mannequin({});
    const auto sources = mannequin.sources({{"run", mannequin.gait(running)}});
    Model model = *sources->model;
    const auto slot_of = [&](const char* part) {
        return static_cast<std::uint16_t>(std::ranges::find(model.skin, mannequin.joint(part), &SkinSlot::joint) -
                                          model.skin.begin());
    };
    // The trunk's joints move as one, so the smallest weight is the one that matters.
    FullWeights full{0,
                     static_cast<std::uint32_t>(model.meshes[0].vertices.size()),
                     {{slot_of("hips"), 0.25f},
                      {slot_of("chest"), 0.2f},
                      {slot_of("neck"), 0.2f},
                      {slot_of("head"), 0.2f},
                      {slot_of("knee_l"), 0.15f}}};
    const glm::vec3 point(0.1f, 0.3f, 0.0f);
    model.meshes[0].vertices.push_back({.position = point});
    sources->model = std::make_shared<Model>(model);
    sources->full_weights = {full};

    const Analysis analysis = analyse_with_roles(sources);
    const Vertex& fitted = analysis.model->meshes[0].vertices.back();
    EXPECT_NEAR(fitted.weights[0] + fitted.weights[1] + fitted.weights[2] + fitted.weights[3], 1.0f, 1e-6f);
    EXPECT_TRUE(std::ranges::is_sorted(fitted.weights, std::greater()));
    const RawClip& run = sources->clips[0].raw;
    for (int frame = 0; frame < run.frame_count; ++frame) {
        const std::vector<Affine> pose = to_model_space(sources->skeleton, run.pose(frame));
        const auto moved = [&](int slot) {
            return transform_point(pose[model.skin[slot].joint] * model.skin[slot].joint_from_bind, point);
        };
        glm::vec3 error(0.0f);
        for (const auto& [slot, weight] : full.slots) error += weight * moved(slot);
        for (std::size_t i = 0; i < 4; ++i) error -= fitted.weights[i] * moved(fitted.slots[i]);
        EXPECT_LT(glm::length(error), 0.002f);
    }
    EXPECT_THAT(analysis.problems, Contains(Field(&Problem::message, HasSubstr("brought down to four"))));
    EXPECT_EQ(sources->model->meshes[0].vertices.back().weights[0], 1.0f);  // What `pose` shows is left alone.
}

}  // namespace
}  // namespace sinew::test
