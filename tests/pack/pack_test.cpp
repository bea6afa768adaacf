#include "sinew/pack.h"

#include <atomic>
#include <cstring>
#include <functional>
#include <sstream>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/checksum.h"
#include "pack/pack_file.h"
#include "project/bake.h"
#include "project/edits.h"
#include "sinew/build.h"
#include "sinew/files.h"
#include "sinew/inspect.h"
#include "sinew/project.h"
#include "tests/support/error_of.h"
#include "tests/support/near.h"
#include "tests/support/same_play.h"
#include "tests/support/source_tree.h"
#include "tests/support/temp_folder.h"

namespace sinew {
namespace {

using test::fixture;
using testing::HasSubstr;

std::string fixture_bytes() {
    return read_file(fixture("version_1.sinew"), 1 << 20);
}

std::span<const std::uint8_t> as_span(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

Character load_bytes(const std::string& bytes) {
    return load_pack(pack_in_memory(std::as_bytes(std::span(bytes)), "hero.sinew"));
}

std::string refusal(const std::string& bytes) {
    return test::error_of([&bytes] { return load_bytes(bytes); });
}

PackHeader header_of(const std::string& bytes) {
    PackHeader header;
    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    return header;
}

/// The fixture with its contents edited, and a header to match.
std::string with_contents(const std::function<void(std::string&)>& edit) {
    const std::string bytes = fixture_bytes();
    const std::size_t size = header_of(bytes).contents_size;
    std::string contents = bytes.substr(sizeof(PackHeader), size);
    edit(contents);
    const PackHeader header{.contents_checksum = checksum(as_span(contents)), .contents_size = contents.size()};
    return std::string(reinterpret_cast<const char*>(&header), sizeof header) + contents +
           bytes.substr(sizeof header + size);
}

struct Kicker {
    explicit Kicker(const Character& character) : instance(character), workspace(character) {}

    void step(double seconds) { advance({&instance, 1}, seconds, workspace); }
    void kick() { instance.set(instance.character().parameter("kick"), 1.0f); }

    [[nodiscard]] glm::vec3 right_foot() const {
        return workspace.model_from_joint(instance.character().find_joint("foot_r").value()).translation();
    }

    Instance instance;
    Workspace workspace;
};

void expect_the_stick_figure(const Character& character) {
    const Model& model = character.model();
    ASSERT_EQ(model.meshes.size(), 1);
    EXPECT_EQ(model.meshes[0].indices.size(), 27);
    EXPECT_EQ(model.meshes[0].morphs.at(0).name, "hat");
    EXPECT_EQ(model.textures.at(model.materials.at(model.meshes[0].material).texture).bytes.at(1), 'P');

    Kicker kicker(character);
    kicker.kick();
    kicker.step(1.0);
    EXPECT_TRUE(test::near(kicker.right_foot(), {-0.1f, 1.0f, 0.9f}, 1e-3f));
    EXPECT_EQ(character.name(kicker.instance.events().back().id), "hit_right");
    EXPECT_NEAR(kicker.instance.channels()[static_cast<int>(character.find_channel("hat").value())], 1.0f, 1e-2f);
    EXPECT_TRUE(test::near(kicker.instance.locator(character.find_locator("camera").value()).value().translation,
                           {-1.0f, 2.0f, 3.0f}));

    Instance walker(character);
    walker.set(character.parameter("speed"), 1.5f);
    walker.update(1.0);
    walker.update(2.0);
    EXPECT_EQ(walker.state(), "walk");
    EXPECT_TRUE(test::near(walker.root_motion().position, {0.0f, 0.0f, 3.0f}, 1e-2f));
}

TEST(Fixtures, TheVersion1PackPlays) {
    expect_the_stick_figure(load_pack(fixture("version_1.sinew")));
}

TEST(Fixtures, TheVersion1CharacterFilePlaysAndBakes) {
    expect_the_stick_figure(load_character(fixture("version_1.sinew.json")));
    const test::TempFolder folder;
    bake_pack(std::array{fixture("version_1.sinew.json")}, folder / "stick.sinew");
    expect_the_stick_figure(load_pack(folder / "stick.sinew"));
    EXPECT_THAT(folder.read("stick.sinew"), testing::Not(HasSubstr("fixtures")));
}

TEST(Fixtures, TheVersion2PackWarpsMatchesAndLeans) {
    for (const Character& character :
         {load_pack(fixture("version_2.sinew")), load_character(fixture("version_2.sinew.json"))}) {
        EXPECT_EQ(character.description().graph.layers.at(1).space, BlendSpace::model);
        EXPECT_EQ(character.description().post.lean.value().amount, 0.5f);
        Instance walker(character);
        const auto metres_in_a_second = [&](float speed) {
            walker.set(character.parameter("speed"), speed);
            for (int frame = 0; frame < 20; ++frame) walker.update(0.1);
            return 10.0f * walker.root_motion().position.z;
        };
        // The walk goes 1.5 m in its second. Warped, its steps are longer as well as quicker.
        EXPECT_NEAR(metres_in_a_second(2.0f), 2.0f, 1e-3f);
        EXPECT_GT(inspect_gait(walker).period, 1.1f * 1.5f / 2.0f);
        walker.set(character.parameter("matched"), 1.0f);
        EXPECT_NEAR(metres_in_a_second(1.5f), 1.5f, 0.02f);
        EXPECT_EQ(walker.state(), "matched");
    }
}

TEST(Pack, TheDefaultCharacterPlaysAsItDidAndCanBeBuiltOn) {
    const test::TempFolder folder;
    const Project source = open_project({});
    bake_project(source, folder / "hero.sinew", 1e-4f);
    const Project packed = open_project(std::array{folder / "hero.sinew"});
    EXPECT_TRUE(packed.resolved.graph == source.resolved.graph);
    EXPECT_EQ(packed.resolved.roles, source.resolved.roles);
    EXPECT_EQ(packed.character.description().gait_speeds().run, source.character.description().gait_speeds().run);
    EXPECT_LT(test::play_difference(source.character, packed.character), 0.02f);

    CharacterFile edited = packed.resolved;
    edited.set_role("idle", "aim");
    EXPECT_EQ(rebuild(packed, with_changes(packed.authored, packed.resolved, edited))
                  .resolved.graph.layers[0]
                  .root.children[0]
                  .children[0]
                  .clip(),
              "aim");
    edited.edit_clip("walk").loop = false;
    EXPECT_THAT(test::error_of([&] { return rebuild(packed, edited); }), HasSubstr("bake again"));
}

TEST(Pack, NamesTheFeaturesThatItNeeds) {
    Description description = load_pack(fixture("version_1.sinew")).description();
    description.clips.clear();
    description.graph = {};
    description.post = {};
    const auto encoded = [&description] {
        const Bytes bytes = encode_pack(description, {});
        return std::string(bytes.begin(), bytes.end());
    };
    EXPECT_EQ(encoded()[offsetof(PackHeader, version)], 1);

    description.model = std::make_shared<Model>(
        Model{.meshes = {{.vertices = {{}}, .dual_quaternion_shares = {1.0f}}}, .materials = {{}}, .skin = {{}}});
    std::string bytes = encoded();
    EXPECT_EQ(bytes[offsetof(PackHeader, version)], 2);
    EXPECT_EQ(load_bytes(bytes).model().meshes[0].dual_quaternion_shares.size(), 1U);

    bytes.replace(bytes.find("dual_quaternion_skins"), 4, "trio");
    const std::uint32_t sum = checksum(as_span(bytes).subspan(sizeof(PackHeader)));
    std::memcpy(&bytes[offsetof(PackHeader, contents_checksum)], &sum, sizeof sum);
    EXPECT_EQ(
        refusal(bytes),
        R"(hero.sinew: the pack was made by a newer Sinew: it needs the feature "trio_quaternion_skins", which this one lacks)");
}

TEST(Pack, StreamsThroughACallbackAndGivesFailuresAsValues) {
    const std::string bytes = fixture_bytes();
    bool is_readable = true;
    const PackSource archive{"archive", bytes.size(), [&](std::uint64_t offset, std::span<std::byte> part) {
                                 std::memcpy(part.data(), bytes.data() + offset, part.size());
                                 return is_readable;
                             }};
    Result<ClipStream> opened = ClipStream::try_open(archive, 1 << 20);
    if (!opened.value) FAIL() << opened.error;
    ClipStream& stream = *opened.value;
    const std::span<const std::string> clips = stream.character().clip_names();
    stream.hold(clips[0]);
    EXPECT_EQ(stream.try_service(), std::nullopt);
    EXPECT_TRUE(stream.is_loaded(clips[0]));

    is_readable = false;
    stream.hold(clips[1]);
    EXPECT_EQ(stream.try_service(), "archive: the pack could not be read");
    EXPECT_EQ(try_load_pack(archive).error, "archive: the pack could not be read");
    EXPECT_THAT(try_load_pack("absent.sinew").error, HasSubstr("absent.sinew: "));
    EXPECT_FALSE(ClipStream::try_open("absent.sinew", 0));
    EXPECT_THAT(try_open_project(std::array{std::filesystem::path("absent.fbx")}).error,
                HasSubstr("absent.fbx: no such file"));
    EXPECT_THAT(try_bake_pack(std::array{fixture("version_1.sinew.json")}, "hero.txt").error,
                HasSubstr("must end in .sinew"));
}

TEST(Pack, TheChecksumIsCrc32) {
    EXPECT_EQ(checksum(as_span("123456789")), 0xCBF43926u);
    EXPECT_EQ(checksum(as_span("The quick brown fox jumps over the lazy dog")), 0x414FA339u);
}

TEST(Pack, AnyChangedOrMissingByteIsRefusedByName) {
    const std::string good = fixture_bytes();
    for (std::size_t at = 0; at < good.size(); at += at < sizeof(PackHeader) ? 1 : 13) {
        std::string changed = good;
        changed[at] ^= 0x10;
        ASSERT_THAT(refusal(changed), testing::StartsWith("hero.sinew: ")) << at;
        ASSERT_THAT(refusal(good.substr(0, at)), testing::StartsWith("hero.sinew: ")) << at;
    }
    std::string newer = good;
    newer[offsetof(PackHeader, version)] = 3;
    EXPECT_THAT(refusal(newer), HasSubstr("version 3, from a newer Sinew"));
    EXPECT_THAT(refusal(good + "x"), HasSubstr("after its last clip"));
    EXPECT_THAT(refusal("version https://git-lfs.example/spec"), HasSubstr("Git LFS"));
    EXPECT_THAT(test::error_of([] { return load_pack("absent.sinew"); }), HasSubstr("absent.sinew: No such file"));
}

TEST(Pack, AFieldFromALaterReleaseIsSkipped) {
    expect_the_stick_figure(load_bytes(with_contents([](std::string& contents) {
        ++contents[0];
        contents += std::string("\5\0\0\0cloth\3\0\0\0abc", 16);
    })));
}

TEST(Pack, AnIndexOutOfRangeIsRefusedEvenWithARightChecksum) {
    using Damage = void (*)(Description&, Model&);
    const std::vector<std::pair<Damage, const char*>> cases{
        {[](Description& description, Model&) { description.skeleton.parents[1] = 1; }, "before its parent"},
        {[](Description& description, Model&) { description = {}; }, "no joints"},
        {[](Description& description, Model&) { description.skeleton.rest.pop_back(); }, "differ in length"},
        {[](Description& description, Model&) { description.body.legs[0].knee = 99; }, "body map"},
        {[](Description& description, Model&) { description.body.legs[0].contact_channel = 99; }, "contact channel"},
        {[](Description& description, Model&) { description.clips[0].foot_downs = {0.5f}; }, "foot-downs"},
        {[](Description& description, Model&) { description.clips[0].duration = std::nanf(""); },
         "not a finite number"},
        {[](Description& description, Model&) { description.clips[0].locators.emplace_back(); }, "lacks keys"},
        {[](Description& description, Model&) { description.graph.layers[1].mask = "tip"; }, "unknown mask"},
        {[](Description&, Model& model) { model.meshes[0].indices[0] = 27; }, "triangle's vertex"},
        {[](Description&, Model& model) { model.meshes[0].vertices[0].slots[3] = 99; }, "skin slot"},
        {[](Description&, Model& model) { model.meshes[0].morphs[0].offsets[0].vertex = 27; }, "morph target"},
        {[](Description&, Model& model) { model.meshes[0].material = -1; }, "material"},
        {[](Description&, Model& model) { model.skin[0].joint = -1; }, "slot's joint"},
        {[](Description&, Model& model) { model.textures[0].width = 64; }, "pixels"},
    };
    const Character good = load_pack(fixture("version_1.sinew"));
    for (const auto& [damage, cause] : cases) {
        Description description = good.description();
        const auto model = std::make_shared<Model>(*description.model);
        description.model = model;
        damage(description, *model);
        const Bytes bytes = encode_pack(description, std::vector<Bytes>(description.clips.size()));
        EXPECT_THAT(refusal({bytes.begin(), bytes.end()}), HasSubstr(cause));
    }
}

TEST(Pack, ContentsWithAnyByteChangedAreRefusedOrPlay) {
    int played = 0;
    for (std::size_t at = 0, size = header_of(fixture_bytes()).contents_size; at < size; at += 7) {
        try {
            const Character character =
                load_bytes(with_contents([at](std::string& contents) { contents[at] ^= 0x41; }));
            Kicker(character).step(0.5);
            ++played;
        } catch (const Error& error) {
            // A changed feature name reads as one that this version lacks.
            ASSERT_THAT(error.what(), testing::AnyOf(HasSubstr("is damaged"), HasSubstr("newer Sinew"))) << at;
        }
    }
    EXPECT_GT(played, 0);
}

TEST(ClipStream, AFrameGoesOnWithoutAClipAndShowsItOnceItIsLoaded) {
    ClipStream stream(fixture("version_1.sinew"), 1 << 20);
    EXPECT_EQ(stream.loaded_bytes(), 0);
    Kicker kicker(stream.character());
    kicker.kick();
    kicker.step(1.0);
    EXPECT_EQ(kicker.instance.events().size(), 1);
    EXPECT_TRUE(test::near(kicker.right_foot(), {-0.1f, 0.1f, 0.0f}, 1e-3f));

    stream.end_frame();
    stream.service();
    kicker.step(0.0);
    EXPECT_TRUE(test::near(kicker.right_foot(), {-0.1f, 1.0f, 0.9f}, 1e-3f));
    EXPECT_FALSE(stream.is_loaded("walk"));
    EXPECT_THAT(test::error_of([&] { stream.hold("wlak"); }), HasSubstr("did you mean \"walk\""));
}

TEST(ClipStream, DropsWhatIsNeitherHeldNorPlayingAndFreesItOnlyAfterTheFrame) {
    ClipStream stream(fixture("version_1.sinew"), 0);
    Kicker kicker(stream.character());
    kicker.step(0.1);
    stream.service();
    const std::size_t standing = stream.loaded_bytes();
    stream.hold("walk");
    stream.service();
    const std::size_t both = stream.loaded_bytes();
    EXPECT_GT(both, standing);

    const auto play_frames = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            kicker.step(0.1);
            stream.end_frame();
            stream.service();
        }
    };
    play_frames(5);
    EXPECT_TRUE(stream.is_loaded("walk"));
    stream.release("walk");
    play_frames(2);
    stream.service();
    EXPECT_FALSE(stream.is_loaded("walk"));
    EXPECT_EQ(stream.loaded_bytes(), both);
    play_frames(1);
    EXPECT_EQ(stream.loaded_bytes(), standing);
    EXPECT_TRUE(stream.is_loaded("stand"));
}

TEST(ClipStream, DropsTheLongestUnusedFirst) {
    const auto use_in_turn = [](ClipStream& stream) {
        for (const char* clip : {"walk", "stand", "kick"}) {
            stream.hold(clip);
            stream.service();
            stream.release(clip);
            stream.end_frame();
            stream.end_frame();
        }
    };
    ClipStream roomy(fixture("version_1.sinew"), 1 << 20);
    use_in_turn(roomy);
    ClipStream tight(fixture("version_1.sinew"), roomy.loaded_bytes() - 1);
    use_in_turn(tight);
    EXPECT_TRUE(roomy.is_loaded("walk"));
    EXPECT_FALSE(tight.is_loaded("walk"));
    EXPECT_TRUE(tight.is_loaded("stand"));
}

TEST(ClipStream, ReportsADamagedClipOnceAndLoadsTheRest) {
    const test::TempFolder folder;
    std::string bytes = fixture_bytes();
    bytes[sizeof(PackHeader) + header_of(bytes).contents_size] ^= 1;
    ClipStream stream(folder.write("hero.sinew", bytes), 1 << 20);
    stream.hold("stand");
    stream.hold("walk");
    EXPECT_THAT(test::error_of([&] { stream.service(); }), HasSubstr("hero.sinew: the clip \"stand\" is damaged"));
    stream.service();
    EXPECT_TRUE(stream.is_loaded("walk"));
}

TEST(ClipStream, AnotherThreadLoadsAndFreesClipsWhileFramesPlayThem) {
    ClipStream stream(fixture("version_1.sinew"), 0);
    std::atomic<int> services = 0;
    const std::jthread loader([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); ++services) {
            stream.service();
            std::this_thread::yield();
        }
    });
    int shown = 0;
    Kicker kicker(stream.character());
    kicker.kick();
    for (int frame = 0; frame < 3000 || (shown == 0 && services < 1'000'000); ++frame) {
        // Resting for a few frames lets the clip be dropped, and sometimes freed.
        if (frame % 7 < 2) {
            kicker.step(1.0);
            const bool kicks = test::near(kicker.right_foot(), {-0.1f, 1.0f, 0.9f}, 1e-3f);
            ASSERT_TRUE(kicks || test::near(kicker.right_foot(), {-0.1f, 0.1f, 0.0f}, 1e-3f));
            shown += kicks;
        }
        stream.end_frame();
        if (frame < 200 || shown == 0) std::this_thread::yield();
    }
    EXPECT_GT(shown, 0);
}

}  // namespace
}  // namespace sinew
