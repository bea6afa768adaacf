#include "sources/skin.h"

#include <limits>

#include <fmt/core.h>

#include "import/text.h"

namespace sinew {
namespace {

/// How unlike two matrices are, in proportion to the second. `size` is a length that counts as far.
float unlikeness(const Affine& a, const Affine& b, float size) {
    float difference = 0.0f;
    float scale = 0.0f;
    for (int row = 0; row < 3; ++row) {
        difference += glm::distance(glm::vec3(a.rows[row]), glm::vec3(b.rows[row]));
        scale += glm::length(glm::vec3(b.rows[row]));
    }
    return difference / scale + glm::distance(a.translation(), b.translation()) / size;
}

/// False if the matrix shrinks the mesh so far that its shape is lost in rounding. Files hide a part until a clip shows
/// it by scaling it nearly to nothing.
bool keeps_shape(const Affine& matrix, const Mesh& mesh) {
    if (!is_invertible(matrix)) return false;
    constexpr std::size_t probes = 16;
    const Affine back = inverse(matrix);
    float error = 0.0f;
    float reach = 0.0f;
    for (std::size_t at = 0; at < mesh.vertices.size(); at += 1 + mesh.vertices.size() / probes) {
        const glm::vec3& point = mesh.vertices[at].position;
        error += glm::distance(transform_point(back, transform_point(matrix, point)), point);
        reach += glm::length(point);
    }
    return error <= 1e-3f * reach;
}

void move_vertices(Mesh& mesh, const Affine& matrix) {
    const Affine back = inverse(matrix);
    const auto turn_normal = [&back](const glm::vec3& n) {
        return glm::vec3(n.x * back.rows[0] + n.y * back.rows[1] + n.z * back.rows[2]);
    };
    for (MorphTarget& morph : mesh.morphs) {
        for (MorphOffset& offset : morph.offsets) {
            offset.position = transform_vector(matrix, offset.position);
            offset.normal = turn_normal(offset.normal) / glm::length(turn_normal(mesh.vertices[offset.vertex].normal));
        }
    }
    for (Vertex& vertex : mesh.vertices) {
        vertex.position = transform_point(matrix, vertex.position);
        vertex.normal = glm::normalize(turn_normal(vertex.normal));
    }
    const bool mirrors = determinant(matrix) < 0.0f;
    for (std::size_t index = 0; index < mesh.tangents.size(); ++index) {
        glm::vec4& tangent = mesh.tangents[index];
        const glm::vec3 along = unit_or(transform_vector(matrix, tangent), left_axis);
        tangent = {unit_across(along, mesh.vertices[index].normal), mirrors ? -tangent.w : tangent.w};
    }
    if (!mirrors) return;
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) std::swap(mesh.indices[at + 1], mesh.indices[at + 2]);
}

class ModelMaker {
public:
    ModelMaker(SourceRig& rig, const JointLayout& layout)
        : rig_(rig),
          layout_(layout),
          rest_(to_model_space(layout.skeleton(), layout.skeleton().rest)),
          slots_by_joint_(rest_.size()) {
        for (const Affine& joint : rest_) size_ = std::max(size_, glm::length(joint.translation()));
    }

    void add(SourceMesh& source) {
        Mesh mesh = std::move(source.mesh);
        std::vector<bool> is_used(source.bones.size());
        for (const Vertex& vertex : mesh.vertices) {
            for (const std::uint16_t bone : vertex.slots) is_used[bone] = true;
        }
        for (const CrowdedVertex& crowded : source.crowded) {
            for (const Influence& influence : crowded.influences) is_used[influence.bone] = true;
        }
        const Affine bind_from_mesh = bind_space(source, mesh, is_used);
        move_vertices(mesh, bind_from_mesh);

        std::vector<std::uint16_t> slots(source.bones.size());
        for (std::size_t bone = 0; bone < slots.size(); ++bone) {
            if (!is_used[bone]) continue;
            if (source.is_skinned) mend(source.bones[bone], bind_from_mesh);
            slots[bone] = slot_for({layout_.scaled_joint_of(source.bones[bone].node),
                                    source.bones[bone].node_from_mesh * inverse(bind_from_mesh)});
        }
        for (Vertex& vertex : mesh.vertices) {
            for (std::uint16_t& slot : vertex.slots) slot = slots[slot];
        }
        for (const CrowdedVertex& crowded : source.crowded) {
            FullWeights& full =
                full_weights.emplace_back(FullWeights{static_cast<int>(model.meshes.size()), crowded.vertex});
            float total = 0.0f;
            for (const Influence& influence : crowded.influences) total += influence.weight;
            for (const Influence& influence : crowded.influences)
                full.slots.emplace_back(slots[influence.bone], influence.weight / total);
        }
        if (source.unweighted_count > 0) {
            const std::string& holder = layout_.skeleton().names[layout_.joint_of(source.holder.node)];
            rig_.report(Severity::warning,
                        fmt::format("\"{}\" has {} with no weights, which will not bend with the skeleton", holder,
                                    counted(source.unweighted_count, "vertex", "vertices")),
                        {}, holder);
        }
        if (mesh.name.empty()) mesh.name = rig_.nodes[source.holder.node].name;
        for (MorphTarget& morph : mesh.morphs) morph.name = layout_.skeleton().channel_names[morph.channel];
        model.meshes.push_back(std::move(mesh));
    }

