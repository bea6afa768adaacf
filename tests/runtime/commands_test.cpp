#include <array>

#include <gmock/gmock.h>

#include "sinew/modifier.h"
#include "sinew/skinning.h"
#include "tests/runtime/toy.h"
#include "tests/support/error_of.h"

namespace sinew::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Stands at x = 1. The swing lasts a second, runs from x = 10 to 11, and travels 2 m.
Toy fencer() {
    Toy toy(3);
    toy.add_still("stand", 1.0f);
    Clip& swing = toy.add_ramp("swing", 1.0f, false, 10.0f);
    swing.events = {{"hit", 0.5f}, {"end", 1.0f}};
    swing.root_track = {{}, {{0.0f, 0.0f, 2.0f}}};
    toy.add_still("guard", 20.0f);
    toy.add_turned("bend", glm::angleAxis(glm::radians(40.0f), forward_axis));
    toy.description.graph.masks = {{"arm", {{"j1"}}}};
    toy.description.model = std::make_shared<Model>(Model{.skin = {{2, {}}}});
    return toy;
}

constexpr ClipId swing{1};
constexpr ClipId guard{2};
constexpr ClipId bend{3};
constexpr LayerId base{};
constexpr MaskId arm{0};

TEST(Play, OpensAWindowWithItsValueAndClosesItOnStopping) {
    Toy toy = fencer();
    toy.description.clips[1].events = {{"hit", 0.4f, 0.3f, 25.0f}};
    Playing playing(toy.with(clip("stand")));
    const EventId hit = *playing.instance.character().find_event("hit");
    ASSERT_TRUE(playing.instance.play(swing));
    EXPECT_FALSE(playing.step(0.35).instance.open_window(hit));
    ASSERT_EQ(playing.step(0.15).instance.events().size(), 1U);
    EXPECT_EQ(playing.instance.events()[0].value, 25.0f);
    EXPECT_NEAR(playing.instance.open_window(hit).value_or(Event{}).offset, 0.1f, 1e-4f);

    Instance stopped = playing.instance;
    stopped.stop(base);
    EXPECT_FALSE(stopped.open_window(hit));
    EXPECT_EQ(playing.step(0.15).instance.open_window(hit).value_or(Event{}).value, 25.0f);
    EXPECT_FALSE(playing.step(0.1).instance.open_window(hit));
}

TEST(Play, FadesInFiresEventsTravelsAndFadesOutByItsEnd) {
    Playing playing(fencer().with(clip("stand")));
    ASSERT_TRUE(playing.instance.play(swing));
    EXPECT_NEAR(playing.step(0.1).x(), 0.5f * (1.0f + 10.1f), 1e-3f);
    EXPECT_NEAR(playing.step(0.3).x(), 10.4f, 1e-3f);
    EXPECT_NEAR(playing.step(0.2).instance.root_motion().position.z, 0.4f, 1e-4f);
    ASSERT_EQ(playing.instance.events().size(), 1U);
    const Event hit = playing.instance.events()[0];
    EXPECT_EQ(hit.clip, swing);
    EXPECT_EQ(hit.layer, base);
    EXPECT_NEAR(hit.offset, 0.1f, 1e-4f);
    EXPECT_NEAR(playing.step(0.3).x(), 0.5f * (1.0f + 10.9f), 1e-3f);
    EXPECT_EQ(playing.step(0.2).x(), 1.0f);
    EXPECT_THAT(playing.events, ElementsAre("hit", "end"));
    EXPECT_FALSE(playing.instance.status(base).clip);
}

TEST(Play, TakesARateAStartALoopAndAHold) {
    const Character character = fencer().with(clip("stand"));
    const auto x_after = [&character](const PlayOptions& options, double seconds) {
        Playing playing(character);
        playing.instance.play(swing, options);
        return playing.step(seconds).x();
    };
    EXPECT_NEAR(x_after({.fade = 0.0f, .rate = 2.0f, .start = 0.25f}, 0.25), 10.75f, 1e-4f);
    EXPECT_NEAR(x_after({.fade = 0.0f, .rate = -1.0f}, 0.25), 10.75f, 1e-4f);
    EXPECT_NEAR(x_after({.loop = true}, 3.25), 10.25f, 1e-4f);
    EXPECT_NEAR(x_after({.hold = true}, 9.0), 11.0f, 1e-4f);
    EXPECT_NEAR(x_after({.weight = 0.5f, .hold = true}, 9.0), 6.0f, 1e-4f);
}

