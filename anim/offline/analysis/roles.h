#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/gait/shape_clip.h"
#include "sinew/setup_spec.h"

namespace sinew {

struct RoleCandidate {
    std::string name;
    ClipFacts facts;  ///< With its cycle cut, if it has one.
    Posture posture;
};

/// Whether a body's clip is a pose, give or take an exporter's rounding.
[[nodiscard]] bool is_frozen(const RoleCandidate& clip) noexcept;

/// The roles that some clip deserves, by its motion and its name; with no body, by its name alone.
/// `chosen` are kept as they are, and the rest fit round them.
[[nodiscard]] std::vector<Role> pick_roles(const std::vector<RoleCandidate>& candidates, bool has_body,
                                           const std::vector<Role>& chosen);

/// What a role needs of its clip, on a body with legs this long.
[[nodiscard]] RoleHints hints_for(std::string_view role, float leg_length);

}  // namespace sinew
