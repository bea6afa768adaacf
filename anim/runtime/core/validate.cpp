#include "core/validate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/failure.h"
#include "core/foot_downs.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

void require(bool holds, const char* fault) {
    if (!holds) raise_error(Error(fault));
}

void require_at_most(std::size_t count, std::size_t limit, const char* things) {
    if (count > limit) raise_error(Error("it is past the limit of " + std::to_string(limit) + " " + things));
}

/// `least` is -1 where an index may be absent.
bool is_index(int index, std::size_t count, int least = 0) {
    return index >= least && index < static_cast<std::ptrdiff_t>(count);
}

template <class Vector>
bool is_finite(const Vector& vector) {
    float sum = 0.0f;
    for (int axis = 0; axis < Vector::length(); ++axis) sum += vector[axis];
    return std::isfinite(sum);
}

bool is_rotation(const Transform& transform) {
    const glm::quat& q = transform.rotation;
    return std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1.0f) < 0.1f;
}

void validate_skeleton(const Skeleton& skeleton) {
    const std::size_t joints = skeleton.parents.size();
    require(joints > 0, "the skeleton has no joints");
    require_at_most(joints, limits::joints, "joints");
    require_at_most(skeleton.channel_names.size(), 4 * limits::morph_targets, "channels");
    require(skeleton.names.size() == joints && skeleton.rest.size() == joints && skeleton.hidden.size() == joints &&
                skeleton.rest_channels.size() == skeleton.channel_names.size(),
            "the skeleton's lists differ in length");
    for (std::size_t joint = 0; joint < joints; ++joint) {
        require(is_index(skeleton.parents[joint], joint, no_joint), "a joint comes before its parent");
    }
    require(std::ranges::all_of(skeleton.rest, is_rotation), "a rest rotation is not of unit length");
    require(std::ranges::all_of(skeleton.rest_channels, [](float value) { return std::isfinite(value); }),
            "a channel's rest value is not finite");
}

void validate_mesh(const Mesh& mesh, const Model& model, const Skeleton& skeleton) {
    require(is_index(mesh.material, model.materials.size()), "a mesh's material is not there");
    require(mesh.indices.size() % 3 == 0, "a mesh has part of a triangle");
    require(mesh.indices.empty() || std::ranges::max(mesh.indices) < mesh.vertices.size(),
            "a triangle's vertex is not there");
    for (const Vertex& vertex : mesh.vertices) {
        require(std::ranges::max(vertex.slots) < model.skin.size(), "a vertex's skin slot is not there");
        require(is_finite(vertex.position + vertex.normal) && is_finite(vertex.uv) &&
                    std::isfinite(std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0.0f)),
                "a vertex is not finite");
    }
    const std::vector<float>& shares = mesh.dual_quaternion_shares;
    require(shares.empty() || shares.size() == mesh.vertices.size(), "a mesh's dual quaternion shares do not fit it");
    for (const float share : shares) require(share >= 0.0f && share <= 1.0f, "a dual quaternion share is out of range");
    for (const std::size_t count : {mesh.tangents.size(), mesh.second_uvs.size()})
        require(count == 0 || count == mesh.vertices.size(), "a mesh's tangents or second UVs do not fit it");
    require_at_most(mesh.morphs.size(), limits::morph_targets, "morph targets");
    for (const MorphTarget& morph : mesh.morphs) {
        require(is_index(morph.channel, skeleton.channel_names.size()), "a morph target's channel is not there");
        for (const MorphOffset& offset : morph.offsets) {
            require(offset.vertex < mesh.vertices.size(), "a morph target's vertex is not there");
            require(is_finite(offset.position + offset.normal), "a morph target is not finite");
        }
    }
}

