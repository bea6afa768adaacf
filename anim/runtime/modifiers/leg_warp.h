#pragma once

#include "modifiers/feet.h"
#include "modifiers/trunk.h"

namespace sinew {

/// Stride and orientation warping: puts the feet where the `Warp` of the playing gaits has sent the root motion.
class LegWarp final : public Modifier {
public:
    /// `rest` is in model space. Refers to `feet` and `trunk`.
    LegWarp(std::span<const Foot> feet, const Trunk& trunk, std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "warp"; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return sizeof(Done); }
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

private:
    struct Done {
        float stride;
        float direction;
        float distance;
    };

    std::span<const Foot> feet_;
    const Trunk& trunk_;
    std::vector<glm::vec2> standing_;  ///< Each ankle's place, about which its stride is scaled.
};

}  // namespace sinew
