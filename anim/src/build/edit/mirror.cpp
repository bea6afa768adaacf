#include "build/edit/mirror.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "data/maths.h"

namespace sinew {
namespace {

/// The others keep their own bone lengths, which may differ a little from their twins'.
std::vector<bool> joints_that_travel(const Skeleton& skeleton, const RawClip& raw) {
    std::vector<bool> travels(raw.joint_count);
    for (int frame = 0; frame < raw.frame_count; ++frame) {
        for (int joint = 0; joint < raw.joint_count; ++joint) {
            const glm::vec3& rest = skeleton.rest[joint].translation;
            if (glm::distance(raw.pose(frame)[joint].translation, rest) > 1e-4f * glm::length(rest) + 1e-6f) {
                travels[joint] = true;
            }
        }
    }
    return travels;
}

/// The twin's change of scale from rest, along the matching axes.
glm::vec3 mirrored_scale(const glm::vec3& rest, const glm::vec3& twin_rest, const glm::vec3& twin_scale,
                         const glm::mat3& twin_from_joint) {
    glm::vec3 scale = rest;
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 along = glm::abs(twin_from_joint[axis]);
        const int match = along.x >= std::max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
        scale[axis] =
            twin_rest[match] == 0.0f ? twin_scale[match] : rest[axis] * (twin_scale[match] / twin_rest[match]);
    }
    return scale;
}

/// Works in model space, so twins need not hang from twins.
void mirror_pose(const Skeleton& skeleton, const Symmetry& symmetry, const std::vector<bool>& travels,
                 std::span<Transform> pose) {
    const std::vector<Transform> source(pose.begin(), pose.end());
    const std::vector<Affine> source_model = to_model_space(skeleton, source);
    const std::vector<glm::mat3> source_axes = model_axes(skeleton, source);
    std::vector<Affine> model(pose.size());
    std::vector<glm::mat3> axes(pose.size());

    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        const Affine parent_model = parent == no_joint ? Affine() : model[parent];
        const glm::mat3 parent_axes = parent == no_joint ? glm::mat3(1.0f) : axes[parent];
        Transform& local = pose[joint];
        if (const int twin = symmetry.twins[joint]; twin != no_joint) {
            const glm::mat3& twin_from_joint = symmetry.twin_from_joint[joint];
            local = skeleton.rest[joint];
            local.scale = mirrored_scale(local.scale, skeleton.rest[twin].scale, source[twin].scale, twin_from_joint);
            const glm::mat3 wanted = reflection(left_axis) * source_axes[twin] * twin_from_joint;
            local.rotation =
                glm::normalize(glm::quat_cast(glm::transpose(parent_axes) * wanted * signs_of(local.scale)));
            if (travels[twin] && std::isnormal(determinant(parent_model))) {
                local.translation = transform_point(inverse(parent_model), reflected(source_model[twin].translation()));
            }
        }
        model[joint] = parent_model * to_affine(local);
        axes[joint] = parent_axes * unit_axes(local);
    }
}

std::vector<int> channel_twins(const Skeleton& skeleton, const BodyMap& body) {
    std::vector<int> twins;
    twins.reserve(skeleton.channel_names.size());
    for (const std::string& name : skeleton.channel_names) twins.push_back(skeleton.find_channel(swap_sides(name)));
    for (std::size_t leg = 0; leg < body.legs.size() / 2 * 2; ++leg) {
        if (body.legs[leg].contact_channel >= 0)
            twins[body.legs[leg].contact_channel] = body.legs[leg ^ 1].contact_channel;
    }
    return twins;
}

template <class Value>
void swap_with_twins(std::span<Value> values, std::span<const int> twins) {
    for (int index = 0; index < std::ssize(values); ++index) {
        if (twins[index] > index) std::swap(values[index], values[twins[index]]);
    }
}

}  // namespace

void mirror_clip(const Skeleton& skeleton, const BodyMap& body, const Symmetry& symmetry, Clip& clip, RawClip& raw) {
    std::vector<bool> travels = joints_that_travel(skeleton, raw);
    if (body.hips != no_joint) travels[body.hips] = true;
    const std::vector<int> channels = channel_twins(skeleton, body);
    for (int frame = 0; frame < raw.frame_count; ++frame) {
        mirror_pose(skeleton, symmetry, travels, raw.pose(frame));
        swap_with_twins(raw.channels(frame), channels);
    }
    swap_with_twins<std::uint8_t>(raw.stepped_joints, symmetry.twins);
    swap_with_twins<std::uint8_t>(raw.stepped_channels, channels);

    // The first right step is now the first left one.
    if (!clip.foot_downs.empty())
        std::rotate(clip.foot_downs.begin(), clip.foot_downs.begin() + 1, clip.foot_downs.end());
    for (Placement& root : clip.root_track) root = {reflected(root.position), -root.heading};
    for (ClipEvent& event : clip.events) event.name = swap_sides(event.name);
    for (Locator& locator : clip.locators) {
        locator.name = swap_sides(locator.name);
        for (Transform& key : locator.keys) {
            key.translation = reflected(key.translation);
            key.rotation = glm::quat(key.rotation.w, key.rotation.x, -key.rotation.y, -key.rotation.z);
        }
    }
}

}  // namespace sinew
