#include "sinew/project.h"

#include <algorithm>

#include <fmt/core.h>

#include "sinew/description.h"
#include "project/clip_recipe.h"
#include "project/source_paths.h"
#include "sources/sources.h"
#include "analysis/analysis.h"

namespace sinew {
const Clip* role_clip(const Project& project, std::string_view role) noexcept {
    return cast_of(project).role(role);
}

GaitSpeeds gait_speeds(const Project& project) {
    return cast_of(project).gait_speeds();
}

std::string add_default_clip(const Project& project, CharacterFile& edited, std::string_view name) {
    std::string own(name);
    if (!project.sources || project.resolved.sources.empty()) return clip_index(project, name) >= 0 ? own : "";
    if (!is_humanoid(project.analysis->body) || find_clip(*default_sources(), name) < 0) return {};

    const auto is_free = [&](const std::string& wanted) {
        const ClipSpec* spec = edited.find_clip(wanted);
        if (spec == nullptr) return clip_index(project, wanted) < 0;
        return spec->borrowed && starting_clip(*spec) == name;
    };
    while (!is_free(own)) own += " (borrowed)";
    ClipSpec& spec = edited.edit_clip(own);
    spec.borrowed = true;
    if (own != name) spec.from = name;
    return own;
}

std::string own_or_default_clip(const Project& project, CharacterFile& edited, std::string_view name) {
    std::string clip = edited.role(name);
    if (clip.empty()) clip = add_default_clip(project, edited, name);
    return clip;
}

std::string add_difference_clip(CharacterFile& edited, const std::string& clip, float reference_time,
                                const std::string& reference) {
    ClipSpec spec;
    spec.name = clip + " (difference)";
    spec.from = clip;
    spec.additive = AdditiveSpec{reference, reference_time};
    for (int number = 2; const ClipSpec* other = edited.find_clip(spec.name); ++number) {
        if (*other == spec) return spec.name;
        spec.name = fmt::format("{} (difference {})", clip, number);
    }
    return edited.clips.emplace_back(spec).name;
}

MaskSpec upper_body_mask(const Project& project, std::string name) {
    const Description& description = project.character.description();
    const BodyMap& body = description.body;
    MaskSpec mask{std::move(name)};
    const auto add = [&](int joint, float weight, int feather) {
        mask.parts.push_back({description.skeleton.names[joint], weight, feather});
    };
    const int top = body.spine.empty() ? no_joint : body.spine.front();
    if (top != no_joint) add(top, 1.0f, static_cast<int>(body.spine.size()) - 1);

    // Some rigs hang the legs from the spine, or the arms and head from elsewhere.
    for (const Leg& leg : body.legs) {
        if (leg.hip != no_joint && description.skeleton.is_under(leg.hip, top)) add(leg.hip, 0.0f, 0);
    }
    std::vector limbs{body.head};
    for (const Arm& arm : body.arms) limbs.push_back(arm.clavicle != no_joint ? arm.clavicle : arm.shoulder);
    for (const int joint : limbs) {
        if (joint != no_joint && !description.skeleton.is_under(joint, top)) add(joint, 1.0f, 0);
    }
    return mask;
}

}  // namespace sinew
