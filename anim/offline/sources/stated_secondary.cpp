#include "sources/stated_secondary.h"

#include <fmt/core.h>

#include "sinew/maths.h"

namespace sinew {

SpringsSpec stated_springs(const SourceRig& rig, const JointLayout& layout) {
    const Skeleton& skeleton = layout.skeleton();
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    const Affine& world = rig.world_from_file;
    const float unit = glm::length(transform_vector(world, up_axis));
    SpringsSpec springs;
    for (const SourceCollider& each : rig.secondary.colliders) {
        const int joint = layout.joint_of(each.node);
        springs.colliders.push_back({fmt::format("{} {}", skeleton.names[joint], springs.colliders.size() + 1),
                                     skeleton.names[joint],
                                     each.is_plane ? ColliderShape::plane : ColliderShape::capsule,
                                     transform_point(world, each.start) - rest[joint].translation(),
                                     transform_vector(world, each.axis), unit * each.radius, each.keeps_inside});
    }
    std::vector<bool> swings(rest.size());
    for (const SourceSpring& spring : rig.secondary.springs) {
        for (std::size_t index = 0; index < spring.joints.size(); ++index) {
            const SourceSpringJoint& own = spring.joints[index];
            const int joint = layout.joint_of(own.node);
            const int next =
                index + 1 < spring.joints.size() ? layout.joint_of(spring.joints[index + 1].node) : no_joint;
            const bool has_target =
                next == no_joint ? spring.tip_length > 0.0f : next != joint && skeleton.is_under(next, joint);
            if (!has_target || swings[joint]) continue;
            swings[joint] = true;

            ChainSpec link{.stiffness = unit * own.stiffness,
                           .gravity = transform_vector(world, own.gravity),
                           .drag = own.drag,
                           .radius = unit * own.radius,
                           .centre = spring.centre < 0 ? "" : skeleton.names[layout.joint_of(spring.centre)],
                           .always = true};
            for (const int collider : spring.colliders) link.colliders.push_back(springs.colliders[collider].name);
            // A chain has one set of settings, so a joint with others starts a new one.
            link.joints = springs.chains.empty() ? std::vector<std::string>() : springs.chains.back().joints;
            if (springs.chains.empty() || link != springs.chains.back() ||
                link.joints.back() != skeleton.names[joint]) {
                link.joints = {skeleton.names[joint]};
                springs.chains.push_back(std::move(link));
            }
            if (next != no_joint) {
                springs.chains.back().joints.push_back(skeleton.names[next]);
                continue;
            }
            const int parent = skeleton.parents[joint];
            const glm::vec3 bone =
                rest[joint].translation() - (parent == no_joint ? glm::vec3(0.0f) : rest[parent].translation());
            springs.chains.back().tip = unit * spring.tip_length * unit_or(bone, -up_axis);
        }
    }
    return springs;
}

std::vector<ConstraintSpec> stated_constraints(const SourceRig& rig, const JointLayout& layout) {
    const std::vector<std::string>& names = layout.skeleton().names;
    std::vector<ConstraintSpec> constraints;
    for (const SourceConstraint& each : rig.secondary.constraints) {
        constraints.push_back({names[layout.joint_of(each.node)], each.kind, names[layout.joint_of(each.source)],
                               unit_or(transform_vector(rig.world_from_file, each.axis), left_axis), each.weight});
    }
    return constraints;
}

}  // namespace sinew
