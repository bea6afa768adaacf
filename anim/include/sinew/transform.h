#pragma once

#include <array>
#include <cstddef>

#include <glm/ext/quaternion_float.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

// Space: metres, seconds and radians, right-handed, +Y up. In model space a character stands on the
// origin and faces +Z, so its left is +X.
namespace sinew {

// Some of GLM's macros change its types, which the library, built without them, would then misread.
static_assert(offsetof(glm::quat, w) == 12 && glm::quat(1.0f, 0.0f, 0.0f, 0.0f).w == 1.0f,
              "Sinew needs GLM's own quaternion order. Leave GLM_FORCE_QUAT_DATA_WXYZ and _XYZW undefined, or use "
              "sinew/sinew_c.h, which has no GLM in it.");
static_assert(sizeof(glm::vec3) == 12 && alignof(glm::vec4) == 4 && alignof(glm::quat) == 4,
              "Sinew needs GLM's packed types. Leave GLM_FORCE_DEFAULT_ALIGNED_GENTYPES undefined, or use "
              "sinew/sinew_c.h, which has no GLM in it.");

/// Scales, then rotates, then translates.
struct Transform {
    glm::vec3 translation{0.0f};
    glm::quat rotation{1.0f, 0.0f, 0.0f, 0.0f};
    glm::vec3 scale{1.0f};
};

/// The top three rows of a 4x4 matrix for column vectors; each row's `w` is its translation.
/// Twelve packed floats, ready to upload.
struct Affine {
    std::array<glm::vec4, 3> rows{glm::vec4{1, 0, 0, 0}, glm::vec4{0, 1, 0, 0}, glm::vec4{0, 0, 1, 0}};

    [[nodiscard]] glm::vec3 translation() const noexcept { return {rows[0].w, rows[1].w, rows[2].w}; }
};

/// Where an upright character stands, or how far it has moved.
struct Placement {
    glm::vec3 position{0.0f};
    float heading = 0.0f;  ///< About +Y: 0 faces +Z, and a positive angle turns left, towards +X.
};

[[nodiscard]] Affine to_affine(const Transform& transform) noexcept;
[[nodiscard]] Affine to_affine(const Placement& placement) noexcept;
[[nodiscard]] Affine operator*(const Affine& outer, const Affine& inner) noexcept;
[[nodiscard]] glm::vec3 transform_point(const Affine& matrix, const glm::vec3& point) noexcept;

/// `step`, given in the frame of `start`, taken from there.
[[nodiscard]] Placement operator*(const Placement& start, const Placement& step) noexcept;

}  // namespace sinew
