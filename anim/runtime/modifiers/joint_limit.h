#pragma once

#include "sinew/maths.h"
#include "sinew/post_spec.h"

namespace sinew {

/// How far a joint may turn from rest: about `axis` within a range, and leaning that axis within a cone.
struct JointLimit {
    glm::vec3 axis = up_axis;  ///< Unit, in model space at rest.
    float least = -pi;
    float most = pi;
    float swing = pi;  ///< 0 for a hinge.

    [[nodiscard]] bool is_hinge() const noexcept { return swing == 0.0f; }

    /// The allowed turn nearest to `turn`.
    [[nodiscard]] glm::quat clamp(const glm::quat& turn) const noexcept;
};

/// `bone` is the way the joint's bone points at rest. Throws SpecError.
[[nodiscard]] JointLimit compile_limit(const JointLimitSpec& spec, const glm::vec3& bone);

}  // namespace sinew
