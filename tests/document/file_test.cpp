#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/spec_traits.h"
#include "project/file/syntax.h"
#include "sinew/files.h"
#include "tests/support/error_of.h"
#include "tests/support/source_tree.h"
#include "tests/support/temp_folder.h"
#include "tests/support/utf16.h"

namespace sinew {
namespace {

using testing::HasSubstr;

CharacterFile parse(std::string_view text) {
    return parse_character_file(text, "hero.sinew.json");
}

std::string refusal(std::string_view text) {
    return test::error_of([text] { return parse(text); });
}

TEST(CharacterFile, ReadsEachShortForm) {
    const CharacterFile document = parse(R"({
        "version": 1.0, "sources": "hero.fbx", "roles": {"walk": "Walking", "run": null},
        "clips": [{"name": "a", "additive": true}, {"name": "b", "additive": "idle"}],
        "graph": {
            "parameters": [{"name": "grounded", "type": "flag", "default": true}],
            "masks": [{"name": "top", "parts": ["spine"]}],
            "layers": [{"weight": 0.5, "root": {"type": "blend1d", "x": "speed",
                "children": ["walk", {"clip": "run", "at": 4}]}}, {"root": {"type": "machine",
                "transitions": [{"when": "speed>=0.25"}, {"when": ["jump", "! grounded", "lean != -1"]}]}}]}})");

    EXPECT_EQ(document.sources.at(0).path, "hero.fbx");
    EXPECT_EQ(document.roles, (std::vector<RoleSpec>{{"walk", "Walking"}, {"run", ""}}));
    EXPECT_EQ(document.clips.at(0).additive, AdditiveSpec{});
    EXPECT_EQ(document.clips.at(1).additive, AdditiveSpec{"idle"});
    EXPECT_EQ(document.graph.parameters.at(0).initial, 1.0f);
    EXPECT_EQ(document.graph.masks.at(0).parts.at(0), MaskPartSpec{"spine"});
    const LayerSpec& layer = document.graph.layers.at(0);
    EXPECT_EQ(layer.weight, InputSpec{.value = 0.5f});
    EXPECT_EQ(layer.root.as<BlendNodeSpec>()->x, InputSpec{"speed"});
    EXPECT_EQ(
        layer.root.children,
        (std::vector<NodeSpec>{clip_node("walk"), {.settings = ClipNodeSpec{.clip = "run"}, .at = {4.0f, 0.0f}}}));
    using Conditions = std::vector<ConditionSpec>;
    const NodeSpec& machine = document.graph.layers.at(1).root;
    EXPECT_EQ(machine.transitions().at(0).when, (Conditions{{"speed", Comparison::at_least, 0.25f}}));
    EXPECT_EQ(machine.transitions().at(1).when,
              (Conditions{{"jump"}, {"grounded", Comparison::off}, {"lean", Comparison::not_equal, -1.0f}}));
    EXPECT_EQ(layer.root.children[1].origin.line, 8);
}

TEST(CharacterFile, WritesShortFormsAndLeavesDefaultsOut) {
    CharacterFile document{.sources = {{"hero.fbx"}}};
    document.graph.layers = {
        {.root = {.settings = BlendNodeSpec{.x = {"speed"}},
                  .children = {clip_node("walk"), {.settings = ClipNodeSpec{.clip = "run"}, .at = {0.1f, 0.0f}}}}}};
    EXPECT_EQ(format_character_file(document), R"({
  "version": 1,
  "sources": ["hero.fbx"],
  "graph": {
    "layers": [{"root": {"type": "blend1d", "x": "speed", "children": ["walk", {"clip": "run", "at": 0.1}]}}]
  }
})" + std::string("\n"));
}

TEST(CharacterFile, AcceptsWhatEditorsAndPeopleWrite) {
    const CharacterFile document = parse(
        "\xEF\xBB\xBF// A hero.\r\n{\r\n /* several\r\n lines */ \"sources\": [\r\n"
        R"("clips\\walk.fbx", "clips\run.fbx", "my\users\idle.fbx", "a//b/*c.fbx", "英雄.glb",)"
        "\r\n],\r\n}\r\n");
    EXPECT_EQ(document.sources,
              (std::vector<SourceSpec>{
                  {"clips/walk.fbx"}, {"clips/run.fbx"}, {"my/users/idle.fbx"}, {"a//b/*c.fbx"}, {"英雄.glb"}}));
    EXPECT_EQ(document.sources[0].origin.line, 5);
}

TEST(CharacterFile, NamesTheLineTheCauseAndTheNearestName) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"", ":1: it is empty"},
        {"\xFF\xFE\x01\xDC{ ", ":1: not valid JSON"},
        {"{'sources': []}", ":1: not valid JSON: a word must be in double quotes"},
        {R"({"sources": "a\u0000"})", ":1: a string may not hold a zero"},
        {"[]", ":1: it must be an object"},
        {"{\n\"version\": 2,\n\"sources\": 7}", ":2: it is version 2, from a newer Sinew"},
        {"{\"version\": 0}", ":1: \"version\" must be 1 or more"},
        {"{\"version\": 1\n\n\"sources\": []}", ":3: not valid JSON"},
        {"{\"sources\": [\n\"a.fbx\"", ":2: not valid JSON: unexpected end of input"},
        {"{\n\"sources\": [\"a.fbx]\n}", ":2: a string is not closed"},
        {"{\n/* and so", ":2: this comment is never closed"},
        {"{\"post\": {},\n\"post\": {}}", ":2: \"post\" was already given on line 1"},
        {"{\"post\": {\"lock_feet\":\n1\n}}", ":2: \"lock_feet\" must be true or false, not 1"},
        {R"({"clips": [{"range": [1]}]})", "\"range\" must be a list of 2 numbers, not a list of 1"},
        {R"({"clips": [{"speed": 1e60}]})", "\"speed\" must be a number of ordinary size"},
        {R"({"graph": {"layers": [{"root": {"loops": 1.5}}]}})", "\"loops\" must be a whole number, not 1.5"},
        {R"({"graph": {"layers": [{"root": {"type": "machin"}}]}})", R"(type "machin"; did you mean "machine"?)"},
        {R"({"graph": {"layers": [{"root": {"children": []}}]}})", R"(needs a "type")"},
        {R"({"graph": {"layers": [{"weight": {"smothing": 1}}]}})", R"(did you mean "smoothing"?)"},
        {R"({"graph": {"layers": [{"root": {"type": "machine", "transitions": [{"when": "a => 1"}]}}]}})",
         "is not a condition"},
    };
    for (const auto& [text, cause] : cases) {
        EXPECT_THAT(refusal(text), testing::AllOf(testing::StartsWith("hero.sinew.json:"), HasSubstr(cause)));
    }
}

