#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sinew/transform.h"

namespace sinew {

/// Drawn at the sum of `weights[i] * palette[slots[i]] * position`. A rigid part has one weight.
struct Vertex {
    glm::vec3 position{0.0f};
    glm::vec3 normal{0.0f, 1.0f, 0.0f};
    glm::vec2 uv{0.0f};                                      ///< (0, 0) is the image's top left.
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
};

struct Material {
    std::string name;
    glm::vec4 colour{0.8f, 0.8f, 0.8f, 1.0f};  ///< Linear; multiplies the texture and the vertex colour.
    int texture = -1;                          ///< Into `Model::textures`, or -1.
    float alpha_cutoff = 0.0f;                 ///< Fragments with less alpha are cut away.
    float roughness = 0.6f;
    float metalness = 0.0f;
};

/// An image file's bytes (PNG, JPEG, TGA...) when `width` is 0; else sRGB RGBA pixels, top row first.
struct Texture {
    std::string name;
    std::vector<std::uint8_t> bytes;
    int width = 0;
    int height = 0;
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
};

}  // namespace sinew
