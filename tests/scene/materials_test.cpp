#include <stb_image_write.h>
#include <webp/encode.h>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "export/export_glb.h"
#include "renderer/environment.h"
#include "sinew/pack.h"
#include "sinew/project.h"
#include "sinew/skinning.h"
#include "tests/renderer/models.h"
#include "tests/support/error_of.h"
#include "tests/support/temp_folder.h"

// From a glTF file to pixels: as loaded, from an export, and from a pack.
namespace sinew::test {
namespace {

using testing::HasSubstr;
using Colour = std::array<std::uint8_t, 4>;

constexpr Colour pure_red{255, 0, 0, 255};
constexpr Colour pure_green{0, 255, 0, 255};
constexpr Colour pure_blue{0, 0, 255, 255};
constexpr Colour pure_yellow{255, 255, 0, 255};
constexpr int view_side = 64;

/// Four blocks, in reading order.
Image blocks(const std::array<Colour, 4>& colours, int block = 16) {
    Image image(2 * block, 2 * block);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) std::ranges::copy(colours[x / block + 2 * (y / block)], image.at(x, y));
    }
    return image;
}

/// The middles of a four by four grid, row by row: R, G, B, Y, a dot for nothing, and ? for any other colour.
std::string grid_of(const Image& image) {
    std::string letters;
    for (int cell = 0; cell < 16; ++cell) {
        const std::uint8_t* pixel =
            image.at((2 * (cell % 4) + 1) * view_side / 8, (2 * (cell / 4) + 1) * view_side / 8);
        const int bits = (pixel[0] > 128) + 2 * (pixel[1] > 128) + 4 * (pixel[2] > 128);
        letters += pixel[3] == 0 ? '.' : "?RGYB???"[bits];
        if (cell % 4 == 3 && cell < 15) letters += ' ';
    }
    return letters;
}

constexpr const char* upright = "RRGG RRGG BBYY BBYY";