TEST(Play, SeeksAndStopsWithNoEvents) {
    Playing playing(fencer().with(clip("stand")));
    EXPECT_FALSE(playing.instance.seek(base, 0.5f));
    playing.instance.play(swing, {.fade = 0.0f});
    ASSERT_TRUE(playing.instance.seek(base, 0.75f));
    EXPECT_NEAR(playing.step(0.0).x(), 10.75f, 1e-4f);
    EXPECT_EQ(playing.instance.status(base).clip, swing);
    EXPECT_EQ(playing.instance.status(base).clip_time, 0.75f);
    playing.instance.seek(base, 0.4f);
    ASSERT_TRUE(playing.instance.stop(base, 0.4f));
    EXPECT_NEAR(playing.step(0.2).x(), 0.5f * (1.0f + 10.6f), 1e-3f);
    EXPECT_EQ(playing.step(0.3).x(), 1.0f);
    EXPECT_TRUE(playing.events.empty());
    EXPECT_FALSE(playing.instance.stop(base));
}

TEST(Play, TheGraphDoesNotShowThroughACrossFadeHoweverOftenItIsInterrupted) {
    Playing playing(fencer().with(clip("stand")));
    playing.instance.play(swing, {.fade = 0.0f, .rate = 0.0f});
    playing.instance.play(guard, {.fade = 1.0f});
    EXPECT_NEAR(playing.step(0.5).x(), 15.0f, 1e-3f);
    playing.step(0.5);
    for (int press = 0; press < 20; ++press) {
        playing.instance.play(guard, {.fade = 0.3f});
        EXPECT_NEAR(playing.step(1.0 / 60, 3).x(), 20.0f, 1e-3f) << press;
    }
}

TEST(Play, KeepsToItsMaskAndItsLayer) {
    Toy toy = fencer();
    toy.description.graph.layers = {{.name = "top", .mask = "arm", .root = {.settings = EmptyNodeSpec{}}}};
    Playing playing(toy.with(clip("stand")));
    const LayerId top = playing.instance.character().find_layer("top").value();
    playing.instance.play(bend, {.layer = top, .fade = 0.0f});
    playing.instance.play(guard, {.fade = 0.0f});
    EXPECT_NEAR(playing.step(0.1).x(), 20.0f, 1e-4f);
    EXPECT_NEAR(playing.degrees(0), 0.0f, 0.01f);
    EXPECT_NEAR(playing.degrees(2), 40.0f, 0.01f);

    Playing other = Playing(playing.instance.character());
    other.instance.play(swing, {.mask = arm, .fade = 0.0f});
    EXPECT_EQ(other.step(0.1).x(), 1.0f);
    EXPECT_EQ(other.instance.root_motion().position.z, 0.0f);

    ASSERT_TRUE(playing.instance.set_mask_weight(arm, JointId{2}, 0.5f));
    EXPECT_NEAR(playing.step(0.1).degrees(1), 40.0f, 0.01f);
    EXPECT_NEAR(playing.degrees(2), 20.0f, 0.01f);
    other.instance.play(bend, {.mask = arm, .fade = 0.0f});
    EXPECT_NEAR(other.step(0.1).degrees(2), 40.0f, 0.01f);
}

TEST(Play, AddsADifferenceClip) {
    Toy toy = fencer();
    const std::string name = add_difference_clip(toy.description, "swing");
    Playing playing(toy.with(clip("stand")));
    playing.instance.play(playing.instance.character().find_clip(name).value(), {.fade = 0.0f});
    EXPECT_NEAR(playing.step(0.25).x(), 1.25f, 1e-4f);
}

