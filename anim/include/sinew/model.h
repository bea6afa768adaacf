#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sinew/transform.h"

namespace sinew {

/// Drawn at the sum of `weights[i] * palette[slots[i]] * position`. A rigid part has one weight.
struct Vertex {
    glm::vec3 position{0.0f};
    glm::vec3 normal{0.0f, 1.0f, 0.0f};
    glm::vec2 uv{0.0f};                                      ///< For `Material::texture`; (0, 0) is its top left.
    std::array<std::uint8_t, 4> colour{255, 255, 255, 255};  ///< sRGB and alpha.
    std::array<std::uint16_t, 4> slots{};
    std::array<float, 4> weights{1.0f, 0.0f, 0.0f, 0.0f};  ///< Largest first; they sum to 1.
};

struct MorphOffset {
    std::uint32_t vertex = 0;
    glm::vec3 position{0.0f};
    glm::vec3 normal{0.0f};
};

/// Offsets added before skinning, scaled by one of the pose's float channels. Unmoved vertices are left out.
struct MorphTarget {
    std::string name;
    int channel = 0;
    std::vector<MorphOffset> offsets;
};

struct Mesh {
    std::string name;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;  ///< Triangles, counter-clockwise from the front.
    std::vector<MorphTarget> morphs;
    int material = 0;

    /// Where the file asks for dual quaternion skinning: by vertex, its share against linear blending, from 0 to 1.
    /// Empty for a mesh that is all linear, as most are.
    std::vector<float> dual_quaternion_shares;

    /// By vertex, if the material has a normal map. The map's +X is `xyz`, and its +Y is `cross(normal, xyz) * w`.
    std::vector<glm::vec4> tangents;
    std::vector<glm::vec2> second_uvs;  ///< By vertex, if one of the material's maps asks for them.
};

/// Calls `visit` with each of a mesh's lists that is either empty or by vertex, `vertices` aside.
template <class AnyMesh, class Visit>
void for_each_vertex_list(AnyMesh& mesh, const Visit& visit) {
    visit(mesh.dual_quaternion_shares);
    visit(mesh.tangents);
    visit(mesh.second_uvs);
}

/// A texture, and where on it a vertex falls: its UV is scaled, turned and then moved, as in glTF.
struct TextureMap {
    int texture = -1;  ///< Into `Model::textures`, or -1.
    bool uses_second_uvs = false;
    glm::vec2 scale{1.0f};
    float rotation = 0.0f;
    glm::vec2 offset{0.0f};

    bool operator==(const TextureMap&) const = default;

    [[nodiscard]] glm::vec2 place(const glm::vec2& uv) const noexcept {
        const glm::vec2 scaled = uv * scale;
        return offset + std::cos(rotation) * scaled + std::sin(rotation) * glm::vec2(scaled.y, -scaled.x);
    }
};

/// VRM's toon shading: a lit colour and a shaded one, with a step between them.
struct Toon {
    glm::vec3 shade_colour{0.0f};
    TextureMap shade_map;
    float shift = 0.0f;              ///< Added to the cosine of the light's angle, so more of it lights more.
    float sharpness = 0.9f;          ///< Of the step, from 0 to 1.
    float outline_width = 0.0f;      ///< In the space of the vertices.
    glm::vec3 outline_colour{0.0f};  ///< Multiplies the lit colour.
};

/// glTF's metallic-roughness model. Colours are linear, and each factor multiplies its map.
struct Material {
    std::string name;
    glm::vec4 colour{0.8f, 0.8f, 0.8f, 1.0f};  ///< Multiplies the texture and the vertex colour.
    int texture = -1;                          ///< Into `Model::textures`, or -1.
    float alpha_cutoff = 0.0f;                 ///< Fragments with less alpha are cut away.
    float roughness = 0.6f;
    float metalness = 0.0f;

    /// Blend it by its alpha. `alpha_cutoff` is then only for shadows, and for renderers that do not blend.
    bool is_translucent = false;
    int draw_order = 0;  ///< Among translucent surfaces, lower goes first whatever its distance.
    bool is_double_sided = true;
    bool is_unlit = false;

    TextureMap normal_map;
    float normal_strength = 1.0f;
    TextureMap surface_map;  ///< Roughness in green and metalness in blue.
    /// Multiplies the map's blue, in place of `metalness`. That is then 0, for renderers that read no such map.
    float mapped_metalness = 0.0f;
    TextureMap occlusion_map;  ///< In red.
    float occlusion_strength = 1.0f;
    glm::vec3 emission{0.0f};
    TextureMap emission_map;
    std::optional<Toon> toon;
};

/// Calls `visit` with each of a material's `TextureMap`s. The colour's `texture` is not one.
template <class AnyMaterial, class Visit>
void for_each_map(AnyMaterial& material, const Visit& visit) {
    for (auto* map : {&material.normal_map, &material.surface_map, &material.occlusion_map, &material.emission_map})
        visit(*map);
    if (material.toon) visit(material.toon->shade_map);
}

enum class Wrap { repeat, clamp, mirror };
constexpr auto enum_names(Wrap) {
    return std::array{"repeat", "clamp", "mirror"};
}

/// An image file's bytes (PNG, JPEG, TGA...) when `width` is 0; else RGBA pixels, top row first. Colours are sRGB,
/// while normal, surface and occlusion maps are linear.
struct Texture {
    std::string name;
    std::vector<std::uint8_t> bytes;
    int width = 0;
    int height = 0;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool is_blocky = false;  ///< Magnified without smoothing.
};

/// One palette entry: `model_from_joint * joint_from_bind`. Meshes that bind a joint differently get a slot each.
struct SkinSlot {
    int joint = 0;
    Affine joint_from_bind;
};

/// All that is needed to draw a character, given its palette. A rig with no mesh has an empty one.
struct Model {
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Texture> textures;
    std::vector<SkinSlot> skin;
    /// Not to be drawn: other levels of detail, spare weapons and the like. They use the same materials and skin.
    std::vector<Mesh> hidden_meshes;
    std::string copyright;
};

}  // namespace sinew
