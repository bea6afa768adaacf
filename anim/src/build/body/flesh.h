#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/raw_clip.h"
#include "sinew/model.h"

namespace sinew {

/// How much of the model each joint moves. Empty for a rig with no mesh.
struct Flesh {
    std::vector<float> weights;      ///< Shares of all the vertices.
    std::vector<glm::vec3> centres;  ///< Of each joint's vertices, in the joint's space.

    /// Nodes that only hold a rigid mesh on their parent, as a helmet's or a robot's shin plate's does.
    std::vector<bool> is_holder;

    [[nodiscard]] bool empty() const noexcept { return weights.empty(); }
};

[[nodiscard]] Flesh weigh_flesh(const Skeleton& skeleton, const Model& model, std::span<const RawClip* const> clips);

/// Whether a joint's translation or rotation changes during a clip.
[[nodiscard]] bool is_animated(const RawClip& clip, int joint) noexcept;

struct SkinPoint {
    glm::vec3 position{0.0f};
    int joint = no_joint;  ///< The one with the most weight.
};

/// Every vertex, deformed by `model_pose`.
[[nodiscard]] std::vector<SkinPoint> skin_points(const Model& model, std::span<const Affine> model_pose);

/// The local pose in which the skin was bound, if the model has a skin of several joints.
[[nodiscard]] std::optional<std::vector<Transform>> bind_pose(const Skeleton& skeleton, const Model& model);

}  // namespace sinew
