#include "import/formats/mesh_tools.h"

#include <cstring>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "import/formats/repair.h"
#include "import/formats/tangents.h"
#include "import/text.h"
#include "sinew/error.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

constexpr std::size_t kept_weights = 4;
constexpr std::uint32_t unused = ~std::uint32_t{0};

float sum_of(std::span<const Influence> influences) {
    float sum = 0.0f;
    for (const Influence& influence : influences) sum += influence.weight;
    return sum;
}

/// Largest first, with a bone that is named twice counted once.
std::vector<Influence> ranked(std::span<const VertexWeight> weights) {
    std::vector<Influence> influences;
    influences.reserve(weights.size());
    for (const VertexWeight& entry : weights) {
        if (!influences.empty() && influences.back().bone == entry.influence.bone) {
            influences.back().weight += entry.influence.weight;
        } else {
            influences.push_back(entry.influence);
        }
    }
    std::sort(influences.begin(), influences.end(), [](const Influence& a, const Influence& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.bone < b.bone;
    });
    return influences;
}

/// Formats that repeat a vertex for each corner would count it many times.
std::size_t count_distinct(const std::vector<glm::vec3>& points) {
    std::set<std::array<float, 3>> places;
    for (const glm::vec3& point : points) {
        if (is_sane(point)) places.insert({point.x, point.y, point.z});
    }
    return places.size();
}

std::size_t drop_broken_triangles(Mesh& mesh) {
    std::size_t kept = 0;
    const auto is_whole = [&mesh](std::uint32_t index) { return is_sane(mesh.vertices[index].position); };
    for (auto corners = mesh.indices.begin(); corners != mesh.indices.end(); corners += 3) {
        if (!std::all_of(corners, corners + 3, is_whole)) continue;
        for (int corner = 0; corner < 3; ++corner) mesh.indices[kept++] = corners[corner];
    }
    const std::size_t dropped = (mesh.indices.size() - kept) / 3;
    mesh.indices.resize(kept);
    return dropped;
}

void complete_normals(Mesh& mesh) {
    std::vector<glm::dvec3> sums(mesh.vertices.size(), glm::dvec3(0.0));
    for (auto corners = mesh.indices.begin(); corners != mesh.indices.end(); corners += 3) {
        const auto corner = [&](int i) { return glm::dvec3(mesh.vertices[corners[i]].position); };
        const glm::dvec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        for (int i = 0; i < 3; ++i) sums[corners[i]] += area;
    }
    for (std::size_t index = 0; index < sums.size(); ++index) {
        glm::vec3& normal = mesh.vertices[index].normal;
        if (is_sane(normal) && glm::length(normal) > 1e-6f) continue;
        normal = glm::length(sums[index]) > 0.0 ? glm::vec3(glm::normalize(sums[index])) : up_axis;
    }
}

template <class Value>
std::size_t hash_bytes(const Value& value) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&value), sizeof value});
}

/// A vertex's bytes, and a digest of what else moves it.
struct WeldKey {
    std::array<char, sizeof(Vertex)> vertex;
    std::size_t morphs;

    bool operator==(const WeldKey&) const = default;
};

struct WeldHash {
    std::size_t operator()(const WeldKey& key) const { return hash_bytes(key.vertex) ^ key.morphs; }
};

