#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "renderer/camera.h"
#include "renderer/plan_upload.h"
#include "sinew/model.h"

// One frame's picture as plain data, with no OpenGL. Everything is in world space, and colours are linear RGB.
namespace sinew {

struct Skeleton;
struct Environment;
struct Flipbook;

enum class ViewMode { shaded, wireframe, overlay, skeleton, weights };
enum class Skinning { as_authored, dual_quaternion, linear };

/// What a figure's surface shows: its material, or one thing that goes into it, unlit. As in shaders/surface.frag.
enum class SurfaceView {
    material,
    normals,
    uvs,
    colour,
    opacity,
    normal_map,
    roughness,
    metalness,
    occlusion,
    emission
};

/// Level 0 is the model itself, and each further one has about a third of the triangles. The last are proxies.
constexpr int detail_levels = 8;
constexpr int first_proxy_level = 4;

/// For telling the levels apart.
constexpr std::array<glm::vec3, detail_levels> level_tints{{{1.0f, 0.2f, 0.15f},
                                                            {1.0f, 0.75f, 0.1f},
                                                            {0.2f, 1.0f, 0.2f},
                                                            {0.15f, 0.5f, 1.0f},
                                                            {0.75f, 0.3f, 1.0f},
                                                            {0.1f, 0.9f, 0.9f},
                                                            {1.0f, 0.4f, 0.7f},
                                                            {1.0f, 1.0f, 1.0f}}};

/// What the renderer that a list is for can do.
struct Abilities {
    bool is_software = true;
    bool poses_crowds = false;  ///< It has OpenGL 4.3, and so draws a `PlannedCrowd`.
};

/// One posed character.
struct Figure {
    std::shared_ptr<const Model> model;  ///< Its GPU copy lives as long as it does. With no mesh, bones are drawn.
    std::vector<Affine> palette;         ///< One for each of the model's skin slots.
    std::vector<float> channels;         ///< Morph weights by channel; missing ones are 0.
    Affine world_from_model;

    const Skeleton* skeleton = nullptr;  ///< For drawing bones. It must outlive the draw.
    std::vector<Affine> model_pose;      ///< By joint, for drawing bones.

    glm::vec3 tint{1.0f};  ///< Multiplies the materials. A ghost is this colour alone.
    float opacity = 1.0f;  ///< Below 1 it is a ghost, in every view: see-through, with no shadow.
    Skinning skinning = Skinning::as_authored;
    int detail = 0;

    int highlighted_joint = -1;  ///< Stands out among the bones, and is the joint that the weights view shows.
    std::vector<float> heat;     ///< By joint, 0 to 1. If given, it is shown on the mesh in place of the materials.
    SurfaceView surface = SurfaceView::material;
};

struct CrowdMember {
    Affine world_from_model;
    glm::vec3 tint{1.0f};
    int palette = 0;  ///< Which of the batch's palettes; members may share one.
};

/// Many characters of one model in instanced draws. The scene has culled them.
struct CrowdBatch {
    std::shared_ptr<const Model> model;
    int detail = 0;
    std::vector<Affine> palettes;  ///< End to end.
    std::vector<CrowdMember> members;
};

/// Many characters of one model, which the GPU culls, poses and gives levels of detail.
struct PlannedCrowd {
    /// For `GpuPlan::user`. `build` scales the width and the height.
    [[nodiscard]] static std::array<std::uint32_t, 2> look(const glm::vec3& tint, glm::vec2 build);

    std::shared_ptr<const Model> model;
    std::shared_ptr<const GpuRig> rig;
    std::shared_ptr<PlanUpload> plans;
    std::vector<int> left_out;  ///< Members that are drawn some other way, in rising order.
    Bounds each;                ///< Around any member and its shadow, from its place.
    Bounds all;
    float size = 1.0f;    ///< The longer of a member's height and its length.
    float detail = 1.0f;  ///< 2 keeps each level out to twice the distance, and 0 draws only the finest.
    bool culls = true;
    bool shows_levels = false;
};

struct Sprite {
    glm::vec3 position{0.0f};
    float heading = 0.0f;
    glm::vec3 tint{1.0f};
    int frame = 0;
    glm::vec2 build{1.0f};  ///< Scales its width and its height.
};

/// Far characters as flat pictures. The renderer draws the flipbook's pictures when it first meets it.
struct SpriteBatch {
    std::shared_ptr<const Flipbook> flipbook;
    std::vector<Sprite> sprites;
};

/// Terrain or a prop. Each kind fills the box of `size` centred on its own origin.
struct Shape {
    /// Cylinders and capsules lie along Y, and take their width from X. Ramps and stairs rise towards +Z.
    enum class Kind { box, sphere, cylinder, capsule, ramp, stairs };

    Kind kind = Kind::box;
    Affine world_from_shape;
    glm::vec3 size{1.0f};
    glm::vec3 colour{0.5f};
    float opacity = 1.0f;
    int steps = 4;         ///< For stairs.
    bool gridded = false;  ///< Carries the floor's metre grid, as terrain does.
};

struct Line {
    glm::vec3 from{0.0f};
    glm::vec3 to{0.0f};
    glm::vec4 colour{1.0f};
    float width = 2.0f;   ///< Pixels, in a view 720 high.
    bool on_top = false;  ///< Shows through whatever is in front.
};

/// A mark that lies on the ground.
struct Decal {
    enum class Kind { footprint, ring, disc, arrow };

    Kind kind = Kind::footprint;
    glm::vec3 position{0.0f};  ///< Of its centre.
    glm::vec3 normal{0.0f, 1.0f, 0.0f};
    float heading = 0.0f;
    float size = 0.28f;  ///< Its length, or diameter.
    glm::vec4 colour{0.02f, 0.03f, 0.05f, 0.6f};
};

/// Text centred above a point. It may have several lines.
struct Label {
    glm::vec3 position{0.0f};
    std::string text;
    glm::vec3 colour{1.0f};
};

struct DrawList {
    Abilities abilities;
    Camera camera;
    ViewMode view = ViewMode::shaded;
    bool backdrop = true;  ///< The sky, and the floor at height 0. Without them the background is clear.
    bool shadows = true;
    std::shared_ptr<const Environment> environment;  ///< Null for the studio.

    std::vector<Figure> figures;
    std::vector<CrowdBatch> crowds;
    std::vector<PlannedCrowd> planned_crowds;
    std::vector<SpriteBatch> sprites;
    std::vector<Shape> shapes;
    std::vector<Line> lines;
    std::vector<Decal> decals;
    std::vector<Label> labels;
};

}  // namespace sinew
