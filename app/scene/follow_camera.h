#pragma once

#include "renderer/camera.h"

namespace sinew {

/// Where the user has put the camera. It is no part of a scene's state, so one can look around while rewinding.
struct Orbit {
    float yaw = 0.62f;    ///< Radians from +Z, the character's front at the start, towards +X.
    float pitch = 0.17f;  ///< Above the horizon.
    float zoom = 1.0f;    ///< 1 frames the subject, and 2 is twice as near.

    /// Both keep the camera within sensible limits.
    void turn(float by_yaw, float by_pitch) noexcept;
    void magnify(float factor) noexcept;

    bool operator==(const Orbit&) const = default;
};

/// The heading in which the camera looks, for `Input::view_heading`.
[[nodiscard]] float view_heading(const Orbit& orbit) noexcept;

/// What the camera must keep in view.
struct Subject {
    glm::vec3 centre{0.0f, 0.9f, 0.0f};
    float height = 1.8f;
    float width = 1.0f;  ///< From whichever side it is seen.
};

/// Follows a subject smoothly. It looks ahead by the subject's velocity, so steady travel leaves no lag.
class FollowCamera {
public:
    /// The first call snaps to the subject.
    void follow(const Subject& subject, float seconds) noexcept;

    /// `aspect` is the view's width over its height.
    [[nodiscard]] Camera camera(const Orbit& orbit, float aspect) const noexcept;

private:
    Subject framed_;
    glm::vec3 last_centre_{0.0f};
    glm::vec3 velocity_{0.0f};
    bool has_subject_ = false;
};

}  // namespace sinew
