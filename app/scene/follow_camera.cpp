#include "app/scene/follow_camera.h"

#include <algorithm>
#include <cmath>

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float follow_field_of_view = 0.55f;
constexpr float margin = 1.42f;  // The view's height over the subject's.
constexpr float catch_up_seconds = 0.8f;
constexpr float resize_rate = 2.5f;  // Per second.

}  // namespace

void Orbit::turn(float by_yaw, float by_pitch) noexcept {
    yaw = wrap_angle(yaw + by_yaw);
    pitch = std::clamp(pitch + by_pitch, -0.08f, 1.55f);
}

void Orbit::magnify(float factor) noexcept {
    zoom = std::clamp(zoom * factor, 0.002f, 12.0f);
}

float view_heading(const Orbit& orbit) noexcept {
    return wrap_angle(orbit.yaw + pi);
}

void FollowCamera::follow(const Subject& subject, float seconds) noexcept {
    const bool is_cut = glm::distance(subject.centre, last_centre_) > 2.0f * subject.height + 30.0f * seconds;
    if (!has_subject_ || is_cut) {
        framed_ = subject;
        velocity_ = glm::vec3(0.0f);
    } else if (seconds > 0.0f) {
        // The spring acts on the offset from the moving subject.
        // Rises and falls are not anticipated: a camera that jumps with the character hides the jump.
        glm::vec3 drift = (subject.centre - last_centre_) / seconds;
        drift.y = 0.0f;
        glm::vec3 offset = framed_.centre - (subject.centre - drift * seconds);
        glm::vec3 gain = velocity_ - drift;
        SpringStep(catch_up_seconds, seconds).pull(offset, gain, glm::vec3(0.0f));
        framed_.centre = subject.centre + offset;
        velocity_ = drift + gain;
        const float kept = std::exp(-resize_rate * seconds);
        framed_.height = glm::mix(subject.height, framed_.height, kept);
        framed_.width = glm::mix(subject.width, framed_.width, kept);
    }
    last_centre_ = subject.centre;
    has_subject_ = true;
}

Camera FollowCamera::camera(const Orbit& orbit, float aspect) const noexcept {
    const float span = std::max({margin * framed_.height, 1.15f * framed_.width / aspect, 1e-3f});
    const float distance = (0.5f * span / std::tan(0.5f * follow_field_of_view) + 0.15f * framed_.width) / orbit.zoom;
    const float level = std::cos(orbit.pitch);
    const glm::vec3 away{level * std::sin(orbit.yaw), std::sin(orbit.pitch), level * std::cos(orbit.yaw)};
    Camera camera{
        .eye = framed_.centre + distance * away, .target = framed_.centre, .field_of_view = follow_field_of_view};
    camera.eye.y = std::max(camera.eye.y, std::min(0.02f * distance, framed_.centre.y));
    return camera;
}

}  // namespace sinew
