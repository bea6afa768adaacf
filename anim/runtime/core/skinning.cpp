#include "sinew/skinning.h"

#include <algorithm>
#include <cmath>

#include "core/failure.h"
#include "sinew/maths.h"
#include "sinew/names.h"
#include "sinew/spec.h"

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

void apply_morphs(const Mesh& mesh, std::span<const float> channels, std::span<SkinnedVertex> vertices) {
    for (const MorphTarget& morph : mesh.morphs) {
        if (static_cast<std::size_t>(morph.channel) >= channels.size() || channels[morph.channel] == 0.0f) continue;
        for (const MorphOffset& offset : morph.offsets) {
            vertices[offset.vertex].position += channels[morph.channel] * offset.position;
            vertices[offset.vertex].normal += channels[morph.channel] * offset.normal;
        }
    }
}

void split_palette(const Model& model, std::span<const Affine> palette, std::span<RigidAndStretch> split) {
    for (std::size_t slot = 0; slot < std::min(split.size(), model.skin.size()); ++slot) {
        const glm::vec3 pivot = inverse(model.skin[slot].joint_from_bind).translation();
        split[slot] = split_rigid(palette[slot], std::isfinite(glm::length(pivot)) ? pivot : glm::vec3(0.0f));
    }
}

}  // namespace

Model bind_model(Model model, const Skeleton& own, const Skeleton& skeleton) {
    for (SkinSlot& slot : model.skin) {
        if (static_cast<std::size_t>(slot.joint) >= own.names.size())
            raise_error(Error("the model is not on the skeleton given as its own"));
        slot.joint = joint_named(skeleton, own.names[slot.joint], {});
    }
    const auto bind_morphs = [&](Mesh& mesh) {
        for (MorphTarget& morph : mesh.morphs) {
            const auto channel = static_cast<std::size_t>(morph.channel);
            morph.channel = channel < own.channel_names.size() ? skeleton.find_channel(own.channel_names[channel]) : -1;
        }
        std::erase_if(mesh.morphs, [](const MorphTarget& morph) { return morph.channel < 0; });
    };
    std::ranges::for_each(model.meshes, bind_morphs);
    std::ranges::for_each(model.hidden_meshes, bind_morphs);
    return model;
}

bool fill_palette(const Model& model, std::span<const Affine> model_pose, std::span<Affine> palette) noexcept {
    const auto is_posed = [&](const SkinSlot& slot) {
        return static_cast<std::size_t>(slot.joint) < model_pose.size();
    };
    if (palette.size() < model.skin.size() || !std::ranges::all_of(model.skin, is_posed)) return false;
    std::ranges::transform(model.skin, palette.begin(),
                           [&](const SkinSlot& slot) { return model_pose[slot.joint] * slot.joint_from_bind; });
    return true;
}

RigidAndStretch split_rigid(const Affine& matrix, const glm::vec3& pivot) noexcept {
    const glm::quat rotation = glm::normalize(decompose(matrix).rotation);
    const glm::vec3 translation = transform_point(matrix, pivot) - rotation * pivot;
    const glm::quat undo = glm::conjugate(rotation);
    return {as_vec4(rotation), as_vec4(0.5f * (as_quat(glm::vec4(translation, 0.0f)) * rotation)),
            to_affine(Transform{-(undo * translation), undo}) * matrix};
}

std::vector<RigidAndStretch> split_rigid(const Model& model, std::span<const Affine> palette) {
    std::vector<RigidAndStretch> split(palette.size());
    split_palette(model, palette, split);
    return split;
}

Skinner::Skinner(const Model& model, bool all_dual_quaternions)
    : model_(&model), all_dual_quaternions_(all_dual_quaternions) {
    for (const Mesh& mesh : model.meshes) {
        vertices_.resize(vertices_.size() + mesh.vertices.size());
        if (all_dual_quaternions || !mesh.dual_quaternion_shares.empty())
            split_.resize(std::max<std::size_t>(model.skin.size(), 1));
    }
}

std::span<const SkinnedVertex> Skinner::skin(std::span<const Affine> palette,
                                             std::span<const float> channels) noexcept {
    if (palette.empty() || palette.size() < model_->skin.size()) return {};
    split_palette(*model_, palette, split_);
    std::span<SkinnedVertex> out = vertices_;
    for (const Mesh& mesh : model_->meshes) {
        std::ranges::transform(mesh.vertices, out.begin(), [](const Vertex& vertex) {
            return SkinnedVertex{vertex.position, vertex.normal};
        });
        apply_morphs(mesh, channels, out);
        for (std::size_t index = 0; index < mesh.vertices.size(); ++index) {
            const Vertex& vertex = mesh.vertices[index];
            Affine matrix = blend_matrices(vertex, [&](int slot) -> const Affine& { return palette[slot]; });
            const float own_share = mesh.dual_quaternion_shares.empty() ? 0.0f : mesh.dual_quaternion_shares[index];
            if (const float share = all_dual_quaternions_ ? 1.0f : own_share; share > 0.0f) {
                const Affine dual = blend_dual_quaternions(vertex, split_);
                for (int row = 0; row < 3; ++row) matrix.rows[row] = glm::mix(matrix.rows[row], dual.rows[row], share);
            }
            out[index] = {transform_point(matrix, out[index].position), transform_normal(matrix, out[index].normal)};
        }
        out = out.subspan(mesh.vertices.size());
    }
    return vertices_;
}

}  // namespace sinew