    Model model;
    std::vector<FullWeights> full_weights;
    std::vector<std::string> singular_joints;

private:
    [[nodiscard]] const Affine& rest_of(int node) const { return rest_[layout_.scaled_joint_of(node)]; }

    /// Where the mesh stood when it was bound. Any matrix would skin alike, but this one makes the inverse of each
    /// slot's matrix the joint's bind pose. Formats differ on it, so the topmost bone decides between them.
    [[nodiscard]] Affine bind_space(const SourceMesh& source, const Mesh& mesh,
                                    const std::vector<bool>& is_used) const {
        const auto hung = [&](bool at_full_size) {
            Affine matrix = source.holder.node_from_mesh;
            for (int node = source.holder.node; node >= 0; node = rig_.nodes[node].parent) {
                Transform rest = rig_.nodes[node].rest;
                if (at_full_size)
                    rest.scale =
                        glm::mix(rest.scale, glm::vec3(1.0f), glm::lessThan(glm::abs(rest.scale), glm::vec3(0.01f)));
                matrix = to_affine(rest) * matrix;
            }
            return matrix;
        };
        Affine as_hung = hung(false);
        if (!keeps_shape(as_hung, mesh)) as_hung = hung(true);
        if (!keeps_shape(as_hung, mesh)) as_hung = rig_.world_from_file;

        Affine by_top_bone = as_hung;
        int top = std::numeric_limits<int>::max();
        for (std::size_t index = 0; index < source.bones.size(); ++index) {
            const SourceBone& bone = source.bones[index];
            if (!is_used[index] || layout_.joint_of(bone.node) >= top) continue;
            const Affine posed = rest_of(bone.node) * bone.node_from_mesh;
            if (!keeps_shape(posed, mesh)) continue;
            by_top_bone = posed;
            top = layout_.joint_of(bone.node);
        }
        const float hung_gap = unlikeness(as_hung, by_top_bone, size_);
        const float file_gap = unlikeness(rig_.world_from_file, by_top_bone, size_);
        if (std::min(hung_gap, file_gap) > 0.4f) return by_top_bone;
        return hung_gap <= file_gap ? as_hung : rig_.world_from_file;
    }

    void mend(SourceBone& bone, const Affine& bind_from_mesh) {
        if (is_invertible(bone.node_from_mesh)) return;
        const Affine& rest = rest_of(bone.node);
        bone.node_from_mesh = is_invertible(rest) ? inverse(rest) * bind_from_mesh : bind_from_mesh;
        const std::string& name = layout_.skeleton().names[layout_.joint_of(bone.node)];
        if (std::find(singular_joints.begin(), singular_joints.end(), name) == singular_joints.end())
            singular_joints.push_back(name);
    }

    std::uint16_t slot_for(const SkinSlot& wanted) {
        std::vector<std::uint16_t>& slots = slots_by_joint_[wanted.joint];
        for (const std::uint16_t slot : slots) {
            if (unlikeness(model.skin[slot].joint_from_bind, wanted.joint_from_bind, size_) < 2e-5f) return slot;
        }
        if (model.skin.size() > std::numeric_limits<std::uint16_t>::max()) {
            throw Error(fmt::format("{}: its meshes bind joints in more than the limit of 65536 ways", rig_.file));
        }
        slots.push_back(static_cast<std::uint16_t>(model.skin.size()));
        model.skin.push_back(wanted);
        return slots.back();
    }

    SourceRig& rig_;
    const JointLayout& layout_;
    std::vector<Affine> rest_;
    std::vector<std::vector<std::uint16_t>> slots_by_joint_;
    float size_ = 1e-6f;
};

}  // namespace

Model make_model(SourceRig& rig, const JointLayout& layout, std::vector<FullWeights>& out_full_weights) {
    ModelMaker maker(rig, layout);
    maker.model.copyright = rig.copyright;
    for (SourceMesh& source : rig.meshes) maker.add(source);
    if (!maker.singular_joints.empty()) {
        rig.report(Severity::error,
                   fmt::format("the bind matrix of {} is singular or has a NaN, so the rest pose is used in its place",
                               listed(maker.singular_joints)),
                   {}, maker.singular_joints.front());
    }
    out_full_weights = std::move(maker.full_weights);
    return std::move(maker.model);
}

}  // namespace sinew
