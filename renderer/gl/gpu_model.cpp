#include "renderer/gl/gpu_model.h"

#include <algorithm>

#include <fmt/core.h>

#include "renderer/proxies.h"
#include "sinew/error.h"

namespace sinew::gl {
namespace {

constexpr int morph_row_texels = 4096;  // As in shaders/skin.vert.

/// The morphs' offsets regrouped by vertex, which is how a vertex shader needs them.
struct MorphTable {
    std::vector<glm::ivec2> runs;
    std::vector<glm::vec4> texels;
};

MorphTable group_by_vertex(const Mesh& mesh) {
    MorphTable table;
    table.runs.assign(mesh.vertices.size(), glm::ivec2(0));
    for (const MorphTarget& morph : mesh.morphs) {
        for (const MorphOffset& offset : morph.offsets) ++table.runs[offset.vertex].y;
    }
    int total = 0;
    for (glm::ivec2& run : table.runs) total += std::exchange(run, glm::ivec2(total)).y;

    table.texels.resize((std::size_t{2} * total / morph_row_texels + 1) * morph_row_texels);
    for (const MorphTarget& morph : mesh.morphs) {
        for (const MorphOffset& offset : morph.offsets) {
            const std::size_t entry = table.runs[offset.vertex].y++;
            table.texels[2 * entry] = glm::vec4(offset.position, morph.channel);
            table.texels[2 * entry + 1] = glm::vec4(offset.normal, 0.0f);
        }
    }
    return table;
}

void upload_morphs(Device& device, const Mesh& mesh, GpuMesh& gpu) {
    const MorphTable table = group_by_vertex(mesh);
    const int rows = static_cast<int>(table.texels.size() / morph_row_texels);
    if (std::max(rows, morph_row_texels) > device.texture_side) {
        device.warnings.push_back(fmt::format("mesh '{}': its morphs are too large for this GPU to play", mesh.name));
        return;
    }
    upload(GL_ARRAY_BUFFER, gpu.morph_runs, table.runs, GL_STATIC_DRAW);
    Records{sizeof(glm::ivec2)}.integers(6, 2, 0);
    bind(morph_unit, gpu.morph_offsets);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, morph_row_texels, rows, 0, GL_RGBA, GL_FLOAT, table.texels.data());
    set_sampling(GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE);
    for (const MorphTarget& morph : mesh.morphs) gpu.morph_channels.push_back(morph.channel);
}

Texture upload_texture(const Device& device, const sinew::Texture& source, bool is_colour) {
    Image image = decode(source);
    while (std::max(image.width, image.height) > device.texture_side) image = halve(image);
    Texture texture = upload_image(image, is_colour ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    glGenerateMipmap(GL_TEXTURE_2D);
    constexpr std::array wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    set_sampling(device.software ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR,
                 source.is_blocky ? GL_NEAREST : GL_LINEAR, wraps[static_cast<int>(source.wrap_u)]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[static_cast<int>(source.wrap_v)]);
    return texture;
}

}  // namespace

GpuMesh::GpuMesh(Device& device, const Mesh& mesh, bool is_translucent)
    : index_count(static_cast<int>(mesh.indices.size())),
      material(mesh.material),
      has_tangents(!mesh.tangents.empty()) {
    glBindVertexArray(layout);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices, mesh.indices, GL_STATIC_DRAW);
    upload(GL_ARRAY_BUFFER, vertices, mesh.vertices, GL_STATIC_DRAW);
    const Records vertex{sizeof(Vertex)};
    vertex.floats(0, 3, offsetof(Vertex, position));
    vertex.floats(1, 3, offsetof(Vertex, normal));
    vertex.floats(2, 2, offsetof(Vertex, uv));
    vertex.floats(3, 4, offsetof(Vertex, colour), GL_UNSIGNED_BYTE);
    vertex.integers(4, 4, offsetof(Vertex, slots), GL_UNSIGNED_SHORT);
    vertex.floats(5, 4, offsetof(Vertex, weights));
    if (!mesh.dual_quaternion_shares.empty()) {
        upload(GL_ARRAY_BUFFER, dual_shares, mesh.dual_quaternion_shares, GL_STATIC_DRAW);
        Records{sizeof(float)}.floats(dual_share_attribute, 1, 0);
    }
    if (has_tangents) {
        upload(GL_ARRAY_BUFFER, tangents, mesh.tangents, GL_STATIC_DRAW);
        Records{sizeof(glm::vec4)}.floats(13, 4, 0);
    }
    if (!mesh.second_uvs.empty()) {
        upload(GL_ARRAY_BUFFER, second_uvs, mesh.second_uvs, GL_STATIC_DRAW);
        Records{sizeof(glm::vec2)}.floats(14, 2, 0);
    }
    if (!mesh.morphs.empty()) upload_morphs(device, mesh, *this);
    for (auto corner = mesh.indices.begin(); is_translucent && corner != mesh.indices.end(); corner += 3) {
        const auto at = [&](int i) { return mesh.vertices[corner[i]].position; };
        triangles.push_back(
            {(at(0) + at(1) + at(2)) / 3.0f, mesh.vertices[*corner].slots[0], {corner[0], corner[1], corner[2]}});
    }
}

