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

    /// Shares a rotation, given as axis times angle, among the spine's joints, and another among the neck's and the
    /// head. Then moves the whole body by `whole`, if that is given. Each joint is moved once.
    void bend(const PoseEditor& pose, const glm::vec3& spine, const glm::vec3& neck,
              const Affine* whole = nullptr) const noexcept;

    [[nodiscard]] bool has_spine() const noexcept { return spine_count_ > 0; }

private:
    [[nodiscard]] bool leaves_behind(int joint, const Foot& foot) const noexcept;

    const Subtrees& subtrees_;
    std::span<const Foot> feet_;
    std::vector<int> joints_;  ///< The spine's, then the neck's.
    std::size_t spine_count_ = 0;
    bool is_one_chain_ = true;  ///< Each hangs from the one before, and no foot is left behind.
};

}  // namespace sinew