TEST(Play, LeavesThePoseAloneWhileItsClipIsNotInMemory) {
    Toy toy = fencer();
    toy.description.clips[2].samples->resident = nullptr;
    Playing playing(toy.with(clip("stand")));
    playing.instance.play(guard, {.fade = 0.0f});
    EXPECT_EQ(playing.step(0.1).x(), 1.0f);
}

TEST(Commands, RefuseUnknownIdsAndNumbersThatAreNotFinite) {
    Instance instance(fencer().with(clip("stand")));
    EXPECT_FALSE(instance.play(ClipId{4}));
    EXPECT_FALSE(instance.play(swing, {.layer = LayerId{1}}));
    EXPECT_FALSE(instance.play(swing, {.mask = MaskId{-1}}));
    EXPECT_FALSE(instance.play(swing, {.rate = NAN}));
    EXPECT_FALSE(instance.play(swing, {.fade = -1.0f}));
    EXPECT_FALSE(instance.go_to(base, StateId{}));
    EXPECT_FALSE(instance.set_channel(ChannelId{1}, 1.0f));
    EXPECT_FALSE(instance.set_channel(ChannelId{}, INFINITY));
    EXPECT_FALSE(instance.set_mask_weight(arm, JointId{3}, 1.0f));
    EXPECT_FALSE(instance.status(LayerId{7}).state);
}

TEST(Commands, GoToAStateAndReportTheTransition) {
    Playing playing(fencer().with(machine({clip("stand"), clip("swing")}, {})));
    const Character& character = playing.instance.character();
    EXPECT_THAT(character.state_names(base), ElementsAre("stand", "swing"));
    EXPECT_THAT(character.layer_names(), ElementsAre("base"));
    EXPECT_THAT(character.clip_names(), ElementsAre("stand", "swing", "guard", "bend"));
    EXPECT_THAT(character.channel_names(), ElementsAre("curve"));
    EXPECT_THAT(character.mask_names(), ElementsAre("arm"));
    EXPECT_THAT(character.event_names(), ElementsAre("foot_down_left", "foot_down_right", "hit", "end"));

    ASSERT_TRUE(playing.instance.go_to(base, character.find_state(base, "swing").value(), 0.5f));
    const LayerStatus status = playing.step(0.25).instance.status(base);
    EXPECT_EQ(status.state, StateId{1});
    EXPECT_EQ(status.from, StateId{0});
    EXPECT_NEAR(status.transition, 0.5f, 1e-4f);
    EXPECT_NEAR(status.progress, 0.25f, 1e-4f);

    std::array<PlayingClip, 4> room;
    const std::span<const PlayingClip> clips = playing.instance.playing_clips(room);
    ASSERT_EQ(clips.size(), 2U);
    EXPECT_EQ(clips[1].clip, swing);
    EXPECT_NEAR(clips[1].weight, 0.5f, 1e-4f);
    EXPECT_NEAR(clips[1].time, 0.25f, 1e-4f);
    EXPECT_EQ(playing.instance.playing_clips(std::span(room).first(1)).size(), 1U);
    EXPECT_FALSE(playing.step(0.5).instance.status(base).from);
}

TEST(Commands, HoldAChannelAloneAndInABatchAndOutliveARebind) {
    const Character character = fencer().with(clip("stand"));
    std::vector<Instance> crowd(20, Instance(character));
    Workspace workspace(character);
    for (Instance& each : crowd) each.set_channel(ChannelId{}, 0.25f);
    crowd[3].set_channel(ChannelId{}, std::nullopt);
    advance(crowd, 0.1, workspace);
    for (std::size_t index = 0; index < crowd.size(); ++index)
        EXPECT_EQ(crowd[index].channels()[0], index == 3 ? 1.0f : 0.25f);

    Playing playing(character);
    playing.instance.set_channel(ChannelId{}, 0.25f);
    playing.instance.play(bend, {.mask = arm, .fade = 0.0f});
    playing.instance.set_mask_weight(arm, JointId{2}, 0.5f);
    Toy reordered = fencer();
    std::ranges::reverse(reordered.description.clips);
    playing.instance.rebind(reordered.with(clip("guard")));
    EXPECT_NEAR(playing.step(0.1).degrees(2), 20.0f, 0.01f);
    EXPECT_EQ(playing.instance.channels()[0], 0.25f);
}

