#include "import/formats/change_basis.h"

#include <cmath>

#include "sinew/error.h"

namespace sinew {
namespace {

glm::vec3 axis_named(const std::string& name) {
    const bool negative = name.front() == '-';
    if (name.size() != (negative ? 2U : 1U) || name.back() < 'x' || name.back() > 'z') {
        throw Error("the up axis \"" + name + "\" is not x, y, z, -x, -y or -z");
    }
    glm::vec3 axis(0.0f);
    axis[name.back() - 'x'] = negative ? -1.0f : 1.0f;
    return axis;
}

/// Half a turn about Z for a file that is upside down, so that it still faces the same way.
glm::quat turn_upright(const glm::vec3& up) {
    return up.y < -0.5f ? glm::quat(0.0f, forward_axis) : rotation_between(up, up_axis);
}

template <class Value, class Change>
void change_track(Track<Value>& track, const Change& change) {
    for (Value& value : track.values) value = change(value);
    for (Value& tangent : track.tangents) tangent = change(tangent);
}

bool keeps_scale(const NodeMotion& motion, float scale) {
    const Track<glm::vec3>& track = motion.tracks.scale;
    return !track.moves() && glm::distance(track.values.front(), glm::vec3(scale)) <= 2e-3f * scale;
}

/// By node, the part of its scale that only converts units. The test is strict because a model and its
/// clip files must come to the same answer.
std::vector<float> unit_scales(const SourceRig& rig) {
    std::vector<float> scales(rig.nodes.size(), 1.0f);
    std::vector<bool> in_body(rig.nodes.size());
    for (const SourceClip& clip : rig.clips) {
        for_each_track(clip, [&in_body](const auto& track, int node) {
            if (node >= 0 && track.moves()) in_body[node] = true;
        });
    }
    for (std::size_t index = 0; index < rig.nodes.size(); ++index) {
        const SourceNode& node = rig.nodes[index];
        const bool under_body = node.parent >= 0 && in_body[node.parent];
        in_body[index] = in_body[index] || under_body || node.is_bone;
        const float scale = node.rest.scale.x;
        const bool far_from_one = scale > 2.0f || (scale < 0.5f && scale > 1e-6f);
        if (!under_body && far_from_one && is_uniform(node.rest.scale)) scales[index] = scale;
        if (node.parent >= 0 && node.inherit == Inherit::compensated) scales[node.parent] = 1.0f;
    }
    for (const SourceClip& clip : rig.clips) {
        for (const NodeMotion& motion : clip.nodes) {
            if (!keeps_scale(motion, scales[motion.node])) scales[motion.node] = 1.0f;
        }
    }
    return scales;
}

/// The change of basis as one node's local transform meets it.
struct LocalChange {
    glm::vec3 mirror;
    float parent_unit;  ///< Metres per unit of the parent's space.
    float own_scale;    ///< What is taken out of the node's scale.

    [[nodiscard]] glm::vec3 translation(const glm::vec3& value) const { return value * mirror * parent_unit; }
    [[nodiscard]] glm::quat rotation(const glm::quat& value) const {
        return {value.w, glm::vec3(value.x, value.y, value.z) * mirror * (mirror.x * mirror.y * mirror.z)};
    }

    void apply(Transform& rest) const {
        rest = {translation(rest.translation), rotation(rest.rotation), rest.scale / own_scale};
    }
    void apply(TransformTracks& tracks) const {
        change_track(tracks.translation, [this](const glm::vec3& value) { return translation(value); });
        change_track(tracks.rotation, [this](const glm::quat& value) { return rotation(value); });
        change_track(tracks.scale, [this](const glm::vec3& value) { return value / own_scale; });
    }
    void apply(SourceBone& bone) const {
        bone.node_from_mesh = to_affine(Transform{.scale = mirror * parent_unit * own_scale}) * bone.node_from_mesh;
    }
};

}  // namespace

void change_basis(SourceRig& rig, const FileSpace& declared, const SpaceOverrides& overrides) {
    const float unit = overrides.unit ? static_cast<float>(*overrides.unit) : declared.unit.value_or(1.0f);
    const Transform upright{.rotation = turn_upright(overrides.up.empty() ? declared.up : axis_named(overrides.up))};
    glm::vec3 mirror(1.0f);
    if (overrides.left_handed || declared.left_handed) {
        mirror -= 2.0f * glm::round(glm::abs(glm::conjugate(upright.rotation) * forward_axis));
    }
    rig.unit_is_known = overrides.unit || declared.unit;
    rig.world_from_file = to_affine(Transform{.rotation = upright.rotation, .scale = mirror * unit});

    const std::vector<float> scales = unit_scales(rig);
    std::vector<LocalChange> changes;
    changes.reserve(rig.nodes.size());
    for (SourceNode& node : rig.nodes) {
        const float parent_unit = node.parent < 0 ? unit : changes[node.parent].parent_unit * scales[node.parent];
        changes.push_back({mirror, parent_unit, scales[changes.size()]});
        changes.back().apply(node.rest);
        if (node.parent < 0) node.rest = concatenate(upright, node.rest);
    }
    for (SourceClip& clip : rig.clips) {
        for (NodeMotion& motion : clip.nodes) {
            changes[motion.node].apply(motion.tracks);
            if (rig.nodes[motion.node].parent >= 0 || upright.rotation == no_rotation) continue;
            const auto turn = [&upright](const auto& value) { return upright.rotation * value; };
            change_track(motion.tracks.translation, turn);
            change_track(motion.tracks.rotation, turn);
        }
    }
    for (SourceMesh& mesh : rig.meshes) {
        changes[mesh.holder.node].apply(mesh.holder);
        for (SourceBone& bone : mesh.bones) changes[bone.node].apply(bone);
    }
}

}  // namespace sinew