void weld(SourceMesh& source) {
    Mesh& mesh = source.mesh;
    std::vector<std::size_t> digests(mesh.vertices.size());
    for (const MorphTarget& morph : mesh.morphs) {
        for (const MorphOffset& offset : morph.offsets) {
            const MorphOffset in_channel{static_cast<std::uint32_t>(morph.channel), offset.position, offset.normal};
            digests[offset.vertex] += hash_bytes(in_channel);
        }
    }

    for_each_vertex_list(mesh, [&digests](const auto& list) {
        for (std::size_t index = 0; index < list.size(); ++index)
            digests[index] = 31 * digests[index] + hash_bytes(list[index]);
    });

    std::unordered_map<WeldKey, std::uint32_t, WeldHash> known(mesh.vertices.size());
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> moved_to(mesh.vertices.size(), unused);
    std::vector<bool> is_kept(mesh.vertices.size());
    for (const std::uint32_t index : mesh.indices) moved_to[index] = 0;
    for (std::size_t index = 0; index < mesh.vertices.size(); ++index) {
        if (moved_to[index] == unused) continue;
        WeldKey key{{}, digests[index]};
        std::memcpy(key.vertex.data(), &mesh.vertices[index], sizeof(Vertex));
        const auto [entry, is_new] = known.try_emplace(key, vertices.size());
        if (is_new) vertices.push_back(mesh.vertices[index]);
        moved_to[index] = entry->second;
        is_kept[index] = is_new;
    }

    for_each_vertex_list(mesh, [&](auto& list) {
        for (std::size_t index = 0; index < list.size(); ++index) {
            if (is_kept[index]) list[moved_to[index]] = list[index];
        }
        if (!list.empty()) list.resize(vertices.size());
    });
    mesh.vertices = std::move(vertices);
    for (std::uint32_t& index : mesh.indices) index = moved_to[index];
    for (MorphTarget& morph : mesh.morphs) {
        std::erase_if(morph.offsets, [&is_kept](const MorphOffset& offset) { return !is_kept[offset.vertex]; });
        for (MorphOffset& offset : morph.offsets) offset.vertex = moved_to[offset.vertex];
    }
    std::erase_if(source.crowded, [&is_kept](const CrowdedVertex& crowded) { return !is_kept[crowded.vertex]; });
    for (CrowdedVertex& crowded : source.crowded) crowded.vertex = moved_to[crowded.vertex];
}

}  // namespace

void check_vertex_count(std::size_t count) {
    if (count > limits::vertices)
        throw Error(fmt::format("it has more than the limit of {} vertices", limits::vertices));
}

void set_weights(SourceMesh& mesh, std::vector<VertexWeight> weights) {
    std::vector<Vertex>& vertices = mesh.mesh.vertices;
    if (mesh.bones.size() > limits::joints) {
        throw Error(fmt::format("a skin has {} joints, and the limit is {}", mesh.bones.size(), limits::joints));
    }
    std::erase_if(weights, [&vertices](const VertexWeight& entry) {
        return entry.vertex >= vertices.size() || !(entry.influence.weight > 0.0f) || !is_sane(entry.influence.weight);
    });
    std::stable_sort(weights.begin(), weights.end(), [](const auto& a, const auto& b) { return a.vertex < b.vertex; });
    mesh.is_skinned = !weights.empty();

    std::vector<glm::vec3> unweighted;
    auto next = weights.begin();
    for (std::uint32_t index = 0; index < vertices.size(); ++index) {
        Vertex& vertex = vertices[index];
        const auto first = next;
        while (next != weights.end() && next->vertex == index) ++next;
        if (first == next) {
            vertex.slots.fill(static_cast<std::uint16_t>(mesh.bones.size()));
            if (mesh.is_skinned) unweighted.push_back(vertex.position);
            continue;
        }
        std::vector<Influence> influences = ranked({first, next});
        const std::span kept = std::span(influences).first(std::min(influences.size(), kept_weights));
        const float total = sum_of(kept);
        vertex.slots.fill(static_cast<std::uint16_t>(kept.front().bone));
        for (std::size_t slot = 0; slot < kept.size(); ++slot) {
            vertex.slots[slot] = static_cast<std::uint16_t>(kept[slot].bone);
            vertex.weights[slot] = kept[slot].weight / total;
        }
        if (influences.size() > kept_weights) mesh.crowded.push_back({index, std::move(influences)});
    }

    if (!mesh.is_skinned || !unweighted.empty()) mesh.bones.push_back(mesh.holder);
    mesh.unweighted_count = count_distinct(unweighted);
}

void finish_meshes(SourceRig& rig) {
    std::size_t vertex_count = 0;
    for (SourceMesh& source : rig.meshes) {
        if (const std::size_t dropped = drop_broken_triangles(source.mesh); dropped > 0) {
            rig.report(Severity::error, fmt::format("left out {} of \"{}\" with a NaN or an infinity for a corner",
                                                    counted(dropped, "triangle"), rig.nodes[source.holder.node].name));
        }
        complete_normals(source.mesh);
        weld(source);
        const SourceMaterial& material = rig.materials[source.mesh.material];
        const SourceMap* normals = material.find(material.find(MapUse::normal) ? MapUse::normal : MapUse::bump);
        if (normals && source.mesh.tangents.empty()) make_tangents(source, normals->placement);
        vertex_count += source.mesh.vertices.size();
        check_vertex_count(vertex_count);
    }
    std::erase_if(rig.meshes, [](const SourceMesh& source) { return source.mesh.indices.empty(); });
}

}  // namespace sinew
