#include "clips/mirror.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "sinew/maths.h"

namespace sinew {
namespace {

/// The others keep their own bone lengths, which may differ a little from their counterparts'.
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

/// The counterpart's change of scale from rest, along the matching axes.
glm::vec3 mirrored_scale(const glm::vec3& rest, const glm::vec3& counterpart_rest, const glm::vec3& counterpart_scale,
                         const glm::mat3& counterpart_from_joint) {
    glm::vec3 scale = rest;
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 along = glm::abs(counterpart_from_joint[axis]);
        const int match = along.x >= std::max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
        scale[axis] = counterpart_rest[match] == 0.0f
                          ? counterpart_scale[match]
                          : rest[axis] * (counterpart_scale[match] / counterpart_rest[match]);
    }
    return scale;
}

/// Works in model space, so counterparts need not hang from counterparts.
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
        if (const int counterpart = symmetry.counterparts[joint]; counterpart != no_joint) {
            const glm::mat3& counterpart_from_joint = symmetry.counterpart_from_joint[joint];
            local = skeleton.rest[joint];
            local.scale = mirrored_scale(local.scale, skeleton.rest[counterpart].scale, source[counterpart].scale,
                                         counterpart_from_joint);
            const glm::mat3 wanted = reflection(left_axis) * source_axes[counterpart] * counterpart_from_joint;
            local.rotation =
                glm::normalize(glm::quat_cast(glm::transpose(parent_axes) * wanted * signs_of(local.scale)));
            if (travels[counterpart] && std::isnormal(determinant(parent_model))) {
                local.translation =
                    transform_point(inverse(parent_model), reflected(source_model[counterpart].translation()));
            }
        }
        model[joint] = parent_model * to_affine(local);
        axes[joint] = parent_axes * unit_axes(local);
    }
}

std::vector<int> channel_counterparts(const Skeleton& skeleton, const BodyMap& body) {
    std::vector<int> counterparts;
    counterparts.reserve(skeleton.channel_names.size());
    for (const std::string& name : skeleton.channel_names)
        counterparts.push_back(skeleton.find_channel(swap_sides(name)));
    for (std::size_t leg = 0; leg < body.legs.size() / 2 * 2; ++leg) {
        if (body.legs[leg].contact_channel >= 0)
            counterparts[body.legs[leg].contact_channel] = body.legs[leg ^ 1].contact_channel;
    }
    return counterparts;
}

template <class Value>
void swap_with_counterparts(std::span<Value> values, std::span<const int> counterparts) {
    for (int index = 0; index < std::ssize(values); ++index) {
        if (counterparts[index] > index) std::swap(values[index], values[counterparts[index]]);
    }
}

}  // namespace

void mirror_clip(const Skeleton& skeleton, const BodyMap& body, const Symmetry& symmetry, Clip& clip, RawClip& raw) {
    std::vector<bool> travels = joints_that_travel(skeleton, raw);
    if (body.hips != no_joint) travels[body.hips] = true;
    const std::vector<int> channels = channel_counterparts(skeleton, body);
    for (int frame = 0; frame < raw.frame_count; ++frame) {
        mirror_pose(skeleton, symmetry, travels, raw.pose(frame));
        swap_with_counterparts(raw.channels(frame), channels);
    }
    swap_with_counterparts<std::uint8_t>(raw.stepped_joints, symmetry.counterparts);
    swap_with_counterparts<std::uint8_t>(raw.stepped_channels, channels);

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
