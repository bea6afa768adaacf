#pragma once

#include <array>
#include <optional>
#include <vector>

#include "renderer/gl/device.h"

namespace sinew::gl {

/// One mesh, laid out for shaders/skin.vert.
struct GpuMesh {
    GpuMesh(Device& device, const Mesh& mesh, bool is_translucent = false);

    /// `members` holds a `CrowdMember` for each copy to be drawn.
    void bind(GLuint members) const;

    /// Puts a translucent mesh's farthest triangles first. `depth_rows` gives, by slot, a bind point's depth.
    void sort_triangles(std::span<const glm::vec4> depth_rows) const;

    static constexpr int dual_share_attribute = 7;

    VertexArray layout;
    Buffer vertices;
    Buffer indices;
    Buffer dual_shares;
    Buffer tangents;
    Buffer second_uvs;
    Buffer morph_runs;
    Texture morph_offsets;
    std::vector<int> morph_channels;
    int index_count = 0;
    int material = 0;
    bool has_tangents = false;

    struct Triangle {
        glm::vec3 centre{0.0f};
        int slot = 0;  ///< The one that most moves its first corner.
        std::array<std::uint32_t, 3> corners{};
    };
    std::vector<Triangle> triangles;  ///< Only if it is translucent.
};

/// A `DetailLevel`.
struct GpuLevel {
    std::vector<GpuMesh> meshes;
    float error = 0.0f;
    int triangles = 0;
};

/// A model's copy on the GPU. Each level of detail and each texture goes up when it is first drawn.
class GpuModel {
public:
    GpuModel(Device& device, const Model& model);

    [[nodiscard]] const GpuLevel& level(int detail);

    /// 0 for no texture, or one that cannot be read. A colour is sRGB, and anything else linear.
    [[nodiscard]] GLuint texture(int index, bool is_colour = true);

    [[nodiscard]] const Material& material(int index) const;

    const Model& model;
    SkinBounds bounds;
    std::vector<bool> solid;  ///< By mesh.
    int channel_count = 0;    ///< Enough for every morph.

private:
    struct TextureSlot {
        bool tried = false;
        std::optional<Texture> texture;
    };

    Device& device_;
    std::array<std::optional<GpuLevel>, detail_levels> levels_;
    Material proxy_material_;
    std::vector<std::array<TextureSlot, 2>> textures_;
};

}  // namespace sinew::gl