/// A square from -1 to 1 that faces +Z, with the four blocks on it.
class Materials : public testing::Test {
protected:
    Materials() {
        json_ = nlohmann::json::parse(R"({"asset": {"version": "2.0", "copyright": "Made for a test"},
            "nodes": [{"name": "square", "mesh": 0}], "images": [{"uri": "blocks.png"}, {"uri": "other.png"}],
            "samplers": [{}], "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
            "meshes": [{"primitives": [{"mode": 5, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}}}]})");
        attribute("POSITION", "VEC3", std::vector<float>{-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0});
        set_uvs("TEXCOORD_0", 0, 1);
        folder_.write("blocks.png", encode_png(blocks({pure_red, pure_green, pure_blue, pure_yellow})));
    }

    template <class Number>
    void attribute(const char* name, const char* type, const std::vector<Number>& numbers) {
        constexpr bool is_float = std::is_same_v<Number, float>;
        json_["meshes"][0]["primitives"][0]["attributes"][name] = json_["accessors"].size();
        json_["accessors"].push_back({{"bufferView", json_["bufferViews"].size()},
                                      {"count", 4},
                                      {"type", type},
                                      {"componentType", is_float ? 5126 : 5123},
                                      {"normalized", !is_float}});
        json_["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", numbers.size() * sizeof(Number)}});
        buffer_.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
    }

    void set_uvs(const char* name, float low, float high) {
        attribute(name, "VEC2", std::vector{low, low, low, high, high, low, high, high});
    }

    void set(const char* place, const char* value) {
        json_[nlohmann::json::json_pointer(place)] = nlohmann::json::parse(value);
    }
    void change_material(const char* patch) { json_["materials"][0].merge_patch(nlohmann::json::parse(patch)); }

    /// Checks that an export and a pack look the same as the file does.
    Image look(float from_z = 10.0f) {
        json_["buffers"] = {{{"uri", "square.bin"}, {"byteLength", buffer_.size()}}};
        folder_.write("square.bin", buffer_);
        const std::array file{folder_.write("square.gltf", json_.dump())};
        const Project project = open_project(file);
        EXPECT_EQ(std::ranges::count(project.problems, Severity::warning, &Problem::severity), 0);
        Image image = draw(project.character, from_z);
        bake_pack(file, folder_ / "square.sinew");
        for (const Character& copy :
             {load_pack(folder_ / "square.sinew"), load_character(folder_.write("export.glb", to_glb(project)))}) {
            EXPECT_EQ(copy.model().copyright, "Made for a test");
            EXPECT_TRUE(std::ranges::equal(draw(copy, from_z).pixels, image.pixels,
                                           [](int a, int b) { return std::abs(a - b) <= 2; }));
        }
        return image;
    }

    [[nodiscard]] Image draw(const Character& character, float from_z) const {
        const Description& description = character.description();
        Figure figure{.model = description.model,
                      .palette = std::vector<Affine>(description.model->skin.size()),
                      .world_from_model = placed_,
                      .surface = view_};
        fill_palette(*figure.model, to_model_space(description.skeleton, description.skeleton.rest), figure.palette);
        const DrawList list{.camera = {.eye = {0, 0, from_z}, .target = {0, 0, 0}, .flat_height = 2.0f},
                            .backdrop = false,
                            .shadows = false,
                            .environment = environment_,
                            .figures = {figure}};
        return renderer().render(list, view_side, view_side, {.samples = 1});
    }

    static glm::ivec4 top_left(const Image& image) {
        const std::uint8_t* pixel = image.at(view_side / 4, view_side / 4);
        return {pixel[0], pixel[1], pixel[2], pixel[3]};
    }

    void write_other(const Colour& colour) {
        folder_.write("other.png", encode_png(blocks({colour, colour, colour, colour})));
    }

    TempFolder folder_;
    nlohmann::json json_;
    std::string buffer_;
    SurfaceView view_ = SurfaceView::material;
    Affine placed_;
    std::shared_ptr<const Environment> environment_;
};

TEST_F(Materials, PutsThePicturesTopLeftAtTheOriginOfFloatAndShortUvs) {
    EXPECT_EQ(grid_of(look()), upright);
    attribute("TEXCOORD_0", "VEC2", std::vector<std::uint16_t>{0, 0, 0, 65535, 65535, 0, 65535, 65535});
    EXPECT_EQ(grid_of(look()), upright);
}

TEST_F(Materials, FollowsATransformsSetOffsetAndRotation) {
    set_uvs("TEXCOORD_0", 0, 0);
    set_uvs("TEXCOORD_1", 0, 1);
    set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform", R"({"texCoord": 1})");
    EXPECT_EQ(grid_of(look()), upright);
    // A quarter turn takes (u, v) to (v, 1 - u).
    set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
        R"({"texCoord": 1, "rotation": 1.5707963, "offset": [0, 1]})");
    EXPECT_EQ(grid_of(look()), "BBRR BBRR YYGG YYGG");
}

TEST_F(Materials, PlacesEachMapByItsOwnSetAndTransform) {
    change_material(R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}, "pbrMetallicRoughness": {
        "baseColorFactor": [0, 0, 0, 1],
        "baseColorTexture": {"extensions": {"KHR_texture_transform": {"scale": [2, 4], "offset": [0.3, 0.1]}}}}})");
    EXPECT_EQ(grid_of(look()), upright);
    set_uvs("TEXCOORD_1", 1, 0);
    change_material(R"({"emissiveTexture": {"texCoord": 1}})");
    EXPECT_EQ(grid_of(look()), "YYBB YYBB GGRR GGRR");
}

