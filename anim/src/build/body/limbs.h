#pragma once

#include <array>
#include <optional>
#include <vector>

#include "build/body/figure.h"

namespace sinew {

/// An arm or a leg. A rigid one has no `middle`, and its `end` may be its `upper`.
struct Limb {
    int start = no_joint;  ///< Where it leaves the trunk: a clavicle, or `upper` itself.
    int upper = no_joint;
    int middle = no_joint;
    int end = no_joint;
    float length = 0.0f;
    float lowest = 0.0f;  ///< The height of its lowest point.
};

/// In no particular order of sides.
using LimbPair = std::array<Limb, 2>;

/// The pair that the figure stands on; two pairs, hind first, if it stands on four; or none.
[[nodiscard]] std::vector<LimbPair> find_legs(const Figure& figure);
[[nodiscard]] std::optional<LimbPair> find_arms(const Figure& figure, const LimbPair& legs);

[[nodiscard]] glm::vec3 centre_of(const Figure& figure, const LimbPair& pair) noexcept;

/// The joints beyond an ankle, leaving out bare end markers when there are real toes.
[[nodiscard]] std::vector<int> find_toes(const Figure& figure, int ankle);

/// Thumb first, and then in order across the hand; at most three joints each.
[[nodiscard]] std::vector<std::vector<int>> find_fingers(const Figure& figure, int wrist);

}  // namespace sinew