TEST(CharacterFile, RefusesAZeroByteEvenInAComment) {
    EXPECT_THAT(refusal(std::string_view("{\n// a\0\n}", 9)), HasSubstr(":2: it holds a zero byte"));
}

TEST(CharacterFile, KeepsAFieldNamedLikeACommentBesideARealOne) {
    EXPECT_EQ(format_character_file(parse("// Real.\n{\n\"//\": \"/ by convention\\n\"}")),
              "// Real.\n{\n  \"version\": 1,\n  \"//\": \"/ by convention\\n\"\n}\n");
}

TEST(CharacterFile, MayBeUtf16AsPowerShellWritesIt) {
    EXPECT_EQ(parse(test::utf16_file(uR"({"sources": "角色.fbx"})")).sources.at(0).path, "角色.fbx");
}

TEST(CharacterFile, RefusesWhatIsPastALimit) {
    EXPECT_EQ(parse("{\"$a\":" + std::string(127, '[') + std::string(127, ']') + "}"), CharacterFile());
    EXPECT_THAT(refusal("{\"$a\":" + std::string(100'000, '[')), HasSubstr("limit of 128 deep"));

    std::string many = R"({"graph": {"layers": [{"root": {"type": "average", "children": [)";
    for (int child = 0; child < 4096; ++child) many += "\"a\",";
    EXPECT_THAT(refusal(many + "]}}]}}"), HasSubstr("limit of 4096 nodes"));

    const test::TempFolder folder;
    std::filesystem::resize_file(folder.write("big.sinew.json", "{}"), (16 << 20) + 1);
    EXPECT_THAT(test::error_of([&] { return read_character_file(folder / "big.sinew.json"); }), HasSubstr("16 MiB"));
}

TEST(CharacterFile, WarnsOfUnknownFieldsAndKeepsThemWithTheComments) {
    const std::string text = R"(// The hero.
{
  "$schema": "character.schema.json",
  "version": 1,
  "roles": {
    // The old one limps.
    "walk": "walk_2"
  },
  "clips": [
    {
      "name": "walk_2",
      /* Measured on set. */
      "speed": 1.25,
      "evnets": [{"big": 12345678901234567890}]
    }
  ],
  "post": {"studio": {"tag": "é"}}
}
)";
    std::vector<Problem> problems;
    const CharacterFile document = parse_character_file(text, "hero.sinew.json", &problems);
    ASSERT_EQ(problems.size(), 2);
    EXPECT_EQ(to_string(problems[0]), R"(warning: hero.sinew.json:14: unknown field "evnets"; did you mean "events"?)");
    EXPECT_EQ(format_character_file(document), text);
}

/// Gives every field of every spec a random value.
struct Scrambler {
    std::mt19937 random;
    int depth = 0;

    std::size_t below(std::size_t count) { return random() % count; }

    template <class T>
    void fill(T& value) {
        if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, int>) {
            value = static_cast<T>(below(2));
        } else if constexpr (std::is_floating_point_v<T>) {
            value = std::array<T, 5>{0, 1, T(1) / 3, T(-2.5e-9), T(7e20)}[below(5)];
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = std::array{"", "walk", "a > b", "!x", " q\"\\\n\t", "// 脚"}[below(6)];
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(below(enum_names(T{}).size()));
        } else if constexpr (is_glm_vector<T>) {
            for (int axis = 0; axis < T::length(); ++axis) fill(value[axis]);
        } else if constexpr (is_optional<T>) {
            fill(value.emplace());
        } else if constexpr (std::is_same_v<T, std::vector<SourceSpec>> || std::is_same_v<T, std::vector<RoleSpec>>) {
            value = {{"walk"}};
        } else if constexpr (std::is_same_v<T, SourceSpec>) {
            value = {"walk"};
        } else if constexpr (is_list<T>) {
            value.resize(++depth > 4 ? 0 : below(3));
            for (auto& item : value) fill(item);
            --depth;
        } else {
            T::fields([&](const char*, auto member, const char*) {
                if (below(4) > 0) fill(value.*member);
            });
        }
    }
};

TEST(CharacterFile, AnyDocumentReadsBackEqual) {
    Scrambler scrambler{std::mt19937(1)};
    for (int round = 0; round < 300; ++round) {
        CharacterFile document;
        scrambler.fill(document);
        document.version = character_file_version;
        const std::string text = format_character_file(document);
        ASSERT_TRUE(parse(text) == document) << text;
    }
}

TEST(CharacterFile, ThePublishedSchemaIsCurrent) {
    EXPECT_TRUE(read_file(test::source_tree() / "docs/character.schema.json", 1 << 20) == character_file_schema())
        << "Run: sinew schema > docs/character.schema.json";
}

}  // namespace
}  // namespace sinew
