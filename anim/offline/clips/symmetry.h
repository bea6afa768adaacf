#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/mat3x3.hpp>

#include "sinew/model.h"
#include "sinew/skeleton.h"

namespace sinew {

/// "foot_l" gives "foot_r", and "RightHand" gives "LeftHand". A name with no side comes back as it is.
[[nodiscard]] std::string swap_sides(std::string_view name);

/// How a staged skeleton maps onto its reflection in x = 0, whatever axes its joints have.
struct Symmetry {
    /// A centre joint is its own counterpart. A joint that only one side has gets `no_joint`, and keeps its own motion.
    std::vector<int> counterparts;

    /// Each is a reflection, from a joint's axes to its counterpart's.
    std::vector<glm::mat3> counterpart_from_joint;
};

/// Reads the axes from the rest pose, or from the skin's bind pose if the rest pose is lopsided.
[[nodiscard]] Symmetry find_symmetry(const Skeleton& skeleton, const BodyMap& body, std::span<const SkinSlot> skin);

constexpr glm::vec3 reflected(const glm::vec3& point) noexcept {
    return {-point.x, point.y, point.z};
}

/// A transform's axes at unit length. They form a reflection if its scale is one.
[[nodiscard]] glm::mat3 unit_axes(const Transform& transform) noexcept;

/// `unit_axes` down the hierarchy, which unlike the model matrices are never sheared.
[[nodiscard]] std::vector<glm::mat3> model_axes(const Skeleton& skeleton, std::span<const Transform> local_pose);

/// The reflection in the plane through the origin with this unit normal.
[[nodiscard]] glm::mat3 reflection(const glm::vec3& normal) noexcept;

/// A diagonal of 1 and -1.
[[nodiscard]] glm::mat3 signs_of(const glm::vec3& scale) noexcept;

}  // namespace sinew
