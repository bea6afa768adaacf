#pragma once

#include "renderer/gl/gpu_model.h"
#include "renderer/gl/shared_cache.h"
#include "renderer/passes/look.h"

namespace sinew::gl {

/// Members that a compute shader has posed. `commands` holds an indirect draw for each level of detail and mesh.
struct PosedMembers {
    Buffer palettes;
    Buffer members;
    Buffer commands;
};

/// As glDrawElementsIndirect reads it.
struct DrawCommand {
    GLuint indices = 0;
    GLuint members = 0;
    GLuint first_index = 0;
    GLint first_vertex = 0;
    GLuint first_member = 0;
};

/// Draws skinned meshes. A figure is a crowd of one that also has morphs and heat.
class SkinPass {
public:
    explicit SkinPass(Device& device) : device_(device) {}

    /// A figure's translucent surfaces, if they show as such, are left for `draw_translucent`.
    void draw(const Figure& figure, const Look& look, int detail);
    void draw(const CrowdBatch& batch, const Look& look, int detail);
    void draw(const std::shared_ptr<const Model>& source, const PosedMembers& posed, const Look& look);
    /// From the farthest to the nearest.
    void draw_translucent(const Figure& figure, const Look& look, const Camera& camera);

    [[nodiscard]] std::vector<SkinnedVertex> read_back(const Figure& figure);

    /// In world space, as posed.
    [[nodiscard]] Bounds bounds(const Figure& figure);
    [[nodiscard]] Bounds bounds(const CrowdBatch& batch);

    GpuModel& copy_of(const std::shared_ptr<const Model>& model);

    SharedCache<Model, GpuModel> models;

private:
    /// What the pose buffer holds.
    struct Pose {
        unsigned features = 0;
        int palette_texels = 0;
        int first_channel = 0;
        int first_heat = 0;
        float min_dual_share = 0.0f;
        bool mirrored = false;  ///< Some triangles may be wound backwards.
        std::span<const float> channels;
        std::size_t copies = 1;
        const PosedMembers* posed = nullptr;  ///< Takes the place of the pose buffer, and of `copies`.
    };

    bool upload_texels(std::span<const std::byte> bytes);
    std::optional<Pose> upload_pose(const GpuModel& model, const Figure& figure, bool with_heat);
    Program use_program(const GpuMesh& mesh, const Pose& pose, std::string_view fragment, unsigned features);
    void draw_mesh(GpuModel& model, const GpuMesh& mesh, const Pose& pose, Look look, Cull cull,
                   std::size_t command = 0);
    void draw_meshes(GpuModel& model, int detail, const Pose& pose, const Look& look);

    Device& device_;
    Buffer instances_;
    Buffer pose_buffer_;
    Texture pose_texture_;
    std::vector<glm::vec4> texels_;
    std::vector<CrowdMember> members_;
    bool warned_of_size_ = false;
};

}  // namespace sinew::gl
