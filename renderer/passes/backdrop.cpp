#include "renderer/passes/backdrop.h"

#include <algorithm>
#include <cmath>

#include "sinew/maths.h"

namespace sinew::gl {
namespace {

constexpr glm::vec3 haze_colour{0.80f, 0.835f, 0.875f};  // As in shaders/frame.glsl.
constexpr float floor_reach = 200.0f;                    // Times the camera's distance; all haze by then.

/// Only the part of the view above the horizon is drawn.
void draw_sky(Device& device, const Frame& frame) {
    const Camera& camera = frame.camera;
    if (camera.flat_height > 0.0f) return;
    const float pitch = std::asin(std::clamp((camera.target.y - camera.eye.y) / frame.distance, -1.0f, 1.0f));
    const float half_view = 0.5f * camera.field_of_view;
    if (pitch + half_view <= 0.0f) return;

    const float lowest = std::max(pitch - half_view, 0.0f);
    const Program program = device.shaders.use("screen.vert", "sky.frag");
    program.set("elevation", glm::vec2(lowest, pitch + half_view));
    set_state(Blend::none, Depth::ignore);
    device.draw_rectangle(program, {-1.0f, std::tan(lowest - pitch) / std::tan(half_view), 1.0f, 1.0f});
}

glm::vec4 floor_rectangle(const Bounds& bounds, float margin) {
    return {bounds.low.x - margin, bounds.low.z - margin, bounds.high.x + margin, bounds.high.z + margin};
}

/// A pass of its own, so that the rest of the floor pays nothing for the shadow's filter.
void draw_floor_shadow(Device& device, const Frame& frame, std::span<const Bounds> casters) {
    Bounds shaded;
    for (const Bounds& caster : casters) shaded.add(with_shadow(caster, 0.0f));
    set_state(Blend::straight, Depth::ignore);
    device.draw_rectangle(device.shaders.use("floor.vert", "floor_shadow.frag", frame.shadow_features()),
                          floor_rectangle(shaded, 4.0f * frame.shadow.texel));
}

}  // namespace

void clear_view(const Frame& frame, bool opaque) {
    const Viewport& view = frame.viewport;
    const glm::vec4 colour = opaque ? glm::vec4(haze_colour, 1.0f) : glm::vec4(0.0f);
    glViewport(view.x, view.y, view.width, view.height);
    glScissor(view.x, view.y, view.width, view.height);
    set_state(Blend::none, Depth::write);
    glClearColor(colour.r, colour.g, colour.b, colour.a);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

void draw_backdrop(Device& device, const Frame& frame, std::span<const Bounds> casters) {
    draw_sky(device, frame);
    if (frame.camera.eye.y <= 0.0f) return;  // From below, the floor would hide everything.

    // Pushed back a little, so that whatever lies flat on it wins.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0.5f, 2.0f);
    set_state(Blend::none, Depth::write);
    const glm::vec3& centre = frame.camera.target;
    device.draw_rectangle(device.shaders.use("floor.vert", "floor.frag"),
                          floor_rectangle({centre, centre}, floor_reach * frame.distance));
    glDisable(GL_POLYGON_OFFSET_FILL);
    if (frame.shadow.side > 0) draw_floor_shadow(device, frame, casters);
}

}  // namespace sinew::gl
