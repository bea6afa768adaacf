#include "renderer/passes/solid_pass.h"

#include <algorithm>

#include "sinew/maths.h"

namespace sinew::gl {
namespace {

/// Solids that agree in this can share a draw.
auto batch_of(const Solid& solid) {
    return std::tuple(solid.primitive, solid.gridded, solid.colour.a, determinant(solid.world_from_solid) < 0.0f);
}

}  // namespace

void SolidPass::bind_primitive(Primitive primitive) {
    std::optional<GpuPrimitive>& gpu = primitives_[static_cast<int>(primitive)];
    if (gpu) return glBindVertexArray(gpu->layout);

    gpu = GpuPrimitive{};
    glBindVertexArray(gpu->layout);
    upload(GL_ELEMENT_ARRAY_BUFFER, gpu->indices, mesh_of(primitive).indices, GL_STATIC_DRAW);
    upload(GL_ARRAY_BUFFER, gpu->vertices, mesh_of(primitive).vertices, GL_STATIC_DRAW);
    const Records vertex{sizeof(Vertex)};
    vertex.floats(0, 3, offsetof(Vertex, position));
    vertex.floats(1, 3, offsetof(Vertex, normal));
    glBindBuffer(GL_ARRAY_BUFFER, instances_);
    const Records solid{sizeof(Solid), true};
    solid.affine(8, offsetof(Solid, world_from_solid));
    solid.floats(11, 4, offsetof(Solid, colour));
}

void SolidPass::draw(std::span<const Solid> solids, const Look& look) {
    const Material material{.colour = glm::vec4(1.0f), .roughness = 0.55f};
    sorted_.assign(solids.begin(), solids.end());
    std::ranges::stable_sort(sorted_, {}, batch_of);
    for (auto first = sorted_.begin(); first != sorted_.end();) {
        const auto batch = batch_of(*first);
        const auto last =
            std::find_if(first + 1, sorted_.end(), [&](const Solid& solid) { return batch_of(solid) != batch; });
        const bool shows_grid = first->gridded && !look.has(depth_only | ghost);
        const Program program =
            device_.shaders.use("solid.vert", "surface.frag", look.features | (shows_grid ? gridded : 0U));
        const bool mirrored = std::get<3>(batch);
        Look{look.features, first->colour.a}.apply(program, material, mirrored ? Cull::none : Cull::back);
        bind_primitive(first->primitive);
        upload(GL_ARRAY_BUFFER, instances_, std::span(first, last));
        device_.draw_triangles(static_cast<int>(mesh_of(first->primitive).indices.size()), last - first);
        first = last;
    }
}

}  // namespace sinew::gl
