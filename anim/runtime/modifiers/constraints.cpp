#include "modifiers/constraints.h"

#include "core/failure.h"
#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew {
namespace {

/// The part of a rotation that is about `axis`. It fades where the axis is turned right round, and has no answer.
float roll_about(const glm::quat& rotation, const glm::vec3& axis) {
    const glm::vec2 part(rotation.w, glm::dot(glm::vec3(rotation.x, rotation.y, rotation.z), axis));
    return wrap_angle(2.0f * std::atan2(part.y, part.x)) * smooth_step(0.0f, 0.2f, glm::length(part));
}

}  // namespace

Constraints::Constraints(std::span<const ConstraintSpec> specs, const Skeleton& skeleton, const Subtrees& subtrees,
                         std::span<const Affine> rest)
    : subtrees_(subtrees) {
    if (specs.empty()) return;
    for (const Affine& joint : rest) rest_.push_back(decompose(joint).rotation);
    for (const ConstraintSpec& spec : specs) {
        const int joint = joint_named(skeleton, spec.joint, spec.origin);
        const int source = joint_named(skeleton, spec.source, spec.origin);
        if (joint == source)
            raise_error(SpecError(spec.origin, "the joint \"" + spec.joint + "\" cannot follow itself"));
        if (!(std::abs(spec.weight) <= 1.0f))
            raise_error(SpecError(spec.origin, "a constraint's weight must be from -1 to 1"));
        if (!std::isnormal(glm::length(spec.axis)))
            raise_error(SpecError(spec.origin, "a constraint's axis has no length"));
        int kept = subtrees.is_under(source, joint) ? source : no_joint;
        while (kept != no_joint && skeleton.parents[kept] != joint) kept = skeleton.parents[kept];
        constraints_.push_back({spec.kind, joint, skeleton.parents[joint], source,
                                skeleton.parents[kept == no_joint ? source : joint], kept, glm::normalize(spec.axis),
                                spec.weight});
    }
}

glm::quat Constraints::turned(const PoseEditor& pose, int joint) const noexcept {
    return joint == no_joint ? no_rotation : pose.rotation(joint) * glm::conjugate(rest_[joint]);
}

glm::quat Constraints::turned_against(const PoseEditor& pose, int joint, int parent) const noexcept {
    return glm::conjugate(turned(pose, parent)) * turned(pose, joint);
}

void Constraints::observe(std::byte* state, const ModifierFrame& frame) const noexcept {
    auto* now = reinterpret_cast<Now*>(state);
    for (const Constraint& each : constraints_) {
        *now = {};
        if (each.kind == ConstraintKind::twist)
            now->animated_roll = roll_about(turned_against(frame.pose, each.source, each.source_parent), each.axis);
        ++now;
    }
}

glm::quat Constraints::wanted(const Constraint& constraint, const Now& now, const ModifierFrame& frame) const noexcept {
    const auto& [kind, joint, parent, source, source_parent, kept, axis, weight] = constraint;
    const PoseEditor& pose = frame.pose;
    if (kind == ConstraintKind::aim) {
        const glm::vec3 way = glm::conjugate(turned(pose, parent)) * (pose.position(source) - pose.position(joint));
        return glm::length(way) > 1e-7f ? part_of(rotation_between(axis, way), weight) : no_rotation;
    }
    const glm::quat turn = turned_against(pose, source, source_parent);
    if (kind == ConstraintKind::rotation) {
        // It is copied from the source's own axes to the joint's.
        const glm::quat joint_from_source = rest_[joint] * glm::conjugate(rest_[source]);
        return joint_from_source * part_of(turn, weight) * glm::conjugate(joint_from_source);
    }
    const float roll = roll_about(turn, axis);
    if (kind == ConstraintKind::roll) return glm::angleAxis(weight * roll, axis);

    // What a clip has animated stays, and takes a share of what IK has added since.
    const float share = frame.animated_share({&joint, 1});
    const glm::quat own = turned_against(pose, joint, parent);
    const float added = share * weight * wrap_angle(roll - now.animated_roll) +
                        (1.0f - share) * (weight * roll - roll_about(own, axis));
    return own * glm::angleAxis(added, axis);
}

void Constraints::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    auto* now = reinterpret_cast<Now*>(state);
    const PoseEditor& pose = frame.pose;
    for (const Constraint& each : constraints_) {
        const glm::quat turn = glm::normalize(turned(pose, each.parent) * wanted(each, *now, frame) *
                                              glm::conjugate(turned(pose, each.joint)));
        pose.move(each.joint, rigid_move(pose.position(each.joint), turn, pose.position(each.joint)), each.kept);
        now++->angle = glm::length(to_rotation_vector(turn));
    }
}

void Constraints::explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const {
    const auto* now = reinterpret_cast<const Now*>(state);
    for (const Constraint& each : constraints_) {
        if (subtrees_.is_under(joint, each.joint) && (each.kept == no_joint || !subtrees_.is_under(joint, each.kept)))
            corrections.push_back(
                {enum_names(each.kind)[static_cast<std::size_t>(each.kind)], each.weight, 0.0f, now->angle});
        ++now;
    }
}

}  // namespace sinew