void GpuMesh::bind(GLuint members) const {
    glBindVertexArray(layout);
    glBindBuffer(GL_ARRAY_BUFFER, members);
    const Records member{sizeof(CrowdMember), true};
    member.affine(8, offsetof(CrowdMember, world_from_model));
    member.floats(11, 3, offsetof(CrowdMember, tint));
    member.integers(12, 1, offsetof(CrowdMember, palette));
}

void GpuMesh::sort_triangles(std::span<const glm::vec4> depth_rows) const {
    std::vector<std::pair<float, std::array<std::uint32_t, 3>>> by_depth;
    by_depth.reserve(triangles.size());
    for (const Triangle& triangle : triangles)
        by_depth.emplace_back(glm::dot(depth_rows[triangle.slot], glm::vec4(triangle.centre, 1.0f)), triangle.corners);
    std::stable_sort(by_depth.begin(), by_depth.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
    std::vector<std::array<std::uint32_t, 3>> corners;
    corners.reserve(by_depth.size());
    for (const auto& triangle : by_depth) corners.push_back(triangle.second);
    glBindVertexArray(layout);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices, corners);
}

GpuModel::GpuModel(Device& device, const Model& source)
    : model(source), bounds(source), device_(device), textures_(source.textures.size()) {
    for (const Mesh& mesh : model.meshes) {
        solid.push_back(is_solid(mesh));
        for (const MorphTarget& morph : mesh.morphs) channel_count = std::max(channel_count, morph.channel + 1);
    }
}

const GpuLevel& GpuModel::level(int detail) {
    detail = std::clamp(detail, 0, detail_levels - 1);
    const auto fill = [this](int index, const DetailLevel& source) {
        GpuLevel& level = levels_[index].emplace();
        level.error = source.error;
        for (const Mesh& mesh : source.meshes) {
            level.meshes.emplace_back(device_, mesh, material(mesh.material).is_translucent);
            level.triangles += static_cast<int>(mesh.indices.size() / 3);
        }
    };
    if (levels_[detail]) return *levels_[detail];
    if (detail < first_proxy_level) {
        fill(detail, simplify(model.meshes, detail));
    } else {
        const Proxies proxies = make_proxies(model, level(first_proxy_level - 1).triangles);
        proxy_material_ = proxies.material;
        for (int index = first_proxy_level; index < detail_levels; ++index)
            fill(index, proxies.levels[index - first_proxy_level]);
    }
    return *levels_[detail];
}

GLuint GpuModel::texture(int index, bool is_colour) {
    if (static_cast<std::size_t>(index) >= textures_.size()) return 0;
    TextureSlot& slot = textures_[index][is_colour];
    if (!std::exchange(slot.tried, true)) {
        try {
            slot.texture = upload_texture(device_, model.textures[index], is_colour);
        } catch (const Error& error) {
            device_.warnings.emplace_back(error.what());
        }
    }
    return slot.texture ? GLuint{*slot.texture} : 0;
}

const Material& GpuModel::material(int index) const {
    static const Material plain;
    if (index == Proxies::material_index) return proxy_material_;
    return static_cast<std::size_t>(index) < model.materials.size() ? model.materials[index] : plain;
}

}  // namespace sinew::gl
