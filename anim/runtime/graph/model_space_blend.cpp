#include "graph/model_space_blend.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

template <class LocalRotation>
glm::quat model_rotation(const Skeleton& skeleton, int joint, const LocalRotation& local) {
    glm::quat rotation = no_rotation;
    for (; joint != no_joint; joint = skeleton.parents[joint]) rotation = local(joint) * rotation;
    return glm::normalize(rotation);
}

glm::quat rotation_in(const Skeleton& skeleton, const Row* pose, int joint) {
    return model_rotation(skeleton, joint, [pose](int each) { return get_joint(pose, each).rotation; });
}

}  // namespace

bool ModelSpaceBlend::differs(int joint) const noexcept {
    if (!(weight(joint) > 0.0f)) return false;
    if (!is_additive) return weight(joint) != weight(description.skeleton.parents[joint]);
    const BodyMap& body = description.body;
    return joint == body.head || std::ranges::count(body.spine, joint) + std::ranges::count(body.neck, joint) > 0;
}

void ModelSpaceBlend::aim(const Row* base, const Row* top) const noexcept {
    const Skeleton& skeleton = description.skeleton;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        if (!differs(joint)) continue;
        const glm::quat below = rotation_in(skeleton, base, joint);
        if (!is_additive) {
            scratch[joint].rotation = glm::slerp(below, rotation_in(skeleton, top, joint), amount * weight(joint));
            continue;
        }
        // A difference clip does not keep its reference, but a trunk's is near its rest pose.
        const auto at_rest = [&](int each) { return skeleton.rest[each].rotation; };
        const auto added = [&](int each) {
            return at_rest(each) * part_of(get_joint(top, each).rotation, amount * weight(each));
        };
        scratch[joint].rotation =
            model_rotation(skeleton, joint, added) * glm::conjugate(model_rotation(skeleton, joint, at_rest)) * below;
    }
}

void ModelSpaceBlend::correct(Row* blended) const noexcept {
    const Skeleton& skeleton = description.skeleton;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        if (!differs(joint)) continue;
        Transform local = get_joint(blended, joint);
        local.rotation = glm::normalize(glm::conjugate(rotation_in(skeleton, blended, skeleton.parents[joint])) *
                                        scratch[joint].rotation);
        set_joint(blended, joint, local);
    }
}

}  // namespace sinew
