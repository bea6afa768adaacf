#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sinew/project.h"

// For scenes that add to a character: copy `project.resolved`, edit it with these, and `rebuild`.
namespace sinew {

/// Null if the role is unfilled.
[[nodiscard]] const Clip* role_clip(const Project& project, std::string_view role) noexcept;

/// What a controller should set `speed` to, in metres a second. Both are 0 for a rig with no gait.
struct GaitSpeeds {
    float walk = 0.0f;
    float run = 0.0f;  ///< More than the walk's, even when the walk stands in for the run.
};

[[nodiscard]] GaitSpeeds gait_speeds(const Project& project);

/// Makes the default character's clip `name` available, retargeted if need be, and gives the name that it will have
/// once `edited` is built. Empty if it cannot be had: the rig is not humanoid, or is a pack that lacks it.
[[nodiscard]] std::string add_default_clip(const Project& project, CharacterFile& edited, std::string_view name);

/// The clip that fills the role `name`, and failing that `add_default_clip`.
[[nodiscard]] std::string own_or_default_clip(const Project& project, CharacterFile& edited, std::string_view name);

/// Adds `clip` minus its own pose at `reference_time`, or minus `reference`'s, and gives the new clip's name.
std::string add_difference_clip(CharacterFile& edited, const std::string& clip, float reference_time = 0.0f,
                                const std::string& reference = {});

/// The spine and all above it, feathered along the spine. It has no parts if the rig has no spine, arms or head.
[[nodiscard]] MaskSpec upper_body_mask(const Project& project, std::string name = "upper_body");

}  // namespace sinew
