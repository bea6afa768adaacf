#pragma once

#include <span>
#include <vector>

#include "sinew/clip.h"
#include "sinew/model.h"

namespace sinew {

/// How much of the model each joint moves. Empty for a rig with no mesh.
struct SkinInfluence {
    std::vector<float> weights;      ///< Shares of all the vertices.
    std::vector<glm::vec3> centres;  ///< Of each joint's vertices, in the joint's space.

    /// Nodes that only hold a rigid mesh on their parent, as a helmet's or a robot's shin plate's does.
    std::vector<bool> is_holder;

    [[nodiscard]] bool empty() const noexcept { return weights.empty(); }
};

[[nodiscard]] SkinInfluence weigh_skin(const Skeleton& skeleton, const Model& model,
                                       std::span<const RawClip* const> clips);

/// Whether a joint's translation or rotation changes during a clip.
[[nodiscard]] bool is_animated(const RawClip& clip, int joint) noexcept;

}  // namespace sinew
