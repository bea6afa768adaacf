#include "renderer/proxies.h"

#include <algorithm>
#include <cmath>

#include "renderer/skinning.h"
#include "renderer/voxel_shell.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr int shell_cells = 64;
constexpr double max_triangles = 1500.0;
constexpr double min_triangles = 48.0;

/// Of the shell's area. Its voxel steps make up about the rest.
constexpr float area_kept = 0.8f;

using Indices = std::vector<std::uint32_t>;

/// Lit like the material that covers the most.
Material proxy_material(const Model& model) {
    std::vector<float> areas(model.materials.size());
    for (const Mesh& mesh : model.meshes) {
        if (static_cast<std::size_t>(mesh.material) < areas.size()) areas[mesh.material] += area_of(mesh, mesh.indices);
    }
    Material plain{.colour = glm::vec4(1.0f)};
    if (areas.empty()) return plain;
    const Material& main = model.materials[std::ranges::max_element(areas) - areas.begin()];
    if (main.surface_map.texture < 0) plain.roughness = main.roughness;
    plain.metalness = main.metalness;
    plain.is_unlit = main.is_unlit;
    if (main.toon) {
        const glm::vec3 shade = main.toon->shade_colour / glm::max(glm::vec3(main.colour), 1e-3f);
        plain.toon = Toon{glm::min(shade, 1.0f), {}, main.toon->shift, main.toon->sharpness};
    }
    return plain;
}

/// By vertex of the shell, the nearest of `kept` along its edges, or -1 if its part has gone.
std::vector<int> nearest_kept(const Mesh& shell, const Indices& kept) {
    std::vector<int> nearest(shell.vertices.size(), -1);
    for (const std::uint32_t vertex : kept) nearest[vertex] = static_cast<int>(vertex);
    for (std::vector<int> last; last != nearest;) {
        last = nearest;
        for (std::size_t corner = 0; corner < shell.indices.size(); ++corner) {
            int& next = nearest[shell.indices[corner / 3 * 3 + (corner + 1) % 3]];
            if (next < 0) next = last[shell.indices[corner]];
        }
    }
    return nearest;
}

/// Each vertex that is kept takes the mean colour and normal of the shell around it, as a mipmap's texel does.
Mesh averaged(const Mesh& shell, const Indices& kept) {
    struct Sum {
        glm::vec3 colour{0.0f};
        glm::vec3 normal{0.0f};
        float area = 1e-30f;
    };
    std::vector<Sum> sums(shell.vertices.size());
    const std::vector<int> nearest = nearest_kept(shell, kept);
    for (std::size_t corner = 0; corner < shell.indices.size(); ++corner) {
        const std::uint32_t vertex = shell.indices[corner];
        if (nearest[vertex] < 0) continue;
        const glm::vec3 area = area_vector(shell, &shell.indices[corner / 3 * 3]);
        const auto& colour = shell.vertices[vertex].colour;
        Sum& sum = sums[nearest[vertex]];
        sum.colour += glm::length(area) * glm::vec3(colour[0], colour[1], colour[2]);
        sum.normal += area;
        sum.area += glm::length(area);
    }
    Mesh mesh{.vertices = shell.vertices, .material = Proxies::material_index};
    for (const std::uint32_t vertex : kept) {
        const Sum& sum = sums[vertex];
        mesh.vertices[vertex].normal = unit_or(sum.normal / sum.area, up_axis);
        for (int part = 0; part < 3; ++part)
            mesh.vertices[vertex].colour[part] = std::lround(sum.colour[part] / sum.area);
    }
    return with_only(mesh, kept);
}

/// Collapsing edges shrinks a mesh, and a far crowd would look thin. No vertex moves by more than `reach`.
void inflate(Mesh& mesh, float area, float reach) {
    constexpr int steps = 32;
    for (int step = 0; step < steps && area_of(mesh, mesh.indices) < area; ++step) {
        for (Vertex& vertex : mesh.vertices) vertex.position += reach / steps * vertex.normal;
    }
}

}  // namespace

Proxies make_proxies(const Model& model, int triangles) {
    Proxies proxies{proxy_material(model)};
    const Mesh shell = voxel_shell(model, shell_cells);
    if (shell.indices.empty()) return proxies;
    const float size = std::max(bounds_of(model.meshes).longest_side(), 1e-6f);
    const float area = area_kept * area_of(shell, shell.indices);
    const double first = std::clamp(triangles / 2.0, min_triangles, max_triangles);
    for (int index = 0; index < std::ssize(proxies.levels); ++index) {
        const double wanted = first * std::pow(min_triangles / first, index / (proxies.levels.size() - 1.0));
        Indices kept = shell.indices;
        const float error = collapse_edges(shell, kept, std::lround(wanted), size);
        Mesh mesh = averaged(shell, kept);
        inflate(mesh, area, 0.5f * error);
        // Colours blur across a triangle, however well its shape fits.
        const float blur = std::sqrt(area / static_cast<float>(wanted));
        proxies.levels[index] = {{std::move(mesh)}, std::max(error, blur) / size};
    }
    return proxies;
}

}  // namespace sinew
