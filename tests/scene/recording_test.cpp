#include <random>

#include <gmock/gmock.h>

#include "app/scene/recording/motion_meter.h"
#include "app/scene/recording/trace.h"
#include "tests/scene/driver.h"
#include "tests/support/temp_folder.h"

namespace sinew::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Plays as a restless user would, in uneven steps, and gives the trace line of each frame from 1 on.
std::vector<std::string> fidget(Player& player, double seconds, unsigned seed) {
    constexpr std::array chords{"W", "Shift+W", "W+A", "Shift+W+D", "J", "C", "S", "Q"};
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> share(0.0f, 1.0f);
    std::vector<std::string> lines;
    Input input;
    for (const double end = player.scene().time() + seconds; player.scene().time() < end;) {
        if (random() % 10 == 0) input = {.keys = keys_of(chords[random() % chords.size()])};
        if (random() % 40 == 0) input = {.left_stick = {share(random), share(random)}, .right_trigger = share(random)};
        if (random() % 60 == 0) input.values["speed"] = 3.0f * share(random);
        if (random() % 90 == 0) input.values[setting::phase_sync] = 0.0f;
        player.step(input, 0.01 + 0.05 * share(random));
        lines.push_back(trace_line(player.scene()));
    }
    return lines;
}

std::string replayed(const std::filesystem::path& file) {
    const Recording recording = load_recording(file);
    EditReader reader;
    std::unique_ptr<Scene> scene = open_scene(find_scene(recording.scene), reader.open(recording.edits.front()));
    auto edit = recording.edits.begin() + 1;
    for (long step = 0; step < recording.step_count; ++step) {
        for (; edit != recording.edits.end() && edit->step == step; ++edit) {
            scene = scene->rebound(reader.next(*edit, *scene->project()));
        }
        scene->step(recording.input_at(step), recording.seconds_at(step));
    }
    return trace_line(*scene);
}

TEST(Rewind, ShowsAnyFrameAsItWasAcrossAnEdit) {
    Driver driver;
    std::vector<std::string> lines = fidget(driver.player, 4.0, 1);
    driver.player.rebind(with_fades_of(*default_project(), 0.7f));
    lines.back() = trace_line(driver.player.scene());
    for (std::string& line : fidget(driver.player, 4.0, 2)) lines.push_back(std::move(line));

    for (std::size_t visit = 0; visit < lines.size(); ++visit) {
        const auto frame = static_cast<long>(1 + visit * 37 % lines.size());
        driver.player.seek(frame);
        ASSERT_EQ(trace_line(driver.player.scene()), lines[frame - 1]) << frame;
        ASSERT_EQ(driver.log().state, driver.actor().instance.state());
    }
}

TEST(Rewind, KeepsTheLastMinute) {
    Driver driver;
    driver.fps = 10.0;
    driver.hold("W", 75.0);
    driver.player.seek(0);
    EXPECT_NEAR(driver.player.scene().time(), 15.0, 0.21);
    driver.player.play_recorded(5.0);
    EXPECT_NEAR(driver.player.scene().time(), 20.0, 0.21);
    driver.player.play_recorded(100.0);
    EXPECT_FALSE(driver.player.is_rewound());
}

TEST(Rewind, PlayingLiveTakesOverFromThePast) {
    Driver driver;
    driver.hold("W", 1.0);
    driver.hold("Shift+W", 2.0);
    driver.player.seek(60);
    driver.player.step({}, 0.0);
    EXPECT_EQ(driver.player.timeline().last_frame(), 180);
    driver.hold("", 1.0);

    Driver direct;
    direct.hold("W", 1.0);
    direct.hold("", 1.0);
    EXPECT_EQ(driver.player.timeline().last_frame(), 120);
    EXPECT_EQ(trace_line(driver.player.scene()), trace_line(direct.player.scene()));
}

TEST(Rewind, ReplaysTheSameInputAgainstAGhost) {
    Driver driver({}, with_fades_of(*default_project(), 0.2f));
    driver.hold("", 1.0);
    driver.hold("W", 2.0);
    driver.player.rebind(with_fades_of(*default_project(), 1.0f));
    driver.player.replay_against_ghost(30, {});
    ASSERT_NE(driver.player.ghost(), nullptr);
    EXPECT_EQ(driver.player.timeline().frame(), 30);

    // Half a second after W: the old fade is over, and the new one is halfway.
    driver.player.play_recorded(1.0);
    EXPECT_EQ(driver.player.ghost()->frame(), 90);
    EXPECT_THAT(driver.player.ghost()->log(90).weights, testing::ElementsAre(ClipWeight{"walk_start", 1.0f}));
    EXPECT_NEAR(driver.weight("walk_start"), 0.5f, 0.03f);
    const DrawList list = driver.player.draw({}, 1.0f);
    ASSERT_EQ(list.figures.size(), 2U);
    EXPECT_LT(list.figures[1].opacity, 1.0f);
}

