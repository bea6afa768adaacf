// The part of Springs that checks and compiles its settings.

#include <algorithm>

#include "core/failure.h"
#include "core/require.h"
#include "modifiers/springs.h"
#include "sinew/limits.h"
#include "sinew/names.h"

namespace sinew {

std::vector<int> Springs::joints_in(const SpringsSpec& spec, const Skeleton& skeleton) {
    std::vector<int> joints;
    const auto add = [&](const std::string& name, const Origin& origin) {
        if (!name.empty()) joints.push_back(joint_named(skeleton, name, origin));
    };
    for (const ColliderSpec& collider : spec.colliders) add(collider.joint, collider.origin);
    for (const ChainSpec& chain : spec.chains) {
        add(chain.centre, chain.origin);
        for (const std::string& name : chain.joints) add(name, chain.origin);
    }
    return joints;
}

Springs::Springs(const SpringsSpec& spec, const Skeleton& skeleton, const BodyMap& body, const Subtrees& subtrees,
                 const Trunk& trunk, std::span<const Affine> rest)
    : subtrees_(subtrees), size_(std::max(0.5f * body.height, 1e-4f)) {
    if (spec.colliders.size() > limits::joints)
        raise_error(SpecError(spec.origin, "the limit is " + std::to_string(limits::joints) + " colliders"));
    const std::vector<std::string> collider_names = names_of(spec.colliders);
    require_unique(collider_names, "collider", spec.origin);
    for (const ColliderSpec& each : spec.colliders) {
        const int joint = each.joint.empty() ? no_joint : joint_named(skeleton, each.joint, each.origin);
        const Affine place = joint == no_joint ? Affine{} : rest[joint];
        const bool is_plane = each.shape == ColliderShape::plane;
        require_within(each.radius, 0.0f, largest_number, "radius", each.origin);
        require_within(glm::length(each.offset), 0.0f, largest_number, "offset's length", each.origin);
        require_within(glm::length(each.axis), is_plane ? 1e-6f : 0.0f, largest_number, "axis's length", each.origin);
        const Collider shape{place.translation() + each.offset, each.axis, each.radius, is_plane, each.inside};
        solids.push_back({joint, shape.moved(inverse(place))});
    }
    for (const ChainSpec& chain : spec.chains) add_chain(chain, skeleton, collider_names, rest);

    std::ranges::sort(links, {}, &Link::joint);
    std::vector<int> link_above(skeleton.joint_count(), -1);
    for (int joint = 0, link = 0; joint < skeleton.joint_count(); ++joint) {
        if (skeleton.parents[joint] != no_joint) link_above[joint] = link_above[skeleton.parents[joint]];
        if (link < std::ssize(links) && links[link].joint == joint) {
            links[link].parent = link_above[joint];
            link_above[joint] = link++;
        }
        if (link_above[joint] >= 0) links[link_above[joint]].carried.add(joint, trunk.is_core[joint]);
    }
}

void Springs::add_chain(const ChainSpec& spec, const Skeleton& skeleton, std::span<const std::string> collider_names,
                        std::span<const Affine> rest) {
    const Origin& origin = spec.origin;
    require_within(spec.stiffness, 0.0f, largest_number, "stiffness", origin);
    require_within(glm::length(spec.gravity), 0.0f, largest_number, "gravity's length", origin);
    require_within(spec.drag, 0.0f, 1.0f, "drag", origin);
    require_within(spec.damping, 0.0f, 1.0f, "damping", origin);
    require_within(spec.most_bend, 0.0f, 180.0f, "most_bend", origin);
    require_within(spec.radius, 0.0f, largest_number, "radius", origin);
    require_within(glm::length(spec.tip.value_or(up_axis)), 0.0f, largest_number, "tip's length", origin);
    const int centre = spec.centre.empty() ? no_joint : joint_named(skeleton, spec.centre, origin);
    if (std::ranges::count(centres, centre) == 0) centres.push_back(centre);
    Chain chain{spec.stiffness,
                spec.gravity,
                spec.drag,
                spec.damping,
                static_cast<int>(std::ranges::find(centres, centre) - centres.begin()),
                spec.whole_bones,
                spec.always};
    for (const std::string& name : spec.joints) {
        const int joint = joint_named(skeleton, name, origin);
        if (!chain.joints.empty() && (joint == chain.joints.back() || !subtrees_.is_under(joint, chain.joints.back())))
            raise_error(SpecError(origin, "in a chain, \"" + name + "\" must hang from the joint before it"));
        chain.joints.push_back(joint);
    }
    for (std::size_t index = 0; index < chain.joints.size(); ++index) {
        const int joint = chain.joints[index];
        const int next = index + 1 < chain.joints.size() ? chain.joints[index + 1] : no_joint;
        if (next == no_joint && !spec.tip) break;
        if (std::ranges::count(links, joint, &Link::joint) > 0)
            raise_error(SpecError(origin, "the joint \"" + skeleton.names[joint] + "\" swings in two chains"));
        const glm::vec3 head = rest[joint].translation();
        const glm::vec3 tip = next == no_joint ? head + *spec.tip : rest[next].translation();
        Link link{joint,
                  static_cast<int>(chains.size()),
                  -1,
                  next,
                  transform_point(inverse(rest[joint]), tip),
                  glm::radians(spec.most_bend),
                  index == 0 ? -2.0f : std::cos(glm::radians(spec.most_bend))};
        for (const std::string& name : spec.colliders) {
            const int collider = index_of(collider_names, name);
            if (collider < 0) raise_error(SpecError(origin, unknown_name("collider", name, collider_names)));
            const Solid& solid = solids[collider];
            const Collider shape = solid.joint == no_joint ? solid.shape : solid.shape.moved(rest[solid.joint]);
            // A skirt's bones start inside the hips, and must not be thrown out of them.
            const float room = shape.clearance(glm::mix(head, tip, shape.nearest_along(head, tip)));
            link.contacts.push_back({collider, spec.whole_bones ? std::min(spec.radius, room) : spec.radius});
        }
        links.push_back(std::move(link));
    }
    if (!spec.tip && !chain.joints.empty()) chain.joints.pop_back();
    chains.push_back(std::move(chain));
}

}  // namespace sinew
