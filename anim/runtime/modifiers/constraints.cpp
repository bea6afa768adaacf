#include "modifiers/constraints.h"

#include "core/failure.h"
#include "modifiers/lane_kernels.h"
#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew {

std::vector<int> Constraints::joints_in(std::span<const ConstraintSpec> specs, const Skeleton& skeleton) {
    std::vector<int> joints;
    for (const ConstraintSpec& spec : specs) {
        for (const std::string& name : {spec.joint, spec.source})
            joints.push_back(joint_named(skeleton, name, spec.origin));
    }
    return joints;
}

Constraints::Constraints(std::span<const ConstraintSpec> specs, const Skeleton& skeleton, const Subtrees& subtrees,
                         const Trunk& trunk, std::span<const Affine> rest) {
    if (specs.empty()) return;
    for (const Affine& joint : rest) rest_rotations.push_back(decompose(joint).rotation);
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
        JointSet carried;
        for (const int each : joints_between(subtrees, joint, kept)) carried.add(each, trunk.is_core[each]);
        constraints.push_back({spec.kind, joint, skeleton.parents[joint], source,
                               skeleton.parents[kept == no_joint ? source : joint], glm::normalize(spec.axis),
                               spec.weight, std::move(carried)});
    }
}

void Constraints::observe(std::byte* state, const ModifierFrame& frame) const noexcept {
    const BodyFrame own{frame};
    const Body body{state, &own, 0};
    observe_in({{&body, 1}});
}

void Constraints::observe_in(const Bodies& bodies) const noexcept {
    for (const Body& body : bodies.members) {
        auto* now = reinterpret_cast<ConstraintState<float>*>(body.state);
        for (const Constraint& each : constraints) now++->animated_share = body.frame->animated_share({&each.joint, 1});
    }
    lane_kernels(bodies).observe_twists(*this, bodies);
}

void Constraints::apply_to(const Bodies& bodies) const noexcept {
    lane_kernels(bodies).constraints(*this, bodies);
}

void Constraints::explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const {
    const auto* now = reinterpret_cast<const ConstraintState<float>*>(state);
    for (const Constraint& each : constraints) {
        if (std::ranges::count(each.carried.joints(true), joint) > 0)
            corrections.push_back({enum_names(each.kind)[static_cast<std::size_t>(each.kind)], each.weight, 0.0f,
                                   glm::length(to_rotation_vector(now->turn))});
        ++now;
    }
}

}  // namespace sinew
