#include "import/formats/tangents.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr std::uint32_t no_twin = 0;  // A twin comes after its original, so it is never the first vertex.

std::uint32_t copy_vertex(Mesh& mesh, std::uint32_t index) {
    for_each_vertex_list(mesh, [index](auto& list) {
        if (!list.empty()) list.push_back(list[index]);
    });
    mesh.vertices.push_back(mesh.vertices[index]);
    return static_cast<std::uint32_t>(mesh.vertices.size() - 1);
}

template <class Entry>
void copy_for_twins(std::vector<Entry>& entries, std::span<const std::uint32_t> twins) {
    for (std::size_t at = 0, count = entries.size(); at < count; ++at) {
        const std::uint32_t twin = twins[entries[at].vertex];
        if (twin == no_twin) continue;
        entries.push_back(entries[at]);
        entries.back().vertex = twin;
    }
}

}  // namespace

void make_tangents(SourceMesh& source, const TextureMap& normal_map) {
    Mesh& mesh = source.mesh;
    mesh.tangents.assign(mesh.vertices.size(), glm::vec4(0.0f));
    std::vector<std::uint32_t> twins(mesh.vertices.size(), no_twin);
    for (auto corners = mesh.indices.begin(); corners != mesh.indices.end(); corners += 3) {
        std::array<glm::vec3, 3> points{};
        std::array<glm::vec2, 3> uvs{};
        for (int i = 0; i < 3; ++i) {
            const Vertex& vertex = mesh.vertices[corners[i]];
            points[i] = vertex.position;
            uvs[i] = normal_map.place(normal_map.uses_second_uvs ? mesh.second_uvs[corners[i]] : vertex.uv);
        }
        const glm::vec2 first = uvs[1] - uvs[0];
        const glm::vec2 second = uvs[2] - uvs[0];
        const float area = first.x * second.y - first.y * second.x;
        const glm::vec3 along = ((points[1] - points[0]) * second.y - (points[2] - points[0]) * first.y) / area;
        if (!std::isfinite(glm::length(along))) continue;
        const float side = area < 0.0f ? 1.0f : -1.0f;  // V runs down the picture, and the map's +Y up it.

        for (int i = 0; i < 3; ++i) {
            std::uint32_t& index = corners[i];
            if (mesh.tangents[index].w == -side) {
                if (twins[index] == no_twin) {
                    twins[index] = copy_vertex(mesh, index);
                    mesh.tangents.back() = glm::vec4(0.0f);
                }
                index = twins[index];
            }
            const auto edge = [&](int to) { return unit_or(points[(i + to) % 3] - points[i], up_axis); };
            const float angle = std::acos(std::clamp(glm::dot(edge(1), edge(2)), -1.0f, 1.0f));
            const glm::vec3 flat = unit_across(along, glm::normalize(mesh.vertices[index].normal));
            mesh.tangents[index] = {glm::vec3(mesh.tangents[index]) + angle * flat, side};
        }
    }
    for (std::size_t index = 0; index < mesh.tangents.size(); ++index) {
        glm::vec4& tangent = mesh.tangents[index];
        tangent = {unit_across(tangent, glm::normalize(mesh.vertices[index].normal)), tangent.w < 0.0f ? -1.0f : 1.0f};
    }
    for (MorphTarget& morph : mesh.morphs) copy_for_twins(morph.offsets, twins);
    copy_for_twins(source.crowded, twins);
}

}  // namespace sinew
