#pragma once

#include "modifiers/trunk.h"

namespace sinew {

template <class Real>
struct WarpState {
    Vector2<Real> along;  ///< The way that the clips travel.
    Real stretch;         ///< The share by which the stride is longer.
    Real direction;
    Real distance;  ///< That the last evaluation moved a foot.
};

/// Stride and orientation warping: puts the feet where the `Warp` of the playing gaits has sent the root motion.
struct LegWarp final : LaneModifier {
    /// Refers to both.
    LegWarp(std::span<const Foot> own_feet, const Trunk& own_trunk) : feet(own_feet), trunk(own_trunk) {}

    [[nodiscard]] std::string_view name() const noexcept override { return "warp"; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return sizeof(WarpState<float>); }
    void apply_to(const Bodies& bodies) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

    std::span<const Foot> feet;
    const Trunk& trunk;
};

}  // namespace sinew
