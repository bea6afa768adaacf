#include "import/formats/fbx_losses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include <fmt/core.h>

#include "import/assimp/node_tree.h"

namespace sinew {
namespace {

using Link = FbxObjects::Link;

bool has_curves(const FbxObjects& objects, const FbxRecord& curve_node) {
    return !objects.parts_of(curve_node, "AnimationCurve").empty();
}

/// Exporters often add empty ones, which are left out.
std::vector<const FbxRecord*> layers_of(const FbxObjects& objects, const std::string& take) {
    std::vector<const FbxRecord*> layers;
    for (const FbxRecord* stack : objects.all("AnimationStack")) {
        if (object_name(*stack) != take) continue;
        for (const Link& layer : objects.parts_of(*stack, "AnimationLayer")) {
            const auto is_keyed = [&objects](const Link& node) { return has_curves(objects, *node.object); };
            if (std::ranges::any_of(objects.parts_of(*layer.object, "AnimationCurveNode"), is_keyed))
                layers.push_back(layer.object);
        }
        break;
    }
    return layers;
}

std::vector<const FbxRecord*> shape_channels_of(const FbxObjects& objects, const FbxRecord& model) {
    std::vector<const FbxRecord*> channels;
    for (const Link& geometry : objects.parts_of(model, "Geometry")) {
        for (const Link& deformer : objects.parts_of(*geometry.object, "Deformer")) {
            for (const Link& channel : objects.parts_of(*deformer.object, "Deformer")) {
                if (channel.object->text(2) == "BlendShapeChannel") channels.push_back(channel.object);
            }
        }
    }
    return channels;
}

/// Assimp names a target after its channel or after its shape, depending on the mesh's materials.
bool goes_by(const FbxObjects& objects, const FbxRecord& channel, const std::string& name) {
    const auto is_named = [&name](const Link& shape) { return object_name(*shape.object) == name; };
    return object_name(channel) == name || std::ranges::any_of(objects.parts_of(channel, "Geometry"), is_named);
}

glm::vec3 axis_vector(int axis) {
    return glm::mat3(1.0f)[axis];
}

/// A node's Euler rotation, of which a take keys only some axes.
struct PartlyKeyed {
    std::array<int, 3> order{};  ///< The axes, in the order in which they act.
    std::array<bool, 3> is_keyed{};
    glm::vec3 own_degrees{0.0f};

    /// `keyed` is made of turns about the keyed axes alone, of which there are one or two.
    [[nodiscard]] glm::quat completed(glm::quat keyed) const {
        glm::quat whole = no_rotation;
        for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
            const auto inner = std::find_if(axis + 1, order.rend(), [this](int other) { return is_keyed[other]; });
            glm::quat turn =
                is_keyed[*axis] ? keyed : glm::angleAxis(glm::radians(own_degrees[*axis]), axis_vector(*axis));
            if (is_keyed[*axis] && inner != order.rend()) {
                // The inner turn leaves its own axis alone, so where that goes shows the outer turn.
                const glm::vec3 from = axis_vector(*inner);
                const glm::vec3 to = keyed * from;
                turn = glm::angleAxis(std::atan2(glm::cross(from, to)[*axis], glm::dot(from, to)), axis_vector(*axis));
                keyed = glm::conjugate(turn) * keyed;
            }
            whole *= turn;
        }
        return whole;
    }
};

PartlyKeyed rotation_of(const FbxObjects& objects, const FbxRecord& model, const FbxRecord& curve_node) {
    constexpr std::array<std::array<int, 3>, 6> orders{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    constexpr std::array curve_names{"d|X", "d|Y", "d|Z"};
    const float order = model.property("RotationOrder");
    PartlyKeyed rotation{orders[order > 0.0f && order < 6.0f ? static_cast<std::size_t>(order) : 0]};
    const std::vector<Link> curves = objects.parts_of(curve_node, "AnimationCurve");
    for (int axis = 0; axis < 3; ++axis) {
        rotation.is_keyed[axis] = std::ranges::count(curves, std::string(curve_names[axis]), &Link::property) > 0;
        if (!rotation.is_keyed[axis]) rotation.own_degrees[axis] = model.property("Lcl Rotation", axis);
    }
    return rotation;
}

void complete_keys(const PartlyKeyed& rotation, const std::string& node, aiAnimation& take) {
    for (aiNodeAnim* channel : std::span(take.mChannels, take.mNumChannels)) {
        const std::string name = to_string(channel->mNodeName);
        if (const HelperName helper = split_helper_name(name); helper.node != node || helper.part != "Rotation")
            continue;
        for (aiQuatKey& key : std::span(channel->mRotationKeys, channel->mNumRotationKeys)) {
            const glm::quat whole = rotation.completed(to_glm(key.mValue));
            key.mValue = aiQuaternion(whole.w, whole.x, whole.y, whole.z);
        }
    }
}

}  // namespace

void restore_channel_names(const FbxObjects& objects, const aiScene& scene) {
    std::map<std::string, std::string> channel_names;
    for (const FbxRecord* channel : objects.all("Deformer")) {
        for (const Link& shape : objects.parts_of(*channel, "Geometry")) {
            channel_names[object_name(*channel) + '.' + object_name(*shape.object)] = object_name(*channel);
        }
    }
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        for (aiAnimMesh* target : std::span(mesh->mAnimMeshes, mesh->mNumAnimMeshes)) {
            const auto found = channel_names.find(to_string(target->mName));
            if (found != channel_names.end()) target->mName.Set(found->second);
        }
    }
}