TEST(Recording, AFileReplaysExactlyPastAMinuteOfEditsAndRewinds) {
    Driver driver;
    fidget(driver.player, 20.0, 3);
    for (int drag = 1; drag <= 40; ++drag) {  // Enough edits for some to leave memory.
        driver.player.rebind(with_fades_of(*default_project(), 0.015f * static_cast<float>(drag)));
        fidget(driver.player, 0.05, drag);
    }
    fidget(driver.player, 65.0, 4);
    EXPECT_GT(driver.player.timeline().recording().edits.front().step, 0);
    driver.player.rebind(edited(*driver.player.scene().project(), [](CharacterFile& document) {
        document.edit_clip("walk").events.push_back({.name = "très tôt", .time = 0.1f});
    }));
    driver.player.seek(driver.player.timeline().last_frame() - 50);
    const std::string live = fidget(driver.player, 5.0, 5).back();

    const TempFolder folder;
    save_recording(driver.player.timeline().recording(), folder / "run.json");
    EXPECT_EQ(replayed(folder / "run.json"), live);
}

TEST(Recording, ADamagedOrNewerFileIsRefusedByName) {
    const TempFolder folder;
    Driver driver;
    driver.hold("W", 0.1);
    save_recording(driver.player.timeline().recording(), folder / "good.json");
    const std::string good = folder.read("good.json");
    const auto swapped = [&](const std::string& old_text, const std::string& new_text) {
        return std::string(good).replace(good.find(old_text), old_text.size(), new_text);
    };
    const std::vector<std::pair<std::string, const char*>> cases{
        {good.substr(0, good.size() / 2), "not a whole"},
        {"[1, 2]", "not a Sinew recording"},
        {std::string(100, '['), "not a Sinew recording"},
        {swapped("\"version\": 1", "\"version\": 2"), "newer Sinew"},
        {swapped("\"keep\":[0,0]", "\"keep\":[9,0]"), "does not fit"},
        {swapped("\"steps\": 6", "\"steps\": 1e100"), "1e+100 is not a count"},
        {swapped("[0,0.016", "[0,-0.016"), "a step lasts"}};
    for (const auto& [text, cause] : cases) {
        const std::filesystem::path file = folder.write("bad.json", text);
        EXPECT_THAT([&] { return load_recording(file); },
                    ThrowsMessage<Error>(AllOf(HasSubstr("bad.json"), HasSubstr(cause))));
    }
}

TEST(MotionMeter, GivesSlideAsAShareOfSpeedAndJoltAgainstGravity) {
    MotionMeter meter(default_project()->character);
    for (int frame = 1; frame <= 50; ++frame) {
        // Planted feet slide at 0.5 m/s of 2 m/s through the third second. One frame has three times gravity.
        meter.add({.time = 0.125 * frame,
                   .weights = {{"none", 0.01f * static_cast<float>(frame)}},
                   .speed = 2.0f,
                   .slide = frame > 16 && frame <= 24 ? 0.5f : 0.0f,
                   .jolt = frame == 40 ? 29.43f : 1.0f});
    }
    EXPECT_NEAR(meter.slide().value, 0.25, 1e-6);
    EXPECT_EQ(meter.slide().time, 3.0);
    EXPECT_NEAR(meter.jolt().value, 3.0, 1e-5);
    EXPECT_EQ(meter.jolt().time, 5.0);
}

TEST(MotionMeter, CatchesABriefSkid) {
    MotionMeter meter(default_project()->character);
    // For a tenth of a second the planted foot travels with the body.
    for (int frame = 1; frame <= 192; ++frame) {
        meter.add({.time = frame / 64.0, .speed = 2.0f, .slide = frame > 96 && frame <= 102 ? 2.0f : 0.0f});
    }
    EXPECT_NEAR(meter.slide().value, 6.0 / 64.0, 1e-6);
}

TEST(Overlays, DrawAFootprintForEachStepAndRewindWithTheScene) {
    Driver driver;
    driver.hold("W", 2.0);
    const Look look{.footprints = true, .trails = true, .onion_skins = true};
    const std::size_t prints = driver.player.draw(look, 1.0f).decals.size();
    driver.hold("W", 3.2);  // Three strides of 1.067 s.
    const DrawList list = driver.player.draw(look, 1.0f);
    EXPECT_EQ(list.decals.size(), prints + 6);
    EXPECT_NEAR(static_cast<double>(list.lines.size()), 5 * 60, 5);  // Hands, feet and head, for a second.
    EXPECT_GT(list.figures.size(), 4U);
    driver.player.seek(120);
    EXPECT_EQ(driver.player.draw(look, 1.0f).decals.size(), prints);
}

}  // namespace
}  // namespace sinew::test
