#include "renderer/simplify.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include <meshoptimizer.h>

#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t dropped = ~0U;

/// By level, as a share of the mesh's size.
constexpr std::array allowed_error{0.0f, 0.003f, 0.012f, 0.03f};

/// The further levels are a few pixels high, so they go by triangles in the whole model, whatever the error.
constexpr std::array far_triangles{240.0, 110.0, 48.0};
static_assert(allowed_error.size() + far_triangles.size() == detail_levels);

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

double area_of(const Mesh& mesh) {
    double area = 0.0;
    for (auto corner = mesh.indices.begin(); corner != mesh.indices.end(); corner += 3) {
        const auto at = [&](int i) { return mesh.vertices[corner[i]].position; };
        area += 0.5 * glm::length(glm::cross(at(1) - at(0), at(2) - at(0)));
    }
    return area;
}

/// Collapsing edges keeps limbs apart, where merging by cells would web them. So seams are welded first.
Indices few_triangles(const Mesh& mesh, double triangles) {
    const auto wanted = 3 * static_cast<std::size_t>(std::lround(triangles));
    if (wanted >= mesh.indices.size()) return mesh.indices;
    std::vector<glm::vec3> points;
    points.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) points.push_back(vertex.position);
    Indices welded(mesh.indices.size());
    meshopt_generateShadowIndexBuffer(welded.data(), mesh.indices.data(), welded.size(), points.data(), points.size(),
                                      sizeof points[0], sizeof points[0]);
    // Vertices that are no longer used would still count as seams.
    std::vector<glm::vec3> used(points.size());
    Indices moved_to(points.size());
    used.resize(meshopt_optimizeVertexFetchRemap(moved_to.data(), welded.data(), welded.size(), points.size()));
    meshopt_remapIndexBuffer(welded.data(), welded.data(), welded.size(), moved_to.data());
    meshopt_remapVertexBuffer(used.data(), points.data(), points.size(), sizeof points[0], moved_to.data());

    Indices kept(welded.size());
    kept.resize(meshopt_simplify(kept.data(), welded.data(), welded.size(), &used[0].x, used.size(), sizeof used[0],
                                 wanted, 1.0f, 0, nullptr));
    if (kept.size() > 2 * wanted) {
        kept.resize(meshopt_simplifySloppy(kept.data(), kept.data(), kept.size(), &used[0].x, used.size(),
                                           sizeof used[0], 3 * wanted / 2, 1.0f, nullptr));
    }
    Indices came_from(used.size());
    for (std::uint32_t vertex = 0; vertex < moved_to.size(); ++vertex) {
        if (moved_to[vertex] != dropped) came_from[moved_to[vertex]] = vertex;
    }
    for (std::uint32_t& index : kept) index = came_from[index];
    return kept;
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

/// By vertex, a number that those joined by triangles share. A seam parts them.
Indices islands_of(const Mesh& mesh) {
    Indices islands(mesh.vertices.size());
    std::iota(islands.begin(), islands.end(), 0U);
    const auto root = [&](std::uint32_t vertex) {
        while (islands[vertex] != vertex) vertex = islands[vertex] = islands[islands[vertex]];
        return vertex;
    };
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const std::uint32_t first = root(mesh.indices[corner / 3 * 3]);
        islands[root(mesh.indices[corner])] = first;
    }
    for (std::uint32_t vertex = 0; vertex < islands.size(); ++vertex) islands[vertex] = root(vertex);
    return islands;
}

/// A triangle that was made across a seam would show all of the texture between its corners. So its stray corners
/// become copies, with the UVs of a corner that stays.
Mesh with_seams_mended(Mesh mesh, Indices& kept) {
    const Indices islands = islands_of(mesh);
    std::multimap<std::uint32_t, std::uint32_t> copies;
    for (auto first = kept.begin(); first != kept.end(); first += 3) {
        const std::uint32_t stays = islands[first[1]] == islands[first[2]] ? first[1] : first[0];
        for (std::uint32_t& corner : std::span(first, 3)) {
            if (islands[corner] == islands[stays]) continue;
            Vertex copy = mesh.vertices[corner];
            copy.uv = mesh.vertices[stays].uv;
            for_each_vertex_list(mesh, [corner](auto& list) {
                if (!list.empty()) list.push_back(list[corner]);
            });
            if (!mesh.second_uvs.empty()) mesh.second_uvs.back() = mesh.second_uvs[stays];
            corner = copies.emplace(corner, static_cast<std::uint32_t>(mesh.vertices.size()))->second;
            mesh.vertices.push_back(copy);
        }
    }
    for (MorphTarget& morph : mesh.morphs) {
        for (const MorphOffset& offset : std::vector(morph.offsets)) {
            for (auto [copy, end] = copies.equal_range(offset.vertex); copy != end; ++copy)
                morph.offsets.push_back({copy->second, offset.position, offset.normal});
        }
    }
    return mesh;
}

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

}  // namespace

std::vector<Mesh> simplify(std::span<const Mesh> meshes, int detail, std::span<const Material> materials) {
    detail = std::clamp(detail, 0, detail_levels - 1);
    const auto far_level = detail - std::ssize(allowed_error);
    double area = 1e-30;
    for (const Mesh& mesh : meshes) area += far_level < 0 ? 0.0 : area_of(mesh);
    std::vector<Mesh> simplified;
    for (const Mesh& mesh : meshes) {
        Indices kept = far_level < 0 ? fewer_triangles(mesh, detail)
                                     : few_triangles(mesh, far_triangles[far_level] * area_of(mesh) / area);
        const auto material = static_cast<std::size_t>(mesh.material);
        if (detail > 1 && material < materials.size() && materials[material].texture >= 0) {
            const Mesh mended = with_seams_mended(mesh, kept);
            simplified.push_back(with_only(mended, std::move(kept)));
        } else {
            simplified.push_back(with_only(mesh, std::move(kept)));
        }
    }
    return simplified;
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
