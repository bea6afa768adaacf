#include "analysis/translation.h"

#include <algorithm>

#include "analysis/body/geometry.h"
#include "analysis/body/name_hints.h"
#include "sinew/names.h"

namespace sinew {
namespace {

/// From the clavicle to the wrist or from the hip to the ankle, with whatever hangs from those bones.
bool is_in_limb(const AnalysedRig& rig, int joint) {
    const auto is_between = [&](int top, int end) {
        return rig.skeleton.is_under(joint, top) && (joint == end || !rig.skeleton.is_under(joint, end));
    };
    return std::ranges::any_of(rig.body.arms,
                               [&](const Arm& arm) {
                                   return is_between(arm.clavicle == no_joint ? arm.shoulder : arm.clavicle, arm.wrist);
                               }) ||
           std::ranges::any_of(rig.body.legs,
                               [&](const Leg& leg) { return joint != leg.hip && is_between(leg.hip, leg.ankle); });
}

bool is_held_out_of_place(const AnalysedRig& rig, const RawClip& clip, int joint) {
    constexpr float least = 0.004f;  // Of the height.
    const glm::vec3& offset = clip.pose(0)[joint].translation;
    const Affine parent = parent_matrix(rig.skeleton, rig.standing, joint);
    const auto is_apart = [&](const glm::vec3& other) {
        return glm::length(transform_vector(parent, other - offset)) > least * rig.body.height;
    };
    if (!is_apart(rig.skeleton.rest[joint].translation) || !rig.has_skin[joint] || !is_in_limb(rig, joint))
        return false;
    for (int frame = 1; frame < clip.frame_count; ++frame) {
        if (is_apart(clip.pose(frame)[joint].translation)) return false;
    }
    return true;
}

}  // namespace

std::shared_ptr<const RawClip> with_model_offsets(const AnalysedRig& rig, std::span<const JointSpec> settings,
                                                  std::shared_ptr<const RawClip> clip, bool is_from_model_file) {
    std::vector<TranslationMode> modes(clip->joint_count);
    for (const JointSpec& spec : settings) {
        if (spec.name.empty()) throw SpecError(spec.origin, "\"name\" must name a joint");
        modes[joint_named(rig.skeleton, spec.name, spec.origin)] = spec.translation;
    }
    std::shared_ptr<RawClip> changed;
    for (int joint = 0; joint < clip->joint_count; ++joint) {
        const bool keeps =
            modes[joint] != TranslationMode::automatic
                ? modes[joint] == TranslationMode::model
                : is_held_out_of_place(rig, *clip, joint) &&
                      (!is_from_model_file || joint_hint(rig.skeleton.names[joint]).part == BodyPart::twist);
        if (!keeps) continue;
        if (!changed) changed = std::make_shared<RawClip>(*clip);
        for (int frame = 0; frame < clip->frame_count; ++frame)
            changed->pose(frame)[joint].translation = rig.skeleton.rest[joint].translation;
    }
    return changed ? changed : std::move(clip);
}

}  // namespace sinew
