#pragma once

#include <span>
#include <vector>

#include "sinew/description.h"
#include "sinew/ground.h"
#include "sinew/pose_editor.h"

namespace sinew {

/// The hair, tails and cloth that a fallen body carries, but does not simulate.
class LooseParts {
public:
    explicit LooseParts(const Description& character);

    /// Bends each chain up where it would go through the ground.
    void rest_on(const Ground* ground, const Placement& placement, std::span<Affine> model_pose) const noexcept;

private:
    struct Bone {
        int joint;
        glm::vec3 end;  ///< In the joint's space.
        float radius;
    };

    Subtrees subtrees_;
    std::vector<Bone> bones_;
};

}  // namespace sinew
