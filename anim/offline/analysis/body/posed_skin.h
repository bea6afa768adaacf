#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sinew/model.h"
#include "sinew/skeleton.h"

namespace sinew {

struct PosedVertex {
    glm::vec3 position{0.0f};
    int joint = no_joint;  ///< The one with the most weight.
};

/// Every vertex, deformed by `model_pose`.
[[nodiscard]] std::vector<PosedVertex> posed_vertices(const Model& model, std::span<const Affine> model_pose);

/// The local pose in which the skin was bound, if the model has a skin of several joints.
[[nodiscard]] std::optional<std::vector<Transform>> bind_pose(const Skeleton& skeleton, const Model& model);

/// The slots that each mesh uses, the mesh with the most first.
[[nodiscard]] std::vector<std::vector<int>> slots_by_mesh(const Model& model);

}  // namespace sinew
