#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/gait/shape_clip.h"
#include "sinew/description.h"
#include "sinew/setup_spec.h"

namespace sinew {

struct RoleCandidate {
    std::string name;
    ClipFacts facts;  ///< With its cycle cut, if it has one.
    Posture posture;
    float seam = 0.0f;  ///< As a share of the height.
    bool is_in_model_file = false;
    /// The roles are filled from each rank in turn: what the user cut out, the rig's own clips, other skeletons', and
    /// then takes that have been cut up.
    enum class Rank { cut, own, retargeted, split } rank = Rank::own;
};

/// Whether a body's clip is a pose, give or take an exporter's rounding.
[[nodiscard]] bool is_frozen(const RoleCandidate& clip) noexcept;

/// Whether a clip's name says what role it is for.
[[nodiscard]] bool names_a_role(std::string_view clip);

struct PickedRoles {
    std::vector<Role> roles;
    std::vector<Decision> decisions;  ///< For each that was picked.
};

/// The roles that some clip deserves, by its motion and its name; with no legs, by its name alone.
/// `chosen` are kept as they are, and the rest fit round them.
[[nodiscard]] PickedRoles pick_roles(const std::vector<RoleCandidate>& candidates, BodyKind body,
                                     const std::vector<Role>& chosen);

/// How to measure a clip before it has a role.
[[nodiscard]] RoleHints first_hints(std::string_view clip);

/// What a role needs of its clip, on a body with legs this long.
[[nodiscard]] RoleHints hints_for(const Role& role, float leg_length);

}  // namespace sinew
