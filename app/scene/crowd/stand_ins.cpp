#include "app/scene/crowd/stand_ins.h"

#include <algorithm>
#include <map>

#include "renderer/skinning.h"

namespace sinew {
namespace {

std::uint16_t strongest_slot(const Mesh& mesh, std::span<const std::uint32_t> triangle) {
    std::map<std::uint16_t, float> pull;
    for (const std::uint32_t index : triangle) {
        for (int i = 0; i < 4; ++i) pull[mesh.vertices[index].slots[i]] += mesh.vertices[index].weights[i];
    }
    return std::ranges::max_element(pull, {}, [](const auto& entry) { return entry.second; })->first;
}

Mesh break_apart(const Mesh& mesh) {
    Mesh parts{.name = mesh.name, .material = mesh.material};
    std::map<std::pair<std::uint32_t, std::uint16_t>, std::uint32_t> copies;
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        const std::span<const std::uint32_t> triangle = std::span(mesh.indices).subspan(first, 3);
        const std::uint16_t slot = strongest_slot(mesh, triangle);
        for (const std::uint32_t index : triangle) {
            const auto copy = copies.try_emplace({index, slot}, parts.vertices.size());
            parts.indices.push_back(copy.first->second);
            if (!copy.second) continue;
            Vertex& vertex = parts.vertices.emplace_back(mesh.vertices[index]);
            if (!mesh.tangents.empty()) parts.tangents.push_back(mesh.tangents[index]);
            if (!mesh.second_uvs.empty()) parts.second_uvs.push_back(mesh.second_uvs[index]);
            vertex.slots = {slot};
            vertex.weights = {1.0f};
        }
    }
    return parts;
}

}  // namespace

Model as_rigid_parts(const Model& model) {
    Model rigid = model;
    for (Mesh& mesh : rigid.meshes) mesh = break_apart(mesh);
    return rigid;
}

Model as_vertex_poses(std::span<const Figure> poses) {
    Model baked = *poses[0].model;
    baked.skin = {SkinSlot{}};
    baked.hidden_meshes.clear();
    for (Mesh& mesh : baked.meshes) {
        mesh.morphs.clear();
        mesh.tangents.clear();  // Morphs do not turn them.
    }

    for (int pose = 0; pose < std::ssize(poses); ++pose) {
        const std::vector<SkinnedVertex> skinned = skin_vertices(poses[pose]);
        auto posed = skinned.begin();
        for (Mesh& mesh : baked.meshes) {
            MorphTarget& target = mesh.morphs.emplace_back(MorphTarget{.channel = pose});
            for (std::uint32_t index = 0; index < mesh.vertices.size(); ++index, ++posed) {
                Vertex& base = mesh.vertices[index];
                if (pose == 0) {
                    base = {posed->position, posed->normal, base.uv, base.colour};
                } else if (posed->position != base.position) {
                    target.offsets.push_back({index, posed->position - base.position, posed->normal - base.normal});
                }
            }
        }
    }
    return baked;
}

std::vector<float> loop_weights(int count, float progress) {
    const float place = std::clamp(progress, 0.0f, 1.0f) * count;
    const auto before = static_cast<int>(place);
    std::vector<float> weights(count, 0.0f);
    weights[before % count] += 1.0f - (place - before);
    weights[(before + 1) % count] += place - before;
    return weights;
}

}  // namespace sinew
