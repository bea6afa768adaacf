#pragma once

#include <array>

#include "import/fbx/objects.h"
#include "sinew/maths.h"

namespace sinew::fbx {

/// The axes of Euler angles, in the order in which they act.
using RotationOrder = std::array<int, 3>;

[[nodiscard]] glm::quat from_euler(const glm::vec3& degrees, const RotationOrder& order = {0, 1, 2}) noexcept;
[[nodiscard]] glm::vec3 to_euler(const glm::quat& rotation, const RotationOrder& order) noexcept;

/// The properties of a model that make its local transform. Any of them may be animated.
struct LocalTransform {
    static constexpr std::array<std::string_view, 9> names{"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                           "PreRotation",     "PostRotation",  "RotationOffset",
                                                           "RotationPivot",   "ScalingOffset", "ScalingPivot"};

    LocalTransform(const Objects& objects, const Record& model);

    [[nodiscard]] Transform composed() const noexcept;

    std::array<glm::vec3, names.size()> values{};
    RotationOrder order{0, 1, 2};
    bool has_rotation_space = true;  ///< Without one, the order and the pre- and post-rotations do not count.
};

/// What moves a model's meshes and not its children.
[[nodiscard]] Affine geometric_transform(const Objects& objects, const Record& model);

}  // namespace sinew::fbx
