#pragma once

#include "sinew/transform.h"

namespace sinew {

struct GroundPoint {
    float height = 0.0f;
    glm::vec3 normal{0.0f, 1.0f, 0.0f};
};

/// The host's terrain, in world space. Asked from whichever thread evaluates an instance.
class Ground {
public:
    virtual ~Ground() = default;

    /// The walkable surface under, or a step above, `point`.
    [[nodiscard]] virtual GroundPoint below(const glm::vec3& point) const noexcept = 0;
};

}  // namespace sinew
