#pragma once

#include "modifiers/feet.h"
#include "modifiers/trunk.h"

namespace sinew {

/// Tilts a body to balance its acceleration, as far as it is playing gaits that were made in a straight line, or
/// takes that are steered. A biped's head and chest lead its turns, and a quadruped's spine follows the curve.
class Lean final : public Modifier {
public:
    /// `rest` is in model space. Refers to `feet` and `trunk`. Throws SpecError.
    Lean(const LeanSpec& spec, const BodyMap& body, std::span<const Foot> feet, const Trunk& trunk,
         std::span<const Affine> rest);

    [[nodiscard]] std::string_view name() const noexcept override { return "lean"; }
    [[nodiscard]] std::size_t state_size() const noexcept override { return sizeof(Now); }
    void apply(std::byte* state, const ModifierFrame& frame) const noexcept override;
    void explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const override;

private:
    /// Vectors are (left, forward).
    struct Now {
        BodyTracker tracker;
        glm::vec2 velocity;
        glm::vec2 acceleration;
        glm::vec2 tilt;  ///< Radians.
        glm::vec2 tilt_rate;
        float lead;
        float lead_rate;
    };

    [[nodiscard]] float lean_lacking(const PoseEditor& pose, float needed) const noexcept;
    void follow(Now& now, const ModifierFrame& frame) const noexcept;
    void tilt(const glm::vec3& axis, const glm::vec3& spine, const glm::vec3& neck,
              const ModifierFrame& frame) const noexcept;

    LeanSpec spec_;
    std::span<const Foot> feet_;
    const Trunk& trunk_;
    int top_;
    float hip_height_;
    float pivot_;               ///< The height that a tilt leaves in place.
    float legs_tilt_ = 2.0f;    ///< Radians to the side that the legs can take.
    float body_length_ = 0.0f;  ///< From the hind legs to the front ones; 0 for a biped.
    std::vector<float> ankle_heights_;
};

}  // namespace sinew
