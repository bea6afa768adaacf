#pragma once

#include <span>

#include "anim/physics/anatomy.h"

namespace sinew {

/// Gives each part its shape and mass: from the vertices that it carries, or else from its bone.
/// `rest` is in model space.
void add_collision_shapes(Anatomy& anatomy, const Description& character, std::span<const Affine> rest);

/// A fist has another outline than an open hand, so the hull is taken from the pose in which physics takes over.
[[nodiscard]] Hull hull_of(const RigidPart& part, std::span<const Affine> part_from_joint) noexcept;

}  // namespace sinew
