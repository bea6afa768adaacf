#include "app/scene/scenes/bodies/physique.h"

#include <optional>

#include "sinew/maths.h"
#include "sinew/project.h"

namespace sinew {
namespace {

Affine stretch_along(const glm::vec3& bone, float length, float girth) {
    const glm::vec3 axis = unit_or(bone, up_axis);
    Affine stretch;
    for (int row = 0; row < 3; ++row) {
        stretch.rows[row] = girth * stretch.rows[row] + glm::vec4((length - girth) * axis[row] * axis, 0.0f);
    }
    return stretch;
}

/// By joint: how the skin round it is stretched, in model space.
std::vector<Affine> stretches_for(const Skeleton& skeleton, const BodyMap& body, std::span<const Affine> rest,
                                  const Physique& physique) {
    std::vector<std::optional<Affine>> own(skeleton.joint_count());
    const auto stretch = [&](int joint, int next, float length, float girth) {
        if (joint == no_joint) return;
        own[joint] = stretch_along(next == no_joint ? up_axis : rest[next].translation() - rest[joint].translation(),
                                   length, girth);
    };
    const float extremities = 0.5f * (1.0f + physique.girth);
    stretch(body.hips, body.head, physique.trunk, physique.girth);
    stretch(body.head, no_joint, physique.head, physique.head);
    for (const Leg& leg : body.legs) {
        stretch(leg.hip, leg.knee, physique.legs, physique.girth);
        stretch(leg.knee, leg.ankle, physique.legs, physique.girth);
        stretch(leg.ankle, no_joint, extremities, extremities);
    }
    for (const Arm& arm : body.arms) {
        stretch(arm.shoulder, arm.elbow, physique.arms, physique.girth);
        stretch(arm.elbow, arm.wrist, physique.arms, physique.girth);
        stretch(arm.wrist, no_joint, extremities, extremities);
    }
    std::vector<Affine> stretches;
    stretches.reserve(own.size());
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        stretches.push_back(own[joint].value_or(parent == no_joint ? Affine{} : stretches[parent]));
    }
    return stretches;
}

/// Moves the joints and stretches the skin's bind matrices to match. Axes and rest rotations are kept.
void reshape(Skeleton& skeleton, Model& model, const BodyMap& body, const Physique& physique) {
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    const std::vector<Affine> stretches = stretches_for(skeleton, body, rest, physique);
    const auto in_joint_space = [&](int joint) {
        Affine axes = rest[joint];
        for (glm::vec4& row : axes.rows) row.w = 0.0f;
        const Affine stretch = inverse(axes) * stretches[joint] * axes;
        return std::isfinite(determinant(stretch)) ? stretch : Affine{};
    };
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        glm::vec3& offset = skeleton.rest[joint].translation;
        if (skeleton.parents[joint] != no_joint)
            offset = transform_vector(in_joint_space(skeleton.parents[joint]), offset);
    }
    for (const Leg& leg : body.legs) {
        if (leg.knee == no_joint || leg.ankle == no_joint || skeleton.is_under(leg.ankle, leg.knee)) continue;
        const std::vector<Affine> moved = to_model_space(skeleton, skeleton.rest);
        const glm::vec3 shin = rest[leg.ankle].translation() - rest[leg.knee].translation();
        const int parent = skeleton.parents[leg.ankle];
        skeleton.rest[leg.ankle].translation = transform_point(parent == no_joint ? Affine{} : inverse(moved[parent]),
                                                               moved[leg.knee].translation() + physique.legs * shin);
    }

    for (SkinSlot& slot : model.skin) slot.joint_from_bind = in_joint_space(slot.joint) * slot.joint_from_bind;
}

}  // namespace

Description with_physique(const Project& project, const Physique& physique, std::span<const std::string> clips) {
    const Description& own = project.character.description();
    Skeleton skeleton = own.skeleton;
    auto model = std::make_shared<Model>(*own.model);
    reshape(skeleton, *model, own.body, physique);
    return retarget_to(project, std::move(skeleton), std::move(model), clips);
}

}  // namespace sinew
