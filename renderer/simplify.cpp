#include "renderer/simplify.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <meshoptimizer.h>

#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

using Indices = std::vector<std::uint32_t>;

/// By level, as a share of the mesh's size.
constexpr std::array<float, detail_levels> allowed_error{0.0f, 0.003f, 0.012f, 0.03f};
constexpr std::size_t fewest_indices = std::size_t{3} * 24;
constexpr std::size_t cheap_enough_indices = std::size_t{3} * 600;

Indices fewer_triangles(const Mesh& mesh, int detail) {
    const std::size_t wanted =
        std::max(static_cast<std::size_t>(mesh.indices.size() / std::pow(3.0, detail)), fewest_indices);
    if (wanted >= mesh.indices.size()) return mesh.indices;

    const float* positions = &mesh.vertices[0].position.x;
    Indices kept(mesh.indices.size());
    kept.resize(meshopt_simplify(kept.data(), mesh.indices.data(), mesh.indices.size(), positions, mesh.vertices.size(),
                                 sizeof(Vertex), wanted, allowed_error[detail], 0, nullptr));
    if (detail == 1 || kept.size() <= std::max(2 * wanted, cheap_enough_indices)) return kept;

    // Seams and hard edges stop edges from collapsing. From far away they no longer matter.
    Indices coarse(kept.size());
    coarse.resize(meshopt_simplifySloppy(coarse.data(), kept.data(), kept.size(), positions, mesh.vertices.size(),
                                         sizeof(Vertex), wanted, allowed_error[detail], nullptr));
    return coarse.empty() ? kept : coarse;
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

Mesh simplify(const Mesh& mesh, int detail) {
    if (mesh.indices.empty()) return {.name = mesh.name, .material = mesh.material};
    Mesh result = mesh;
    result.morphs.clear();
    result.indices = fewer_triangles(mesh, std::clamp(detail, 0, detail_levels - 1));
    Indices& indices = result.indices;
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), mesh.vertices.size());

    constexpr std::uint32_t dropped = ~0U;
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
