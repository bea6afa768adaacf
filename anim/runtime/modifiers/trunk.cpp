#include "modifiers/trunk.h"

namespace sinew {

Trunk::Trunk(const BodyMap& body, const Subtrees& subtrees, std::span<const Foot> feet)
    : subtrees_(subtrees), feet_(feet) {
    // Some rigs hang the hind legs from the spine's first joint.
    const auto add = [&](int joint) {
        if (joint != no_joint && (feet.empty() || !subtrees.is_under(feet[0].limb.root, joint)))
            joints_.push_back(joint);
    };
    std::ranges::for_each(body.spine, add);
    spine_count_ = joints_.size();
    std::ranges::for_each(body.neck, add);
    add(body.head);
    for (std::size_t index = 0; index < joints_.size(); ++index) {
        const auto is_left_behind = [&](const Foot& foot) { return leaves_behind(joints_[index], foot); };
        is_one_chain_ = is_one_chain_ && std::ranges::none_of(feet, is_left_behind) &&
                        (index == 0 || subtrees.is_under(joints_[index], joints_[index - 1]));
    }
}

/// A rig that was exported with its IK controls hangs its feet from the root.
bool Trunk::leaves_behind(int joint, const Foot& foot) const noexcept {
    return subtrees_.is_under(foot.limb.root, joint) && !subtrees_.is_under(foot.limb.end, joint);
}

void Trunk::bend(const PoseEditor& pose, const glm::vec3& spine, const glm::vec3& neck,
                 const Affine* whole) const noexcept {
    const std::size_t count = neck == glm::vec3(0.0f) ? spine_count_ : joints_.size();
    const auto share_of = [](const glm::vec3& rotation, std::size_t joints) {
        return glm::mat3_cast(from_rotation_vector(rotation / static_cast<float>(std::max<std::size_t>(joints, 1))));
    };
    const std::array turns{share_of(spine, spine_count_), share_of(neck, joints_.size() - spine_count_)};
    if (whole && is_one_chain_) pose.move_all(*whole, count > 0 ? joints_[0] : no_joint);
    Affine below;  // What the joints before this one have done to it, where it has yet to be moved.
    for (std::size_t index = 0; index < count; ++index) {
        const int joint = joints_[index];
        const glm::vec3 pivot = transform_point(below, pose.position(joint));
        const Affine motion = rigid_move(pivot, turns[index < spine_count_ ? 0 : 1], pivot);
        if (is_one_chain_) {
            below = motion * below;
            pose.move(joint, whole ? *whole * below : below, index + 1 < count ? joints_[index + 1] : no_joint);
            continue;
        }
        pose.move(joint, motion);
        for (const Foot& foot : feet_) {
            if (!leaves_behind(joint, foot)) continue;
            pose.move(foot.limb.end, motion);
            for (const int toe : foot.loose_toes) pose.move(toe, motion);
        }
    }
    if (whole && !is_one_chain_) pose.move_all(*whole);
}

}  // namespace sinew
