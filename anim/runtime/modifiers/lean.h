#pragma once

#include "modifiers/trunk.h"
#include "sinew/post_spec.h"

namespace sinew {

constexpr float earth_gravity = 9.81f;

/// Vectors are (left, forward).
template <class Real>
struct Balance {
    Vector2<Real> velocity;
    Vector2<Real> acceleration;
    Vector2<Real> tilt;  ///< Radians.
    Vector2<Real> tilt_rate;
    Real lead;
    Real lead_rate;
};

struct LeanState {
    BodyTracker tracker;
    Balance<float> balance;
};

template <class Real>
struct LeanInput {
    BodyStep<Real> step;
    Real per_second;  ///< Negative when time runs backwards, and 0 when it stands still.
    Real gaits;
    Real takes;
};

/// Tilts a body to balance its acceleration, as far as it is playing gaits that were made in a straight line, or
/// takes that are steered. A biped's head and chest lead its turns, and a quadruped's spine follows the curve.
struct Lean final : LaneModifier {
    /// `rest` is in model space. Refers to the feet and the trunk. Throws SpecError.
    Lean(const LeanSpec& own_spec, const BodyMap& body, std::span<const Foot> own_feet, const Trunk& own_trunk,
         std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "lean"; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return sizeof(LeanState); }
    void apply_to(const Bodies& bodies) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

    LeanSpec spec;
    std::span<const Foot> feet;
    const Trunk& trunk;
    int top_joint;
    float hip_height;
    float per_natural_speed;   ///< Turns a speed into a pace that means the same at any size.
    float pivot;               ///< The height that a tilt leaves in place.
    float legs_tilt = 2.0f;    ///< Radians to the side that the legs can take.
    float body_length = 0.0f;  ///< From the hind legs to the front ones; 0 for a biped.
};

}  // namespace sinew