/// Lifts each instance's second joint by its own heading, and notes where the last joint ends up.
struct Stretch final : PoseHook {
    void edit_local_pose(const Instance& instance, std::span<Transform> pose) noexcept override {
        pose[1].translation.y += instance.placement().heading;
    }
    void read_model_pose(const Instance&, std::span<const Affine> pose) noexcept override {
        heights.push_back(pose[2].translation().y);
    }
    std::vector<float> heights;
};

TEST(Poses, AHookChangesAndReadsEachInstanceOfABatch) {
    const Character character = fencer().with(clip("stand"));
    std::vector<Instance> crowd(20, Instance(character));
    for (std::size_t index = 0; index < crowd.size(); ++index) crowd[index].set_placement({.heading = 0.125f * index});
    Workspace workspace(character);
    Stretch stretch;
    advance(crowd, 0.1, workspace, nullptr, &stretch);
    ASSERT_EQ(stretch.heights.size(), crowd.size());
    for (std::size_t index = 0; index < crowd.size(); ++index) {
        EXPECT_FLOAT_EQ(stretch.heights[index], 2.0f + 0.125f * index);
        EXPECT_FLOAT_EQ(crowd[index].palette()[0].translation().y, 2.0f + 0.125f * index);
    }
    EXPECT_TRUE(near(workspace.local_pose(crowd.back())[1].translation, {0.0f, 1.0f + 0.125f * 19, 0.0f}));
}

TEST(Poses, AWorkspaceGivesNoneForAnotherInstanceAndGrowsForALargerCharacter) {
    const Character character = fencer().with(clip("stand"));
    Instance first(character);
    Instance second(character);
    Workspace workspace(make_character(Toy().description));
    EXPECT_TRUE(workspace.model_pose(first).empty());
    first.evaluate(workspace);
    ASSERT_EQ(workspace.model_pose(first).size(), 3U);
    EXPECT_TRUE(near(workspace.model_pose(first)[2].translation(), {1.0f, 2.0f, 0.0f}));
    second.evaluate(workspace);
    EXPECT_TRUE(workspace.model_pose(first).empty());
    EXPECT_TRUE(workspace.local_pose(first).empty());
    Workspace elsewhere(character);
    second.evaluate(elsewhere);
    EXPECT_TRUE(workspace.model_pose(second).empty());
}

/// Sets the last joint's height to `factor` times what it was, plus a number in its state.
class Lift final : public Modifier {
public:
    Lift(const char* name, float factor) : name_(name), factor_(factor) {}
    [[nodiscard]] std::string_view name() const noexcept override { return name_; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return sizeof(float); }
    void start(std::byte* state) const noexcept override { new (state) float(1.0f); }
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept override {
        float& height = frame.pose.joints()[2].rows[1].w;
        height = factor_ * height + *reinterpret_cast<float*>(state);
    }

private:
    const char* name_;
    float factor_;
};

TEST(Modifiers, TheHostsRunInOrderWithStateOfTheirOwn) {
    Toy toy = fencer();
    const auto last = std::make_shared<Lift>("last", 10.0f);
    toy.description.modifiers = {{last}, {std::make_shared<Lift>("first", 2.0f), "feet"}};
    Playing playing(toy.with(clip("stand")));
    EXPECT_EQ(playing.joint(2).translation().y, 10.0f * (2.0f * 2.0f + 1.0f) + 1.0f);
    *reinterpret_cast<float*>(modifier_state(playing.instance, *last).data()) = 3.0f;
    playing.instance.rebind(toy.with(clip("guard")));
    EXPECT_EQ(playing.step(0.1).instance.palette()[0].translation().y, 53.0f);
    EXPECT_TRUE(modifier_state(playing.instance, Lift("other", 1.0f)).empty());

    toy.description.modifiers[1].before = "foot";
    EXPECT_THAT(try_make_character(toy.description).error,
                HasSubstr(R"(unknown modifier "foot"; did you mean "feet"?)"));
}

