#pragma once

#include <span>
#include <vector>

#include "anim/physics/simulation.h"

namespace sinew {

/// A skeleton's pose as rigid parts in the world, with every joint placed within the part that carries it.
struct RagdollPose {
    explicit RagdollPose(const Anatomy& anatomy)
        : parts(anatomy.parts.size()), part_from_joint(anatomy.owners.size()) {}

    std::vector<PartState> parts;
    std::vector<Affine> part_from_joint;

    /// Takes an animated pose. Velocities come from how far it has moved in `seconds`; with none they are kept.
    void read(const Anatomy& anatomy, std::span<const Affine> model_pose, const Placement& placement,
              float seconds) noexcept;

    /// Only the hips' position is used. Every other part hangs from its anchor, so no bone ever stretches.
    void write(const Anatomy& anatomy, std::span<Affine> model_pose, const Placement& placement) const noexcept;

    /// Where the hips are, and the way the body lies or faces.
    [[nodiscard]] Placement bearing(const Anatomy& anatomy, bool is_lying) const noexcept;
};

}  // namespace sinew
