#include "analysis/body/find_body.h"
#include "analysis/body/geometry.h"
#include "analysis/body/limbs.h"
#include "sinew/names.h"

namespace sinew {
namespace {

int optional_joint(const Skeleton& skeleton, const std::string& name, const Origin& origin) {
    return name.empty() ? no_joint : joint_named(skeleton, name, origin);
}

int required_joint(const Skeleton& skeleton, const std::string& name, const Origin& origin, const char* field) {
    if (name.empty()) throw SpecError(origin, std::string("\"") + field + "\" must name a joint");
    return joint_named(skeleton, name, origin);
}

std::vector<int> named_joints(const Skeleton& skeleton, const std::vector<std::string>& names, const Origin& origin) {
    std::vector<int> joints;
    for (const std::string& name : names) {
        if (!name.empty()) joints.push_back(joint_named(skeleton, name, origin));
    }
    return joints;
}

std::vector<Leg> named_legs(const BodySpec& spec, const Skeleton& skeleton) {
    if (spec.legs.size() == 1) throw SpecError(spec.origin, "legs come in pairs: left, then right");
    std::vector<Leg> legs;
    legs.reserve(spec.legs.size());
    for (const LegSpec& leg : spec.legs) {
        legs.push_back({.hip = required_joint(skeleton, leg.hip, leg.origin, "hip"),
                        .knee = optional_joint(skeleton, leg.knee, leg.origin),
                        .ankle = required_joint(skeleton, leg.ankle, leg.origin, "ankle"),
                        .toes = named_joints(skeleton, leg.toes, leg.origin)});
    }
    label_legs(legs);
    return legs;
}

std::vector<Arm> named_arms(const BodySpec& spec, const BoneTree& tree) {
    if (spec.arms.size() != 2) throw SpecError(spec.origin, "arms come as a pair: left, then right");
    const Skeleton& skeleton = *tree.skeleton;
    std::vector<Arm> arms;
    for (const ArmSpec& arm : spec.arms) {
        const int wrist = required_joint(skeleton, arm.wrist, arm.origin, "wrist");
        arms.push_back({.clavicle = optional_joint(skeleton, arm.clavicle, arm.origin),
                        .shoulder = required_joint(skeleton, arm.shoulder, arm.origin, "shoulder"),
                        .elbow = optional_joint(skeleton, arm.elbow, arm.origin),
                        .wrist = wrist,
                        .fingers = find_fingers(tree, wrist),
                        .is_left = arms.empty()});
    }
    return arms;
}

}  // namespace

void override_body(BodyMap& body, const BodySpec& spec, const BoneTree& tree) {
    const Skeleton& skeleton = *tree.skeleton;
    if (!spec.hips.empty()) body.hips = joint_named(skeleton, spec.hips, spec.origin);
    if (!spec.spine.empty()) body.spine = named_joints(skeleton, spec.spine, spec.origin);
    if (!spec.neck.empty()) body.neck = named_joints(skeleton, spec.neck, spec.origin);
    if (!spec.head.empty()) body.head = joint_named(skeleton, spec.head, spec.origin);
    if (!spec.arms.empty()) body.arms = named_arms(spec, tree);
    if (!spec.legs.empty()) body.legs = named_legs(spec, skeleton);
    if (body.hips != no_joint || body.legs.empty()) return;
    body.hips = common_ancestor(skeleton, body.legs[0].hip, body.legs[1].hip);
    if (body.hips == no_joint) throw SpecError(spec.origin, "the legs share no joint, so \"hips\" must name one");
}

BodySpec name_body(const BodyMap& body, const Skeleton& skeleton) {
    const auto name = [&skeleton](int joint) { return joint == no_joint ? std::string() : skeleton.names[joint]; };
    const auto names = [&name](const std::vector<int>& joints) {
        std::vector<std::string> result;
        result.reserve(joints.size());
        for (const int joint : joints) result.push_back(name(joint));
        return result;
    };
    BodySpec spec{name(body.hips), names(body.spine), names(body.neck), name(body.head)};
    for (const Arm& arm : body.arms) {
        spec.arms.push_back({name(arm.clavicle), name(arm.shoulder), name(arm.elbow), name(arm.wrist)});
    }
    for (const Leg& leg : body.legs)
        spec.legs.push_back({name(leg.hip), name(leg.knee), name(leg.ankle), names(leg.toes)});
    return spec;
}

}  // namespace sinew
