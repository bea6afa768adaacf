#include <algorithm>

#include "analysis/body/name_hints.h"
#include "analysis/secondary/parts.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

/// Adds the twist joints between `top` and `end`. Those of an upper limb undo its roll towards its top, and those of a
/// lower limb take on its end's roll towards that end.
void add_twist_joints(const Analysis& analysis, std::span<const Affine> rest, int top, int end, bool is_upper,
                      std::vector<ConstraintSpec>& found) {
    const Skeleton& skeleton = analysis.skeleton;
    if (top == no_joint || end == no_joint || top == end || !skeleton.is_under(end, top)) return;
    const glm::vec3 bone = rest[end].translation() - rest[top].translation();
    if (!(glm::length(bone) > 1e-4f * analysis.body.height)) return;
    std::vector<float> rolls(rest.size());  // Each joint's share, with what it inherits.
    for (int joint = top + 1; joint < skeleton.joint_count(); ++joint) {
        if (!skeleton.is_under(joint, top) || skeleton.is_under(joint, end)) continue;
        const float inherited = rolls[joint] = rolls[skeleton.parents[joint]];
        const bool carries_end = skeleton.is_under(end, joint);
        if (!has_word(words_of(skeleton.names[joint]), "twist roll") || !analysis.rig->has_skin[joint] ||
            (is_upper && carries_end))
            continue;
        // By the middle of its skin: some rigs put the first one on the elbow.
        const glm::vec3 middle = transform_point(rest[joint], 0.25f * analysis.rig->skin_ends[joint]);
        const float along =
            std::clamp(glm::dot(middle - rest[top].translation(), bone) / glm::dot(bone, bone), 0.1f, 0.8f);
        rolls[joint] = is_upper ? std::max(along - 1.0f, -0.7f) : along;
        const float weight = (rolls[joint] - inherited) / (carries_end ? 1.0f - inherited : 1.0f);
        found.push_back(
            {skeleton.names[joint], ConstraintKind::twist, skeleton.names[is_upper ? top : end], bone, weight});
    }
}

}  // namespace

std::vector<ConstraintSpec> find_twist_joints(const Analysis& analysis, std::span<const Affine> rest) {
    std::vector<ConstraintSpec> found;
    for (const Arm& arm : analysis.body.arms) {
        add_twist_joints(analysis, rest, arm.shoulder, arm.elbow, true, found);
        add_twist_joints(analysis, rest, arm.elbow, arm.wrist, false, found);
    }
    for (const Leg& leg : analysis.body.legs) {
        add_twist_joints(analysis, rest, leg.hip, leg.knee, true, found);
        add_twist_joints(analysis, rest, leg.knee, leg.ankle, false, found);
    }
    return found;
}

}  // namespace sinew