void validate_model(const Model& model, const Skeleton& skeleton) {
    std::size_t vertices = 0;
    for (const std::vector<Mesh>* meshes : {&model.meshes, &model.hidden_meshes}) {
        for (const Mesh& mesh : *meshes) {
            require_at_most(vertices += mesh.vertices.size(), limits::vertices, "vertices");
            validate_mesh(mesh, model, skeleton);
        }
    }
    require_at_most(model.skin.size(), std::size_t{1} << 16, "skin slots");
    for (const SkinSlot& slot : model.skin) {
        require(is_index(slot.joint, skeleton.parents.size()), "a skin slot's joint is not there");
        require(std::ranges::all_of(slot.joint_from_bind.rows, is_finite<glm::vec4>), "a bind matrix is not finite");
    }
    for (const Material& material : model.materials) {
        require(is_index(material.texture, model.textures.size(), -1), "a material's texture is not there");
        for_each_map(material, [&model](const TextureMap& map) {
            require(is_index(map.texture, model.textures.size(), -1), "a material's map is not there");
        });
    }
    for (const Texture& texture : model.textures) {
        require(texture.width >= 0 && texture.height >= 0, "a texture's size is negative");
        require_at_most(std::max(texture.width, texture.height), limits::texture_side, "pixels on a texture's side");
        require(texture.width == 0 || texture.bytes.size() == std::size_t{4} * texture.width * texture.height,
                "a texture's pixels do not match its size");
    }
}

void validate_body(const BodyMap& body, const Skeleton& skeleton) {
    const auto require_joints = [&skeleton](std::span<const int> joints, int least) {
        for (const int joint : joints) {
            require(is_index(joint, skeleton.parents.size(), least), "a joint of the body map is not there");
        }
    };
    require_joints(std::array{body.hips, body.head}, no_joint);
    require_joints(body.spine, 0);
    require_joints(body.neck, 0);
    require_at_most(body.arms.size() + body.legs.size(), limits::joints, "limbs");
    for (const Arm& arm : body.arms) {
        require_joints(std::array{arm.clavicle, arm.shoulder, arm.elbow, arm.wrist}, no_joint);
        for (const std::vector<int>& finger : arm.fingers) require_joints(finger, 0);
    }
    for (const Leg& leg : body.legs) {
        require_joints(std::array{leg.hip, leg.knee, leg.ankle}, no_joint);
        require_joints(leg.toes, 0);
        require(is_index(leg.contact_channel, skeleton.channel_names.size(), -1),
                "a foot's contact channel is not there");
    }
}

void validate_clip(const Clip& clip) {
    require(clip.duration >= 0.0f && clip.duration <= limits::clip_seconds + 1.0, "a clip's length is out of range");
    const auto is_inside = [&clip](float time) { return time >= 0.0f && time <= clip.duration; };
    require(std::ranges::all_of(clip.foot_downs, is_inside) &&
                (clip.foot_downs.empty() || goes_round_once(clip.foot_downs)),
            "a clip's foot-downs are unpaired, out of order or outside it");
    require(std::ranges::all_of(clip.events, is_inside, &ClipEvent::time) &&
                std::ranges::is_sorted(clip.events, {}, &ClipEvent::time),
            "a clip's events are out of order or outside it");
    require(std::ranges::all_of(clip.footsteps, is_inside, &Footstep::time), "a clip's footsteps are outside it");
    for (const Placement& root : clip.root_track) {
        require(is_finite(root.position + root.heading), "a clip's root track is not finite");
    }
    for (const FootworkKey& key : clip.footwork)
        require(is_finite(key.left + key.right + key.hips), "a clip's footwork is not finite");
    for (const Locator& locator : clip.locators) {
        require(!locator.times.empty() && locator.times.size() == locator.keys.size(), "a locator lacks keys");
        require(std::ranges::all_of(locator.times, [](float time) { return std::isfinite(time); }) &&
                    std::ranges::is_sorted(locator.times) && std::ranges::all_of(locator.keys, is_rotation),
                "a locator's keys are out of order or not rotations");
    }
}

}  // namespace

void validate(const Description& description) {
    validate_skeleton(description.skeleton);
    require(description.model != nullptr, "the model is null");
    validate_model(*description.model, description.skeleton);
    validate_body(description.body, description.skeleton);
    require_at_most(description.clips.size(), limits::clips, "clips");
    for (const Clip& clip : description.clips) validate_clip(clip);
}

}  // namespace sinew
