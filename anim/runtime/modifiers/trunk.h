#pragma once

#include <span>
#include <vector>

#include "modifiers/foot.h"

namespace sinew {

/// A body's spine and neck, for modifiers that bend them.
class Trunk {
public:
    /// Refers to `subtrees` and `feet`.
    Trunk(const BodyMap& body, const Subtrees& subtrees, std::span<const Foot> feet);

    /// Each shares a rotation, given as axis times angle, among its joints. The head is the neck's last.
    void bend_spine(const PoseEditor& pose, const glm::vec3& rotation) const noexcept { bend(pose, spine_, rotation); }
    void bend_neck(const PoseEditor& pose, const glm::vec3& rotation) const noexcept { bend(pose, neck_, rotation); }

    [[nodiscard]] bool has_spine() const noexcept { return !spine_.empty(); }

private:
    void bend(const PoseEditor& pose, std::span<const int> joints, const glm::vec3& rotation) const noexcept;

    const Subtrees& subtrees_;
    std::span<const Foot> feet_;
    std::vector<int> spine_;
    std::vector<int> neck_;
};

}  // namespace sinew
