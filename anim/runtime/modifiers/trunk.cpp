#include "modifiers/trunk.h"

namespace sinew {

Trunk::Trunk(const Skeleton& skeleton, const BodyMap& body, const Subtrees& subtrees, std::span<const Foot> feet,
             std::span<const int> also_core) {
    const auto add = [&](int joint) {
        // Some rigs hang the hind legs from the spine's first joint.
        if (joint == no_joint || (!feet.empty() && subtrees.is_under(feet[0].hip, joint))) return;
        if (segments.empty() || subtrees.is_under(joint, segments.back().joint)) segments.push_back({joint});
    };
    std::ranges::for_each(body.spine, add);
    spine_count = static_cast<int>(segments.size());
    std::ranges::for_each(body.neck, add);
    add(body.head);

    is_core.resize(skeleton.joint_count());
    const auto add_to_core = [&](int joint) {
        for (; joint != no_joint && !is_core[joint]; joint = skeleton.parents[joint]) is_core[joint] = true;
    };
    if (!feet.empty()) add_to_core(body.head != no_joint ? body.head : std::max(body.hips, 0));
    std::ranges::for_each(also_core, add_to_core);
    for (const Segment& segment : segments) add_to_core(segment.joint);
    for (const Foot& foot : feet) {
        add_to_core(foot.ball_joint);
        for (const auto* part : {&foot.upper_joints, &foot.lower_joints, &foot.foot_joints})
            std::ranges::for_each(*part, add_to_core);
    }

    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        whole_body.add(joint, is_core[joint]);
        // A rig that was exported with its IK controls hangs its feet from the root, but they go with their hips.
        const auto foot = std::ranges::find_if(
            feet, [joint](const Foot& each) { return std::ranges::count(each.foot_joints, joint) > 0; });
        const int leader = foot == feet.end() ? joint : foot->hip;
        const auto carrier = std::find_if(segments.rbegin(), segments.rend(),
                                          [&](const Segment& each) { return subtrees.is_under(leader, each.joint); });
        (carrier == segments.rend() ? base : carrier->carried).add(joint, is_core[joint]);
    }
}

}  // namespace sinew
