#pragma once

#include <span>
#include <string>
#include <vector>

#include "sinew/skeleton.h"

namespace sinew {

/// A skeleton's joints in depth-first order, where every subtree is one run.
class Subtrees {
public:
    explicit Subtrees(const Skeleton& skeleton);

    [[nodiscard]] std::span<const int> all() const noexcept { return order_; }
    /// `joint` and all below it.
    [[nodiscard]] std::span<const int> under(int joint) const noexcept {
        return {order_.data() + starts_[joint], static_cast<std::size_t>(sizes_[joint])};
    }
    [[nodiscard]] bool is_under(int joint, int ancestor) const noexcept {
        return starts_[joint] >= starts_[ancestor] && starts_[joint] < starts_[ancestor] + sizes_[ancestor];
    }

private:
    std::vector<int> order_;
    std::vector<int> starts_;
    std::vector<int> sizes_;
};

/// Turns about `from`, then carries that point to `to`.
[[nodiscard]] Affine rigid_move(const glm::vec3& from, const glm::quat& rotation, const glm::vec3& to) noexcept;

/// Edits a model-space pose by moving parts of it rigidly, which holds for any joint axes, scale or twist joints.
class PoseEditor {
public:
    PoseEditor(const Subtrees& subtrees, std::span<Affine> model_pose) noexcept
        : subtrees_(subtrees), pose_(model_pose) {}

    /// By joint. A change here leaves the joints below it where they are.
    [[nodiscard]] std::span<Affine> joints() const noexcept { return pose_; }
    [[nodiscard]] const Affine& operator[](int joint) const noexcept { return pose_[joint]; }
    [[nodiscard]] glm::vec3 position(int joint) const noexcept { return pose_[joint].translation(); }
    [[nodiscard]] glm::quat rotation(int joint) const noexcept;

    /// Moves `joint` and all below it, but for the subtree of `kept`.
    void move(int joint, const Affine& motion, int kept = no_joint) const noexcept;

private:
    const Subtrees& subtrees_;
    std::span<Affine> pose_;
};

}  // namespace sinew