TEST_F(Materials, ReadsWebp) {
    const Image picture = blocks({pure_red, pure_green, pure_blue, pure_yellow});
    std::uint8_t* bytes = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(picture.pixels.data(), 32, 32, 4 * 32, &bytes);
    folder_.write("blocks.webp", {reinterpret_cast<const char*>(bytes), size});
    WebPFree(bytes);
    set("/images/0/uri", R"("blocks.webp")");
    set("/textures/0", R"({"extensions": {"EXT_texture_webp": {"source": 0}}})");
    EXPECT_EQ(grid_of(look()), upright);
}

TEST_F(Materials, ReadsPcx) {
    std::string pcx(128, '\0');
    pcx[0] = 10;
    pcx[3] = 8;
    pcx[8] = pcx[10] = 31;
    pcx[65] = 1;
    pcx[66] = 32;
    for (int row = 0; row < 32; ++row)
        pcx += {'\xD0', static_cast<char>(row / 16 * 2), '\xD0', static_cast<char>(row / 16 * 2 + 1)};
    pcx += '\x0C';
    for (const Colour& colour : {pure_red, pure_green, pure_blue, pure_yellow})
        pcx.append(colour.begin(), colour.end() - 1);
    folder_.write("blocks.pcx", pcx + std::string(768 - 12, '\0'));
    set("/images/0/uri", R"("blocks.pcx")");
    EXPECT_EQ(grid_of(look()), upright);
}

TEST_F(Materials, RepeatsClampsAndMirrors) {
    set_uvs("TEXCOORD_0", 0, 2);
    EXPECT_EQ(grid_of(look()), "RGRG BYBY RGRG BYBY");
    set("/samplers/0", R"({"wrapS": 33071, "wrapT": 33071})");
    EXPECT_EQ(grid_of(look()), "RGGG BYYY BYYY BYYY");
    set("/samplers/0", R"({"wrapS": 33648})");
    EXPECT_EQ(grid_of(look()), "RGGR BYYB RGGR BYYB");
}

TEST_F(Materials, KeepsBlocksSharpWhenAskedTo) {
    folder_.write("blocks.png", encode_png(blocks({pure_red, pure_green, pure_blue, pure_yellow}, 1)));
    change_material(R"({"extensions": {"KHR_materials_unlit": {}}})");
    EXPECT_GT(look().at(30, 16)[1], 100);
    set("/samplers/0", R"({"magFilter": 9728})");
    EXPECT_EQ(look().at(30, 16)[1], 0);
}

TEST_F(Materials, CutsByVertexAlphaOnlyIfItIsAMask) {
    attribute("COLOR_0", "VEC4", std::vector<float>{1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0});
    EXPECT_EQ(grid_of(look()), upright);
    change_material(R"({"alphaMode": "MASK"})");
    EXPECT_EQ(grid_of(look()), "RRGG RRGG .... ....");
}

TEST_F(Materials, BlendsTheNearerOverTheFartherFromEitherSide) {
    change_material(R"({"alphaMode": "BLEND", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}},
                        "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4]}})");
    EXPECT_EQ(top_left(look()), glm::ivec4(255, 0, 0, 102));

    // Turned round, the square behind has its green where this one has red.
    set("/nodes/1", R"({"mesh": 0, "translation": [0, 0, -0.5], "rotation": [0, 1, 0, 0]})");
    for (const float side : {10.0f, -10.0f}) {
        const glm::ivec4 pixel = top_left(look(side));
        EXPECT_NEAR(pixel.a, 0.64 * 255, 2);
        EXPECT_NEAR(pixel.r, 0.4 / 0.64 * 255, 3);
        EXPECT_NEAR(pixel.g, 0.24 / 0.64 * 255, 3);
    }
}

TEST_F(Materials, ShowsABackOnlyIfItIsDoubleSidedAndLeavesUnlitColoursAlone) {
    EXPECT_EQ(grid_of(look(-10.0f)), ".... .... .... ....");
    change_material(R"({"doubleSided": true, "extensions": {"KHR_materials_unlit": {}}})");
    EXPECT_EQ(top_left(look()), glm::ivec4(255, 0, 0, 255));
    EXPECT_EQ(top_left(look(-10.0f)), glm::ivec4(0, 255, 0, 255));
}

