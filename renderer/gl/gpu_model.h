#pragma once

#include <array>
#include <optional>
#include <vector>

#include "renderer/gl/device.h"

namespace sinew::gl {

/// One mesh, laid out for shaders/skin.vert.
struct GpuMesh {
    /// `instances` is the buffer that will hold a `CrowdMember` for each copy drawn.
    GpuMesh(Device& device, const Mesh& mesh, GLuint instances);

    static constexpr int dual_share_attribute = 7;

    VertexArray layout;
    Buffer vertices;
    Buffer indices;
    Buffer dual_shares;
    Buffer morph_runs;
    Texture morph_offsets;
    std::vector<int> morph_channels;
    int index_count = 0;
    int material = 0;
};

/// A model's copy on the GPU. Each level of detail and each texture goes up when it is first drawn.
class GpuModel {
public:
    GpuModel(Device& device, const Model& model, GLuint instances);

    [[nodiscard]] const std::vector<GpuMesh>& meshes(int detail);

    /// 0 for no texture, or one that cannot be read.
    [[nodiscard]] GLuint texture(int index);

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
    GLuint instances_;
    std::array<std::vector<GpuMesh>, detail_levels> levels_;
    std::vector<TextureSlot> textures_;
};

}  // namespace sinew::gl
