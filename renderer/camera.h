#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include <glm/mat4x4.hpp>

#include "sinew/transform.h"

namespace sinew {

struct Camera {
    glm::vec3 eye{2.2f, 1.6f, 3.4f};
    glm::vec3 target{0.0f, 0.9f, 0.0f};  ///< Shadows, fog and the clipping planes are sized by its distance.
    float field_of_view = 0.6f;          ///< Vertical, in radians.
    float flat_height = 0.0f;            ///< Above 0, the view is orthographic and this many metres high.
};

/// Axis-aligned. It starts empty.
struct Bounds {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{std::numeric_limits<float>::lowest()};

    [[nodiscard]] bool empty() const noexcept { return !(low.x <= high.x); }
    [[nodiscard]] glm::vec3 centre() const noexcept { return 0.5f * (low + high); }
    [[nodiscard]] glm::vec3 half_size() const noexcept { return 0.5f * (high - low); }
    [[nodiscard]] float longest_side() const noexcept {
        return std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    }

    void add(const glm::vec3& point) noexcept;
    void add(const Bounds& other) noexcept;
};

[[nodiscard]] Bounds transform_bounds(const Affine& matrix, const Bounds& bounds) noexcept;

struct Ray {
    glm::vec3 origin{0.0f};
    glm::vec3 direction{0.0f, 0.0f, 1.0f};  ///< Unit length.
};

/// The unit vector towards the light that casts the shadows.
constexpr glm::vec3 towards_sun{-0.36f, 0.8f, 0.48f};

/// `aspect` is width over height.
[[nodiscard]] glm::mat4 clip_from_world(const Camera& camera, float aspect) noexcept;

/// Pixels from the top left of a view of `size`; nothing for a point behind the camera.
[[nodiscard]] std::optional<glm::vec2> project(const Camera& camera, glm::vec2 size, const glm::vec3& point) noexcept;
[[nodiscard]] Ray ray_through(const Camera& camera, glm::vec2 size, glm::vec2 pixel) noexcept;

/// What a camera can see, for culling.
class Frustum {
public:
    explicit Frustum(const glm::mat4& clip_from_world) noexcept;

    [[nodiscard]] bool touches(const Bounds& bounds) const noexcept;

    /// Each faces inwards.
    [[nodiscard]] const std::array<glm::vec4, 6>& planes() const noexcept { return planes_; }

private:
    std::array<glm::vec4, 6> planes_;
};

/// `bounds`, with the shadow that they cast on level ground at `floor`.
[[nodiscard]] Bounds with_shadow(const Bounds& bounds, float floor) noexcept;

}  // namespace sinew
