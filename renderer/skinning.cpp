#include "renderer/skinning.h"

#include <algorithm>
#include <cmath>

#include "sinew/maths.h"

namespace sinew {
namespace {

Affine blend_matrices(const Vertex& vertex, const auto& matrix_of) {
    Affine sum{{glm::vec4(0.0f), glm::vec4(0.0f), glm::vec4(0.0f)}};
    for (int i = 0; i < 4; ++i) {
        const Affine& matrix = matrix_of(vertex.slots[i]);
        for (int row = 0; row < 3; ++row) sum.rows[row] += vertex.weights[i] * matrix.rows[row];
    }
    return sum;
}

glm::quat as_quat(const glm::vec4& xyzw) {
    return {xyzw.w, xyzw.x, xyzw.y, xyzw.z};
}

glm::vec4 as_vec4(const glm::quat& q) {
    return {q.x, q.y, q.z, q.w};
}

Affine blend_dual_quaternions(const Vertex& vertex, std::span<const RigidAndStretch> palette) {
    glm::vec4 real(0.0f);
    glm::vec4 dual(0.0f);
    for (int i = 0; i < 4; ++i) {
        const RigidAndStretch& entry = palette[vertex.slots[i]];
        const bool opposed = glm::dot(entry.real, palette[vertex.slots[0]].real) < 0.0f;
        const float weight = opposed ? -vertex.weights[i] : vertex.weights[i];
        real += weight * entry.real;
        dual += weight * entry.dual;
    }
    const float length = glm::length(real);
    const glm::quat rotation = as_quat(real / length);
    const glm::vec3 translation = 2.0f * glm::vec3(as_vec4(as_quat(dual / length) * glm::conjugate(rotation)));
    const Affine stretch = blend_matrices(vertex, [&](int slot) -> const Affine& { return palette[slot].stretch; });
    return to_affine(Transform{translation, rotation}) * stretch;
}

/// By the inverse transpose, less the division, so that it stays finite when an axis collapses.
glm::vec3 transform_normal(const Affine& matrix, const glm::vec3& normal) {
    const glm::vec3 a(matrix.rows[0]);
    const glm::vec3 b(matrix.rows[1]);
    const glm::vec3 c(matrix.rows[2]);
    const glm::vec3 turned(glm::dot(glm::cross(b, c), normal), glm::dot(glm::cross(c, a), normal),
                           glm::dot(glm::cross(a, b), normal));
    const float length = glm::length(turned);
    if (!(length > 0.0f)) return up_axis;
    return turned / (determinant(matrix) < 0.0f ? -length : length);
}

void apply_morphs(const Mesh& mesh, std::span<const float> channels, std::span<SkinnedVertex> vertices) {
    for (const MorphTarget& morph : mesh.morphs) {
        if (static_cast<std::size_t>(morph.channel) >= channels.size() || channels[morph.channel] == 0.0f) continue;
        for (const MorphOffset& offset : morph.offsets) {
            vertices[offset.vertex].position += channels[morph.channel] * offset.position;
            vertices[offset.vertex].normal += channels[morph.channel] * offset.normal;
        }
    }
}

}  // namespace

RigidAndStretch split_rigid(const Affine& matrix, const glm::vec3& pivot) noexcept {
    const glm::quat rotation = glm::normalize(decompose(matrix).rotation);
    const glm::vec3 translation = transform_point(matrix, pivot) - rotation * pivot;
    const glm::quat undo = glm::conjugate(rotation);
    return {as_vec4(rotation), as_vec4(0.5f * (as_quat(glm::vec4(translation, 0.0f)) * rotation)),
            to_affine(Transform{-(undo * translation), undo}) * matrix};
}

std::vector<RigidAndStretch> split_rigid(const Model& model, std::span<const Affine> palette) {
    std::vector<RigidAndStretch> split(palette.size());
    for (std::size_t slot = 0; slot < std::min(palette.size(), model.skin.size()); ++slot) {
        const glm::vec3 pivot = inverse(model.skin[slot].joint_from_bind).translation();
        split[slot] = split_rigid(palette[slot], std::isfinite(glm::length(pivot)) ? pivot : glm::vec3(0.0f));
    }
    return split;
}

bool uses_dual_quaternions(const Figure& figure) noexcept {
    const auto asks = [](const Mesh& mesh) { return !mesh.dual_quaternion_shares.empty(); };
    return figure.skinning == Skinning::dual_quaternion || std::ranges::any_of(figure.model->meshes, asks);
}

std::vector<SkinnedVertex> skin_vertices(const Figure& figure) {
    std::vector<SkinnedVertex> skinned;
    if (!figure.model) return skinned;
    std::vector<Affine> palette = figure.palette;
    palette.resize(std::max<std::size_t>(figure.model->skin.size(), 1));
    const auto split =
        uses_dual_quaternions(figure) ? split_rigid(*figure.model, palette) : std::vector<RigidAndStretch>();

    for (const Mesh& mesh : figure.model->meshes) {
        for (const Vertex& vertex : mesh.vertices) skinned.push_back({vertex.position, vertex.normal});
        const std::span<SkinnedVertex> out = std::span(skinned).last(mesh.vertices.size());
        apply_morphs(mesh, figure.channels, out);
        for (std::size_t i = 0; i < out.size(); ++i) {
            const Vertex& vertex = mesh.vertices[i];
            Affine skin = blend_matrices(vertex, [&](int slot) -> const Affine& { return palette[slot]; });
            const float own_share = mesh.dual_quaternion_shares.empty() ? 0.0f : mesh.dual_quaternion_shares[i];
            if (const float share = figure.skinning == Skinning::dual_quaternion ? 1.0f : own_share; share > 0.0f) {
                const Affine dual = blend_dual_quaternions(vertex, split);
                for (int row = 0; row < 3; ++row) skin.rows[row] = glm::mix(skin.rows[row], dual.rows[row], share);
            }
            const Affine world_from_bind = figure.world_from_model * skin;
            out[i] = {transform_point(world_from_bind, out[i].position),
                      transform_normal(world_from_bind, out[i].normal)};
        }
    }
    return skinned;
}

SkinBounds::SkinBounds(const Model& model) : slots_(std::max<std::size_t>(model.skin.size(), 1)) {
    for (const Mesh& mesh : model.meshes) {
        std::vector<Bounds> reach;
        reach.reserve(mesh.vertices.size());
        for (const Vertex& vertex : mesh.vertices) reach.push_back({vertex.position, vertex.position});
        for (const MorphTarget& morph : mesh.morphs) {
            for (const MorphOffset& offset : morph.offsets) {
                reach[offset.vertex].add(mesh.vertices[offset.vertex].position + offset.position);
            }
        }
        for (std::size_t i = 0; i < reach.size(); ++i) {
            for (int k = 0; k < 4; ++k) {
                if (mesh.vertices[i].weights[k] > 0.0f) slots_[mesh.vertices[i].slots[k]].add(reach[i]);
            }
        }
    }
}

Bounds SkinBounds::posed(std::span<const Affine> palette) const noexcept {
    Bounds all;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        all.add(slot < palette.size() ? transform_bounds(palette[slot], slots_[slot]) : slots_[slot]);
    }
    return all;
}

}  // namespace sinew
