#pragma once

#include <cstddef>
#include <span>

#include "sinew/instance.h"

namespace sinew {

class PostStage;

/// The way in to an instance for the library's own code.
struct InstanceAccess {
    [[nodiscard]] static std::byte* block(Instance& instance) noexcept {
        return reinterpret_cast<std::byte*>(instance.block_.data());
    }
    [[nodiscard]] static const std::byte* block(const Instance& instance) noexcept {
        return reinterpret_cast<const std::byte*>(instance.block_.data());
    }

    /// `PostStage::state_size()` bytes, aligned to 16.
    [[nodiscard]] static std::byte* post_state(Instance& instance) noexcept;
    [[nodiscard]] static const std::byte* post_state(const Instance& instance) noexcept;

    /// For code that replaces the pose after evaluating, as a ragdoll does.
    [[nodiscard]] static std::span<Affine> palette(Instance& instance) noexcept;
    [[nodiscard]] static std::span<float> channels(Instance& instance) noexcept;
};

[[nodiscard]] const PostStage& post_stage_of(const Character& character) noexcept;

/// The model pose last evaluated in `workspace`. It may be longer than the skeleton.
[[nodiscard]] std::span<Affine> model_pose_of(const Workspace& workspace) noexcept;

}  // namespace sinew
