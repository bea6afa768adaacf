#include <gmock/gmock.h>

#include "renderer/flipbook.h"
#include "renderer/gl/target.h"
#include "sinew/error.h"
#include "sinew/skeleton.h"
#include "tests/renderer/models.h"

namespace sinew::test {
namespace {

using testing::HasSubstr;

constexpr int side = 96;

struct Picture {
    explicit Picture(const DrawList& list)
        : camera(list.camera), image(renderer().render(list, side, side, {.samples = 1})) {}

    /// The pixel that shows a point in the world.
    [[nodiscard]] glm::ivec4 at(const glm::vec3& point) const {
        const glm::ivec2 place = project(camera, glm::vec2(side), point).value();
        const std::uint8_t* pixel = image.at(std::clamp(place.x, 0, side - 1), std::clamp(place.y, 0, side - 1));
        return {pixel[0], pixel[1], pixel[2], pixel[3]};
    }

    Camera camera;
    Image image;
};

/// Seen square on from +Z, four metres across, on a clear background.
DrawList front_view(std::vector<Figure> figures = {}) {
    return {.camera = {.eye = {0, 0, 10}, .target = {0, 0, 0}, .flat_height = 4.0f},
            .backdrop = false,
            .shadows = false,
            .figures = std::move(figures)};
}

testing::AssertionResult is_mostly(int channel, const glm::ivec4& pixel) {
    if (pixel[channel] > pixel[(channel + 1) % 3] + 40 && pixel[channel] > pixel[(channel + 2) % 3] + 40) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << pixel.r << ", " << pixel.g << ", " << pixel.b;
}

enum Channel { red, green, blue };

TEST(Renderer, DrawsAFigureAndItsShadowFarFromItsBindPose) {
    Model model = cube();
    model.materials[0].colour = {1, 0, 0, 1};
    DrawList list{.camera = {.eye = {10, 20, 1}, .target = {10, 0, 0}}};
    const glm::vec3 shaded(12, 0, -4.2f);
    const int sunlit = Picture(list).at(shaded).g;

    list.figures = {figure_of(model)};
    (void)Picture(list);
    EXPECT_EQ(renderer().counts().figures_culled, 1);

    list.figures[0].palette[0] = moved(10, 0, 0, glm::vec3(3));
    const Picture picture(list);
    EXPECT_TRUE(is_mostly(red, picture.at({10, 3, 0})));
    EXPECT_LT(picture.at(shaded).g, sunlit - 25);
}

TEST(Renderer, DrawsTheShadowOfAFigureThatIsOutOfView) {
    const glm::vec3 spot(0.4f, 0, 0.4f);
    DrawList list{.camera = {.eye = {0.4f, 8, 0.5f}, .target = spot}};
    const int sunlit = Picture(list).at(spot).g;
    list.figures = {figure_of(cube())};
    list.figures[0].world_from_model = to_affine(Placement{spot + 9.0f * towards_sun});
    EXPECT_LT(Picture(list).at(spot).g, sunlit - 25);
}

TEST(Renderer, ShowsTexturesTheRightWayUpAndCutsTheirClearParts) {
    Image image(16, 16);
    for (int y = 0; y < 16; ++y) {
        for (int x = 0; x < 16; ++x) {
            image.at(x, y)[y < 8 ? red : blue] = 255;
            image.at(x, y)[3] = x < 8 ? 255 : 0;
        }
    }
    const std::string png = encode_png(image);
    Model model = cube();
    model.textures = {{"flag.png", {png.begin(), png.end()}}};
    model.materials[0].texture = 0;
    model.materials[0].alpha_cutoff = 0.5f;

    const Picture picture(front_view({figure_of(model)}));
    EXPECT_TRUE(is_mostly(red, picture.at({-0.5f, 0.5f, 1})));
    EXPECT_TRUE(is_mostly(blue, picture.at({-0.5f, -0.5f, 1})));
    EXPECT_EQ(picture.at({0.5f, 0.5f, 1}).a, 0);
}

TEST(Renderer, ReadsTexturesAndVertexColoursAsSrgb) {
    // 128 in sRGB is 0.216 of full light.
    Model by_material = cube();
    by_material.materials[0].colour = {0.216f, 0.216f, 0.216f, 1};
    Model by_texture = cube();
    by_texture.textures = {{"grey", {128, 128, 128, 255}, 1, 1}};
    by_texture.materials[0].texture = 0;
    Model by_vertex = cube();
    for (Vertex& vertex : by_vertex.meshes[0].vertices) vertex.colour = {128, 128, 128, 255};

    const auto grey_of = [](const Model& model) { return Picture(front_view({figure_of(model)})).at({0, 0, 1}).g; };
    EXPECT_NEAR(grey_of(by_texture), grey_of(by_material), 2);
    EXPECT_NEAR(grey_of(by_vertex), grey_of(by_material), 2);
}

TEST(Renderer, WarnsOnceOfADamagedTextureAndDrawsWithoutIt) {
    Model model = cube();
    model.textures = {{"skin.png", {1, 2, 3}}};
    model.materials[0].texture = 0;
    const DrawList list = front_view({figure_of(model)});
    EXPECT_GT(Picture(list).at({0, 0, 1}).g, 150);
    (void)Picture(list);
    EXPECT_THAT(renderer().take_warnings(), testing::ElementsAre(HasSubstr("skin.png")));
}

TEST(Image, RefusesATexturePastTheLimitOrCutShort) {
    const std::string wide = encode_png(Image(16385, 1));
    EXPECT_THAT(
        [&] {
            (void)decode({"wide.png", {wide.begin(), wide.end()}});
        },
        testing::ThrowsMessage<Error>(HasSubstr("16384")));
    const std::string png = encode_png(Image(8, 8));
    EXPECT_THROW((void)decode({"short.png", {png.begin(), png.begin() + 45}}), Error);
    EXPECT_THROW((void)decode({"raw", {1, 2, 3, 4}, 2, 2}), Error);
}

TEST(Renderer, LightsAMirroredFigureAsItDoesThePlainOne) {
    DrawList list = front_view({figure_of(cube())});
    const int plain = Picture(list).at({0, 0, 1}).g;
    list.figures[0].palette[0] = moved(0, 0, 0, {-1, 1, 1});
    EXPECT_NEAR(Picture(list).at({0, 0, 1}).g, plain, 1);
}

TEST(Renderer, FreesAModelsCopyWhenTheModelGoes) {
    (void)Picture(front_view({figure_of(cube()), figure_of(cube())}));
    EXPECT_EQ(renderer().resident_models(), 2);
    (void)Picture(front_view());
    EXPECT_EQ(renderer().resident_models(), 0);
}

TEST(Renderer, ShowsTheChosenJointsWeightsAsHeat) {
    Model model = cube();
    for (Vertex& vertex : model.meshes[0].vertices) vertex.slots[0] = vertex.position.y > 0 ? 1 : 0;
    DrawList list = front_view({figure_of(model, 2)});
    list.view = ViewMode::weights;
    list.figures[0].highlighted_joint = 1;
    const Picture picture(list);
    EXPECT_TRUE(is_mostly(red, picture.at({0, 0.95f, 1})));
    EXPECT_TRUE(is_mostly(green, picture.at({0, 0, 1})));
    EXPECT_TRUE(is_mostly(blue, picture.at({0, -0.85f, 1})));
}

TEST(Renderer, DrawsBonesAloneOverTheMeshAndInPlaceOfAMissingMesh) {
    Skeleton skeleton;
    skeleton.add_joint("tip", skeleton.add_joint("base", no_joint, {{0, -1.5f, 0}}), {{0, 3, 0}});
    DrawList list = front_view({figure_of(cube())});
    Figure& figure = list.figures[0];
    figure.skeleton = &skeleton;
    figure.model_pose = to_model_space(skeleton, skeleton.rest);
    figure.highlighted_joint = 0;
    const glm::vec3 on_bone(0, -0.8f, 0);
    const glm::vec3 beside_bone(0.7f, 0, 0);
    const auto shows_bone = [&] { return Picture(list).at(on_bone).r > Picture(list).at(on_bone).b + 60; };

    EXPECT_FALSE(shows_bone());
    list.view = ViewMode::overlay;
    EXPECT_TRUE(shows_bone());
    EXPECT_EQ(Picture(list).at(beside_bone).a, 255);
    list.view = ViewMode::skeleton;
    EXPECT_TRUE(shows_bone());
    EXPECT_EQ(Picture(list).at(beside_bone).a, 0);
    list.view = ViewMode::shaded;
    figure.model = std::make_shared<Model>();
    EXPECT_TRUE(shows_bone());
}

TEST(Renderer, DrawsWiresAlongEdgesOnly) {
    DrawList list = front_view({figure_of(cube())});
    list.view = ViewMode::wireframe;
    const Picture picture(list);
    int darkest = 255;
    for (int x = 40; x < 56; ++x) darkest = std::min<int>(darkest, picture.image.at(x, 48)[green]);
    EXPECT_LT(darkest, picture.at({0.6f, 0, 1}).g - 30);
}

TEST(Renderer, ShowsOnlyTheNearestSurfaceOfAGhost) {
    Model model = cube();
    model.meshes.push_back(mesh_of(Primitive::box));
    DrawList list = front_view({figure_of(model)});
    list.figures[0].opacity = 0.5f;
    const Picture picture(list);
    EXPECT_NEAR(picture.at({0, 0, 1}).a, picture.at({0.8f, 0, 1}).a, 1);
    EXPECT_THAT(picture.at({0, 0, 1}).a, testing::AllOf(testing::Gt(64), testing::Lt(192)));
}

TEST(Renderer, DrawsTheSameCrowdWhenPalettesMustBeSplit) {
    DrawList list = front_view();
    CrowdBatch batch{.model = figure_of(cube()).model};
    for (int i = 0; i < 5; ++i) {
        batch.palettes.push_back(moved(0.7f * (i - 2), 0, 0, glm::vec3(0.25f)));
        batch.members.push_back({moved(0, 1, 0), {1, 0, 0}, i});
        batch.members.push_back({moved(0, -1, 0), {0, 0, 1}, i});
    }
    list.crowds = {batch};
    const Picture whole(list);
    EXPECT_EQ(renderer().counts().draws, 1);
    EXPECT_TRUE(is_mostly(red, whole.at({1.4f, 1, 0})));
    EXPECT_TRUE(is_mostly(blue, whole.at({-0.7f, -1, 0})));

    renderer().limit_palette_texels(6);
    const Picture split(list);
    renderer().limit_palette_texels(INT_MAX);
    EXPECT_EQ(renderer().counts().draws, 3);
    EXPECT_EQ(split.image.pixels, whole.image.pixels);
}

TEST(Renderer, PicksASpritesPictureByFrameAndHeading) {
    Model model = cube();
    for (Vertex& vertex : model.meshes[0].vertices) {
        if (vertex.normal.z > 0.5f) vertex.colour = {255, 0, 0, 255};
        if (vertex.normal.x < -0.5f) vertex.colour = {0, 0, 255, 255};
    }
    std::vector<Figure> frames(2, figure_of(model));
    frames[1].tint = {0, 1, 0};
    DrawList list = front_view();
    list.sprites = {{std::make_shared<Flipbook>(frames, 32), {Sprite{}}}};
    Sprite& sprite = list.sprites[0].sprites[0];

    EXPECT_TRUE(is_mostly(red, Picture(list).at({0, 0, 0})));
    sprite.heading = pi / 2;  // Turned left, it shows its right side.
    EXPECT_TRUE(is_mostly(blue, Picture(list).at({0, 0, 0})));
    sprite = {.heading = pi, .frame = 1};
    EXPECT_TRUE(is_mostly(green, Picture(list).at({0, 0, 0})));
}

TEST(Renderer, DrawsStairsRisingAlongZ) {
    DrawList list = front_view();
    list.camera.eye = {10, 0, 0};
    for (const Shape::Kind kind : {Shape::Kind::stairs, Shape::Kind::ramp}) {
        list.shapes = {{.kind = kind, .size = {1, 2, 2}}};
        const Picture picture(list);
        EXPECT_EQ(picture.at({0, 0.6f, 0.8f}).a, 255);
        EXPECT_EQ(picture.at({0, 0.0f, -0.8f}).a, 0);
    }
}

TEST(Renderer, HidesLinesBehindThingsUnlessTheyAreOnTop) {
    DrawList list = front_view({figure_of(cube())});
    list.lines = {{{-2, 0.5f, -2}, {2, 0.5f, -2}, {1, 0, 0, 1}, 4.0f},
                  {{-2, -0.5f, -2}, {2, -0.5f, -2}, {0, 0, 1, 1}, 4.0f, true}};
    list.decals = {{Decal::Kind::ring, {0, 1.5f, 0}, glm::normalize(glm::vec3(0, 0.1f, 1)), 0.0f, 0.9f, {0, 1, 0, 1}}};
    const Picture picture(list);
    EXPECT_TRUE(is_mostly(red, picture.at({1.5f, 0.5f, 0})));
    EXPECT_FALSE(is_mostly(red, picture.at({0, 0.5f, 0})));
    EXPECT_TRUE(is_mostly(blue, picture.at({0, -0.5f, 0})));
    EXPECT_TRUE(is_mostly(green, picture.at({0.42f, 1.5f, 0})));
    EXPECT_EQ(picture.at({0, 1.5f, 0}).a, 0);
}

TEST(Renderer, DrawsALabelAboveItsPoint) {
    DrawList list = front_view();
    list.labels = {{{0, 0, 0}, "%s \xff"}};
    const Picture picture(list);
    EXPECT_GT(picture.at({0, 0.4f, 0}).a, 150);
    EXPECT_EQ(picture.at({0, -0.2f, 0}).a, 0);
}

TEST(Renderer, StacksLabelsThatWouldOverlap) {
    DrawList list = front_view();
    list.labels = {{{0, -1, 0}, "one"}};
    EXPECT_EQ(Picture(list).at({0, 0.5f, 0}).a, 0);
    list.labels.push_back({{0, -1, 0}, "two"});
    EXPECT_GT(Picture(list).at({0, 0.5f, 0}).a, 150);
}

TEST(Renderer, KeepsInsideItsViewportWithAndWithoutSamples) {
    const DrawList list{.figures = {figure_of(cube())}};
    Renderer& drawing = renderer();
    gl::Target window;
    for (const int samples : {1, 4}) {
        window.bind(side, side, 1);
        glClearColor(1, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        drawing.draw(list, {32, 0, 64, 48}, {.samples = samples});
        const Image image = drawing.read_pixels({0, 0, side, side});
        EXPECT_EQ(image.at(31, 90)[green], 0);
        EXPECT_EQ(image.at(60, 47)[green], 0);
        EXPECT_GT(image.at(32, 48)[green], 60);
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    }
}

TEST(Renderer, RaisesNoOpenGlErrorInAnyView) {
    Model model = cube();
    model.meshes[0].morphs = {{"spike", 0, {{0, {-1, 0, 0}}}}};
    Figure figure = figure_of(model);
    figure.channels = {0.5f};
    DrawList list{.figures = {figure, figure, figure},
                  .crowds = {{figure.model, 1, {Affine{}}, {CrowdMember{}}}},
                  .sprites = {{std::make_shared<Flipbook>(std::vector{figure}, 16), {Sprite{}}}},
                  .shapes = {{.gridded = true}, {.opacity = 0.5f}},
                  .lines = {{.to = {1, 1, 1}}},
                  .decals = {Decal{}},
                  .labels = {{.text = "label"}}};
    list.figures[1].skinning = Skinning::dual_quaternion;
    list.figures[2].opacity = 0.5f;
    for (const ViewMode view : {ViewMode::shaded, ViewMode::wireframe, ViewMode::overlay, ViewMode::weights}) {
        list.view = view;
        for (const int samples : {1, 4}) {
            (void)renderer().render(list, side, side, {.samples = samples});
            EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}) << static_cast<int>(view) << ", " << samples;
        }
    }
}

TEST(Renderer, RefusesAPictureLargerThanTheMachineAllows) {
    EXPECT_THROW((void)renderer().render({}, 1 << 20, 1), MachineError);
    EXPECT_EQ(Picture(front_view({figure_of(cube())})).at({0, 0, 1}).a, 255);
}

TEST(Camera, SendsARayThroughThePixelThatAPointProjectsTo) {
    const Camera camera{.eye = {0, 0, 2}, .target = {0, 0, 0}, .field_of_view = pi / 2};
    const glm::vec2 size(200, 100);
    EXPECT_TRUE(near(glm::vec3(project(camera, size, {2, 1, 0}).value(), 0), {150, 25, 0}, 1e-3f));
    EXPECT_TRUE(near(ray_through(camera, size, {150, 25}).direction, glm::vec3(2, 1, -2) / 3.0f));
    EXPECT_FALSE(project(camera, size, {0, 0, 3}));
}

}  // namespace
}  // namespace sinew::test
