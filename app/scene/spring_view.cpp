#include "app/scene/spring_view.h"

#include "app/scene/actor.h"
#include "renderer/draw_list.h"
#include "sinew/maths.h"

namespace sinew {

void draw_springs(const Actor& actor, DrawList& list) {
    const Description& description = actor.description();
    if (!description.post.springs) return;
    const Skeleton& skeleton = description.skeleton;
    const std::vector<Affine> rest = to_model_space(skeleton, skeleton.rest);
    const auto world_point = [&](const std::string& name, const glm::vec3& offset) {
        const int joint = skeleton.find_joint(name);
        if (joint == no_joint) return transform_point(to_affine(actor.placement()), offset);
        return transform_point(actor.world_from_joint(joint) * inverse(rest[joint]),
                               rest[joint].translation() + offset);
    };
    for (const ChainSpec& chain : description.post.springs->chains) {
        for (std::size_t index = 0; index < chain.joints.size(); ++index) {
            const bool is_last = index + 1 == chain.joints.size();
            const glm::vec3 end = is_last ? world_point(chain.joints[index], chain.tip.value_or(glm::vec3(0.0f)))
                                          : world_point(chain.joints[index + 1], {});
            list.lines.push_back({world_point(chain.joints[index], {}), end, {1.0f, 0.85f, 0.1f, 1.0f}, 2.5f, true});
        }
    }
    for (const ColliderSpec& collider : description.post.springs->colliders) {
        if (collider.shape == ColliderShape::plane) continue;
        const glm::vec3 start = world_point(collider.joint, collider.offset);
        const glm::vec3 axis = world_point(collider.joint, collider.offset + collider.axis) - start;
        const Transform place{start + 0.5f * axis, rotation_between(up_axis, unit_or(axis, up_axis))};
        list.shapes.push_back({.kind = Shape::Kind::capsule,
                               .world_from_shape = to_affine(place),
                               .size = 2.0f * collider.radius + glm::length(axis) * up_axis,
                               .colour = {0.1f, 0.55f, 1.0f},
                               .opacity = 0.25f});
    }
}

}  // namespace sinew