TEST(SavedInstance, GoesOnExactlyAndIsCheckedAgainstTheCharacter) {
    Playing playing(fencer().with(clip("stand")));
    playing.instance.play(swing);
    playing.step(0.1);
    std::vector<std::byte> bytes(playing.instance.saved_size());
    EXPECT_FALSE(playing.instance.save(std::span(bytes).subspan(1)));
    ASSERT_TRUE(playing.instance.save(bytes));

    Playing loaded(fencer().with(clip("stand")));
    ASSERT_EQ(loaded.instance.restore(bytes), RestoreResult::restored);
    EXPECT_EQ(loaded.step(0.5).x(), playing.step(0.5).x());
    EXPECT_THAT(loaded.events, ElementsAre("hit"));

    EXPECT_EQ(Instance(fencer().with(clip("guard"))).restore(bytes), RestoreResult::other_character);
    EXPECT_EQ(loaded.instance.restore(std::span(bytes).first(100)), RestoreResult::damaged);
    EXPECT_EQ(loaded.instance.restore({}), RestoreResult::damaged);
    bytes[40] ^= std::byte{1};
    EXPECT_EQ(loaded.instance.restore(bytes), RestoreResult::damaged);
    EXPECT_EQ(loaded.step(0.1).x(), playing.step(0.1).x());
}

TEST(Description, IsCheckedWhenACharacterIsMade) {
    Toy toy = fencer();
    toy.description.skeleton.add_joint("extra", 0, {});
    EXPECT_THAT(try_make_character(toy.description).error,
                HasSubstr("has 3 joints and 1 channels, but the skeleton has 4"));
    toy.description.skeleton.parents[1] = 2;
    EXPECT_THAT(try_make_character(toy.description).error, HasSubstr("before its parent"));
    RawClip raw(toy.description.skeleton, 2, 1.0f);
    raw.pose(1)[0].translation.x = NAN;
    EXPECT_THAT(error_of([&] { return make_clip("bad", raw); }), HasSubstr("not finite"));
}

TEST(Description, SharesClipsOrCopiesThemByName) {
    const Description lender = fencer().description;
    Toy same(3);
    share_clips(lender, same.description);
    EXPECT_EQ(same.description.clips[1].samples, lender.clips[1].samples);

    Toy other(0);
    other.description.skeleton.add_joint("floor", no_joint, {});
    other.description.skeleton.add_joint("j0", 0, {});
    share_clips(lender, other.description);
    EXPECT_NEAR(Playing(other.with(clip("swing"))).step(0.5).joint(1).translation().x, 10.5f, 1e-4f);
}

TEST(Skinning, OnePoseSkinsAFurtherModelOnTheCpu) {
    Skeleton own;
    own.add_joint("j1", no_joint, {});
    own.add_channel("unknown");
    own.add_channel("curve");
    const Mesh mesh{.vertices = {{.position = {0.0f, 0.5f, 0.0f}}},
                    .morphs = {{"a", 0, {{0, up_axis}}}, {"b", 1, {{0, forward_axis}}}}};
    const Toy toy = fencer();
    const Model armour = bind_model({.meshes = {mesh}, .skin = {{0, {}}}}, own, toy.description.skeleton);

    Playing playing(toy.with(clip("guard")));
    std::array<Affine, 1> palette;
    EXPECT_FALSE(fill_palette(armour, {}, palette));
    ASSERT_TRUE(fill_palette(armour, playing.workspace.model_pose(playing.instance), palette));
    Skinner skinner(armour);
    EXPECT_TRUE(near(skinner.skin(palette, playing.instance.channels())[0].position, {20.0f, 1.5f, 20.0f}));
    EXPECT_TRUE(skinner.skin({}).empty());

    own.names[0] = "j9";
    EXPECT_THAT(error_of([&] {
                    return bind_model({.skin = {{0, {}}}}, own, toy.description.skeleton);
                }),
                HasSubstr("unknown joint"));
}

}  // namespace
}  // namespace sinew::test