void restore_shape_weights(const FbxObjects& objects, SourceRig& rig) {
    for (const FbxRecord* model : objects.all("Model")) {
        for (const FbxRecord* channel : shape_channels_of(objects, *model)) {
            const float listed = channel->property("DeformPercent");
            const float percent = listed != 0.0f ? listed : channel->child("DeformPercent").number(0);
            if (percent == 0.0f) continue;
            for (SourceMorph& morph : rig.morphs) {
                if (rig.nodes[morph.node].name == object_name(*model) && goes_by(objects, *channel, morph.name))
                    morph.rest = percent / 100.0f;
            }
        }
    }
}

void restore_unkeyed_angles(const FbxObjects& objects, aiAnimation& take) {
    const std::vector<const FbxRecord*> layers = layers_of(objects, to_string(take.mName));
    if (layers.size() != 1) return;
    for (const Link& curve_node : objects.parts_of(*layers.front(), "AnimationCurveNode")) {
        for (const Link& model : objects.owners_of(*curve_node.object, "Model")) {
            if (model.property != "Lcl Rotation" || !has_curves(objects, *curve_node.object)) continue;
            const PartlyKeyed rotation = rotation_of(objects, *model.object, *curve_node.object);
            if (rotation.own_degrees != glm::vec3(0.0f)) complete_keys(rotation, object_name(*model.object), take);
        }
    }
}

void warn_of_layers(const FbxObjects& objects, const SourceClip& clip, SourceRig& rig) {
    const std::size_t count = layers_of(objects, clip.name).size();
    if (count < 2) return;
    rig.report(Severity::warning,
               fmt::format("its {} animation layers are not blended; merge them before exporting", count), clip.name);
}

void warn_of_sparse_curves(const SourceClip& clip, SourceRig& rig) {
    const auto is_sparse = [&clip](const auto& track, float big_change) {
        for (std::size_t key = 1; key < track.times.size(); ++key) {
            const bool in_clip = track.times[key] > clip.start && track.times[key - 1] < clip.start + clip.duration;
            const bool far_apart = (track.times[key] - track.times[key - 1]) * clip.frame_rate > 3.5;
            if (in_clip && far_apart && glm::length(track.values[key] - track.values[key - 1]) > big_change)
                return true;
        }
        return false;
    };
    for (const NodeMotion& motion : clip.nodes) {
        const SourceNode& node = rig.nodes[motion.node];
        const float far = 0.25f * glm::length(node.rest.translation) + 1e-3f;
        for (const TransformTracks& part : motion.parts) {
            if (node.is_equipment) continue;
            if (!is_sparse(part.rotation, 0.1f) && !is_sparse(part.translation, far) && !is_sparse(part.scale, 0.2f))
                continue;
            rig.report(Severity::warning,
                       fmt::format("the keys of \"{}\" are far apart, and Assimp joins them with straight lines; "
                                   "export with baked animation to keep the curves",
                                   node.name),
                       clip.name, node.name);
            return;
        }
    }
}

}  // namespace sinew
