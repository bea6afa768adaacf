#include "graph/mask.h"

#include <algorithm>
#include <cmath>

#include "core/require.h"
#include "sinew/names.h"

namespace sinew {

std::vector<float> joint_weights(const MaskSpec& spec, const Skeleton& skeleton) {
    std::vector<float> weights(skeleton.joint_count(), 0.0f);
    for (const MaskPartSpec& part : spec.parts) {
        const int top = joint_named(skeleton, part.joint, part.origin);
        require_within(part.weight, 0.0f, 1.0f, "weight", part.origin);
        require_within(static_cast<float>(part.feather), 0.0f, largest_number, "feather", part.origin);

        // 1 at the top of the subtree, and 0 outside it. Hidden helpers do not count.
        std::vector<int> level(weights.size(), 0);
        for (int joint = top; joint < skeleton.joint_count(); ++joint) {
            const int parent = skeleton.parents[joint];
            if (joint != top && (parent == no_joint || level[parent] == 0)) continue;
            level[joint] = joint == top ? 1 : level[parent] + (skeleton.hidden[joint] ? 0 : 1);
            const float ramp = std::min(static_cast<float>(level[joint]) / static_cast<float>(part.feather + 1), 1.0f);
            weights[joint] = std::lerp(weights[joint], part.weight, ramp);
        }
    }
    return weights;
}

void set_joint_weight(Row* rows, int joint, float weight, const Description& description) noexcept {
    const auto set = [=](int index) { rows[index / lanes].lane[index % lanes] = weight; };
    set(joint);
    const int first_channel = PoseShape{description.skeleton.joint_count()}.groups() * lanes;
    for (const Leg& leg : description.body.legs) {
        if (leg.contact_channel >= 0 && leg.ankle == joint) set(first_channel + leg.contact_channel);
    }
}

Mask make_mask(std::string name, std::span<const float> by_joint, const Description& description) {
    const PoseShape shape{description.skeleton.joint_count(), description.skeleton.channel_count()};
    Mask mask{std::move(name), std::vector<Row>(shape.groups() + shape.rows() - shape.first_channel_row())};
    for (int channel = 0; channel < shape.channels; ++channel)
        mask.rows[shape.groups() + channel / lanes].lane[channel % lanes] = 1.0f;
    for (int joint = 0; joint < shape.joints; ++joint)
        set_joint_weight(mask.rows.data(), joint, by_joint[joint], description);
    mask.hips = std::max(description.body.hips, 0);
    return mask;
}

}  // namespace sinew
