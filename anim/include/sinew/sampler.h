#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "sinew/character.h"

namespace sinew {

/// Reads one clip at any time, with no graph: for tools and pose searches. One thread at a time may use it.
class Sampler {
public:
    /// Starts with the rest pose.
    explicit Sampler(Character character);
    Sampler(Sampler&& other) noexcept;
    Sampler& operator=(Sampler&& other) noexcept;
    ~Sampler();

    [[nodiscard]] std::optional<ClipId> find_clip(std::string_view name) const noexcept;
    [[nodiscard]] float duration(ClipId clip) const noexcept;

    /// Any time costs the same, and is clamped to the clip. Returns false, and keeps the pose it had, if the
    /// clip is not in memory.
    bool sample(ClipId clip, float time) noexcept;

    /// In its parent's space, with the root motion taken out.
    [[nodiscard]] Transform local_transform(JointId joint) const noexcept;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace sinew