TEST_F(Materials, TurnsNormalsByTheMapWithTheSkinAndOnMirroredUvs) {
    write_other({204, 128, 230, 255});  // 0.6 to the picture's right, and 0.8 out of it.
    change_material(R"({"normalTexture": {"index": 1}})");
    view_ = SurfaceView::normals;
    const auto normal = [this] { return glm::vec3(top_left(look())) / 127.5f - 1.0f; };
    EXPECT_LT(glm::distance(normal(), glm::vec3(0.6f, 0.0f, 0.8f)), 0.02f);
    placed_ = to_affine(Transform{.rotation = glm::angleAxis(0.5f * pi, forward_axis)});
    EXPECT_LT(glm::distance(normal(), glm::vec3(0.0f, 0.6f, 0.8f)), 0.02f);

    placed_ = {};
    write_other({204, 204, 195, 255});  // To the right, and up.
    attribute("TEXCOORD_0", "VEC2", std::vector<float>{1, 0, 1, 1, 0, 0, 0, 1});
    EXPECT_LT(glm::distance(normal(), glm::vec3(-0.6f, 0.6f, 0.53f)), 0.02f);
}

TEST_F(Materials, TakesOcclusionRoughnessAndMetalnessFromTheirChannels) {
    write_other({60, 120, 240, 255});
    change_material(R"({"occlusionTexture": {"index": 1},
                        "pbrMetallicRoughness": {"metallicFactor": 0.5, "metallicRoughnessTexture": {"index": 1}}})");
    for (const auto& [view, value] :
         {std::pair(SurfaceView::occlusion, 60), {SurfaceView::roughness, 120}, {SurfaceView::metalness, 120}}) {
        view_ = view;
        EXPECT_NEAR(top_left(look()).r, value, 1);
    }
}

TEST_F(Materials, ToonHasALitColourAndAShadeColour) {
    change_material(
        R"({"extensions": {"KHR_materials_unlit": {}, "VRMC_materials_mtoon": {"shadeColorFactor": [0, 0, 1]}}})");
    EXPECT_EQ(grid_of(look()), upright);
    set("/materials/0/extensions/VRMC_materials_mtoon/shadingShiftFactor", "-1");
    EXPECT_EQ(grid_of(look()), "BBBB BBBB BBBB BBBB");
}

TEST_F(Materials, MetalMirrorsAPanorama) {
    std::vector<glm::vec3> sky(std::size_t{32} * 16, glm::vec3(0, 1, 0));
    std::fill(sky.begin(), sky.begin() + std::ssize(sky) / 2, glm::vec3(1, 0, 0));
    stbi_write_hdr((folder_ / "sky.hdr").c_str(), 32, 16, 3, &sky[0].x);
    environment_ = load_environment(folder_ / "sky.hdr");
    set("/materials/0", R"({"pbrMetallicRoughness": {"roughnessFactor": 0.1}})");
    placed_ = to_affine(Transform{.rotation = glm::angleAxis(-0.3f, left_axis)});
    EXPECT_EQ(grid_of(look()), "RRRR RRRR RRRR RRRR");
    placed_ = inverse(placed_);
    EXPECT_EQ(grid_of(look()), "GGGG GGGG GGGG GGGG");
    EXPECT_THAT(error_of([&] { return load_environment(folder_ / "blocks.png"); }),
                HasSubstr("blocks.png: it is not a Radiance"));
}

TEST_F(Materials, DrawsNothingOfAHiddenNode) {
    set("/nodes/1",
        R"({"mesh": 0, "translation": [0, 0, 1], "rotation": [0, 0, 1, 0], "extensions": {"KHR_node_visibility": {"visible": false}}})");
    EXPECT_EQ(grid_of(look()), upright);
}

}  // namespace
}  // namespace sinew::test
