#pragma once

#include <span>
#include <string>
#include <vector>

#include "sinew/post_spec.h"
#include "sinew/skeleton.h"

namespace sinew {

struct AttachPoint {
    std::string name;
    int joint = no_joint;
    Affine joint_from_point;  ///< It undoes the joint's scale at rest, so that props keep their size.
};

/// The points that `body` has with no set-up, replaced or followed by those of `spec`.
/// `rest` is in model space. Throws SpecError.
[[nodiscard]] std::vector<AttachPoint> compile_attach_points(const PostSpec& spec, const Skeleton& skeleton,
                                                             const BodyMap& body, std::span<const Affine> rest);

}  // namespace sinew
