#pragma once

#include "modifiers/foot.h"
#include "sinew/ground.h"

namespace sinew {

/// The host's ground, asked in a character's model space.
class ModelGround {
public:
    ModelGround(const Ground& ground, const Placement& placement) noexcept
        : ground_(ground), origin_(placement.position), turn_(placement.heading) {}

    struct Sample {
        float height = 0.0f;
        glm::vec2 slope{0.0f};  ///< Rise for each metre along X and Z.
    };

    /// An answer that is not finite counts as a floor level with the character.
    [[nodiscard]] Sample below(const glm::vec3& point) const noexcept;

private:
    const Ground& ground_;
    glm::vec3 origin_;
    FloorTurn turn_;
};

/// The floor as one foot takes it: eased over edges, and raised early for a step that the foot is swinging towards.
/// Heights are from the placement, and the rest is in model space.
struct FootGround {
    float height = 0.0f;
    float rise = 0.0f;  ///< Metres a second, beyond what the slope gives.
    glm::vec2 slope{0.0f};
    glm::vec2 last_ankle{0.0f};

    /// `travel` is the ankle's since the last update. With no time and no history it takes the floor as it is.
    void update(const FootPose<float>& foot, const ModelGround& ground, const glm::vec2& travel, float leg_length,
                float seconds, bool is_first) noexcept;
};

/// How far `sole` must rise for none of it to be under the ground. Negative if it is clear.
[[nodiscard]] float sole_depth(const std::array<glm::vec3, sole_points>& sole, const ModelGround& ground,
                               float leg_length) noexcept;

/// In leg lengths: ground further above or below the placement is a wall or a drop, and no foot reaches for it.
constexpr float highest_step = 0.6f;

}  // namespace sinew
