#pragma once

#include <optional>

#include "app/viewer/ui/geometry.h"
#include "renderer/camera.h"

namespace sinew::viewer {

/// Red, green and blue, for X, Y and Z.
[[nodiscard]] ImU32 axis_colour(int axis);

/// Rings that turn a thing about its own axes, and arrows that move it along them.
class Gizmo {
public:
    /// Draws it at `world_from_thing`, whose scale is ignored. While it is dragged, gives this frame's change in the
    /// thing's own axes, in metres.
    std::optional<Transform> update(const Affine& world_from_thing, bool moves, const ui::Rect& view,
                                    const Camera& camera);

    [[nodiscard]] bool is_held() const noexcept { return held_.has_value(); }

private:
    struct Grip {
        bool is_ring = false;
        int axis = 0;
        glm::vec2 pull{0.0f};  ///< Radians or metres for each pixel that the mouse moves, across and down.
    };

    std::optional<Grip> held_;
};

}  // namespace sinew::viewer
