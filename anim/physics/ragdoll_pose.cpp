#include "anim/physics/ragdoll_pose.h"

#include "sinew/pose_editor.h"

namespace sinew {
namespace {

constexpr float fastest_part = 20.0f;  ///< Body heights a second. More is a teleport or a cut.
constexpr float fastest_spin = 40.0f;  ///< Radians a second.

}  // namespace

void RagdollPose::read(const Anatomy& anatomy, std::span<const Affine> model_pose, const Placement& placement,
                       float seconds) noexcept {
    const Affine world_from_model = to_affine(placement);
    const glm::quat heading = turn_by(placement.heading);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const RigidPart& part = anatomy.parts[index];
        const Transform joint = decompose(model_pose[part.joint]);
        const glm::quat turn = joint.rotation * glm::conjugate(part.rest);
        const glm::vec3 origin = transform_point(world_from_model, joint.translation);

        PartMotion& motion = parts[index].motion;
        const PartMotion last = motion;
        motion.rotation = heading * turn;
        motion.centre = origin + motion.rotation * part.centre;
        if (seconds > 0.0f) {
            motion.velocity = (motion.centre - last.centre) / seconds;
            motion.spin = to_rotation_vector(motion.rotation * glm::conjugate(last.rotation)) / seconds;
            if (!(glm::length(motion.velocity) < fastest_part * anatomy.size)) motion.velocity = glm::vec3(0.0f);
            if (!(glm::length(motion.spin) < fastest_spin)) motion.spin = glm::vec3(0.0f);
        }
        if (part.parent >= 0) {
            const PartMotion& parent = parts[part.parent].motion;
            parts[index].anchor =
                glm::conjugate(parent.rotation) * (origin - parent.centre) + anatomy.parts[part.parent].centre;
        }

        const Affine part_from_model = rigid_move(joint.translation, glm::conjugate(turn), glm::vec3(0.0f));
        for (std::size_t each = 0; each < part_from_joint.size(); ++each) {
            if (anatomy.owners[each] == static_cast<int>(index))
                part_from_joint[each] = part_from_model * model_pose[each];
        }
    }
}

void RagdollPose::write(const Anatomy& anatomy, std::span<Affine> model_pose,
                        const Placement& placement) const noexcept {
    const Affine model_from_world = to_affine(inverse(placement));
    for (std::size_t index = 0; index < parts.size(); ++index) {
        glm::vec3 origin = parts[0].motion.to_world(anatomy.parts[0], glm::vec3(0.0f));
        for (int part = static_cast<int>(index); part > 0; part = anatomy.parts[part].parent) {
            origin += parts[anatomy.parts[part].parent].motion.rotation * parts[part].anchor;
        }
        const Affine model_from_part = model_from_world * to_affine(Transform{origin, parts[index].motion.rotation});
        for (std::size_t each = 0; each < part_from_joint.size(); ++each) {
            if (anatomy.owners[each] == static_cast<int>(index))
                model_pose[each] = model_from_part * part_from_joint[each];
        }
    }
}

Placement RagdollPose::bearing(const Anatomy& anatomy, bool is_lying) const noexcept {
    const glm::vec3 axis = is_lying ? up_axis : forward_axis;
    const glm::vec3 way = parts[0].motion.rotation * axis + parts[anatomy.chest].motion.rotation * axis;
    return {parts[0].motion.to_world(anatomy.parts[0], glm::vec3(0.0f)), heading_of(way)};
}

}  // namespace sinew
