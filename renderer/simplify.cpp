#include "renderer/simplify.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <meshoptimizer.h>

#include "renderer/draw_list.h"
#include "renderer/skinning.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t dropped = ~0U;

/// By level, as a share of the model's size.
constexpr std::array<float, first_proxy_level> allowed_error{0.0f, 0.009f, 0.024f, 0.045f};

/// meshoptimizer's error is a mean over the faces that a vertex replaces, and the worst is about this many times more.
constexpr float worst_over_mean = 3.0f;

constexpr std::size_t fewest_triangles = 24;

/// A thin limb can collapse to nothing with hardly any error, so the area is watched as well.
constexpr float min_area_kept = 0.9f;

/// No edge collapses across a hard one, and from afar they matter less than the seams of the texture. So the normals
/// are cleared, and vertices that are then alike become one.
Mesh without_hard_edges(Mesh mesh) {
    for (Vertex& vertex : mesh.vertices) vertex.normal = {};
    Indices welded(mesh.indices.size());
    meshopt_generateShadowIndexBuffer(welded.data(), mesh.indices.data(), welded.size(), mesh.vertices.data(),
                                      mesh.vertices.size(), sizeof(Vertex), sizeof(Vertex));
    return with_only(mesh, std::move(welded));
}

/// A vertex's own normal, from some crease that is gone, would blotch its now large triangles.
void fit_normals(Mesh& mesh) {
    const float mean_area = area_of(mesh, mesh.indices) / static_cast<float>(mesh.indices.size() + 1) + 1e-30f;
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner)
        mesh.vertices[mesh.indices[corner]].normal += area_vector(mesh, &mesh.indices[corner / 3 * 3]);
    for (Vertex& vertex : mesh.vertices) vertex.normal = unit_or(vertex.normal / mean_area, up_axis);
}

std::uint64_t scramble(std::uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15U;
    return bits ^ bits >> 29;
}

std::uint64_t hash_of(const glm::vec3& point) {
    std::uint64_t hash = 0;
    // Adding zero makes -0 the same as 0.
    for (int axis = 0; axis < 3; ++axis) hash = scramble(hash + std::bit_cast<std::uint32_t>(point[axis] + 0.0f));
    return hash;
}

}  // namespace

Mesh with_only(const Mesh& mesh, Indices kept) {
    if (kept.empty()) return {.name = mesh.name, .material = mesh.material};
    Mesh result = mesh;
    result.morphs.clear();
    result.indices = std::move(kept);
    Indices& indices = result.indices;
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), mesh.vertices.size());

    Indices moved_to(mesh.vertices.size());
    result.vertices.resize(
        meshopt_optimizeVertexFetchRemap(moved_to.data(), indices.data(), indices.size(), moved_to.size()));
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), moved_to.data());
    meshopt_remapVertexBuffer(result.vertices.data(), mesh.vertices.data(), moved_to.size(), sizeof(Vertex),
                              moved_to.data());
    for_each_vertex_list(result, [&](auto& list) {
        if (list.empty()) return;
        meshopt_remapVertexBuffer(list.data(), list.data(), moved_to.size(), sizeof list[0], moved_to.data());
        list.resize(result.vertices.size());
    });
    for (const MorphTarget& morph : mesh.morphs) {
        result.morphs.push_back({morph.name, morph.channel});
        for (const MorphOffset& offset : morph.offsets) {
            if (moved_to[offset.vertex] == dropped) continue;
            result.morphs.back().offsets.push_back({moved_to[offset.vertex], offset.position, offset.normal});
        }
    }
    return result;
}

DetailLevel simplify(std::span<const Mesh> meshes, int detail) {
    const float size = std::max(bounds_of(meshes).longest_side(), 1e-6f);
    DetailLevel level;
    for (const Mesh& source : meshes) {
        const Mesh mesh = detail > 1 ? without_hard_edges(source) : source;
        const float min_area = min_area_kept * area_of(mesh, mesh.indices);
        const auto share = static_cast<std::size_t>(mesh.indices.size() / std::pow(3.0, detail + 1));
        Indices kept = mesh.indices;
        for (std::size_t wanted = std::max(share, fewest_triangles); 3 * wanted < kept.size(); wanted += wanted / 3) {
            Indices fewer = kept;
            const float error = collapse_edges(mesh, fewer, wanted, allowed_error.at(detail) * size);
            if (area_of(mesh, fewer) < min_area) continue;
            level.error = std::max(level.error, error / size);
            kept = std::move(fewer);
            break;
        }
        level.meshes.push_back(with_only(mesh, std::move(kept)));
        if (detail <= 1) continue;
        Mesh& coarse = level.meshes.back();
        fit_normals(coarse);
        // Where many hard edges have gone, the shading blurs across a triangle, however well its shape fits.
        if (10 * mesh.vertices.size() < 9 * source.vertices.size() && !coarse.indices.empty()) {
            const float blur =
                std::sqrt(3.0f * area_of(coarse, coarse.indices) / static_cast<float>(coarse.indices.size()));
            level.error = std::max(level.error, std::min(blur / size, allowed_error.at(detail)));
        }
    }
    return level;
}

glm::vec3 area_vector(const Mesh& mesh, const std::uint32_t* corners) {
    const auto at = [&](int corner) { return mesh.vertices[corners[corner]].position; };
    return 0.5f * glm::cross(at(1) - at(0), at(2) - at(0));
}

float area_of(const Mesh& mesh, std::span<const std::uint32_t> indices) {
    double area = 0.0;
    for (std::size_t first = 0; first < indices.size(); first += 3)
        area += glm::length(area_vector(mesh, &indices[first]));
    return static_cast<float>(area);
}

float collapse_edges(const Mesh& mesh, std::vector<std::uint32_t>& indices, std::size_t triangles, float max_error) {
    const float* positions = &mesh.vertices[0].position.x;
    const float unit =
        worst_over_mean * std::max(meshopt_simplifyScale(positions, mesh.vertices.size(), sizeof(Vertex)), 1e-12f);
    float error = 0.0f;
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), positions, mesh.vertices.size(),
                                    sizeof(Vertex), std::min(3 * triangles, indices.size()),
                                    std::min(max_error / unit, 1.0f), 0, &error));
    return error * unit;
}

bool is_solid(const Mesh& mesh) {
    // In a watertight mesh each edge is walked once each way, so these terms cancel.
    std::uint64_t open_edges = 0;
    double volume = 0.0;
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        const auto corner = [&](int i) { return mesh.vertices[mesh.indices[first + i % 3]].position; };
        for (int i = 0; i < 3; ++i) {
            const std::uint64_t from = hash_of(corner(i));
            const std::uint64_t to = hash_of(corner(i + 1));
            open_edges += scramble(scramble(from) + to) - scramble(scramble(to) + from);
        }
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2)));
    }
    return open_edges == 0 && volume > 0.0;
}

}  // namespace sinew
