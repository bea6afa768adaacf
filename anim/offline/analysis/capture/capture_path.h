#pragma once

#include <vector>

#include "analysis/gait/steps.h"

namespace sinew {

/// Where a performer stands and faces at each sample, without the sway of the steps. Its height is the floor's, which
/// in raw capture differs from take to take and may slope.
[[nodiscard]] std::vector<Placement> capture_path(const AnalysedRig& rig, const Trajectory& trajectory);

/// Captured feet never rest entirely, and the faster the body, the more they stray.
[[nodiscard]] Contacts capture_contacts(const AnalysedRig& rig, const Trajectory& trajectory,
                                        std::span<const Placement> path);

/// Over the ground, at a sample.
[[nodiscard]] glm::vec3 velocity_along(std::span<const Placement> path, int sample, float step) noexcept;

}  // namespace sinew
