#pragma once

#include "renderer/draw_list.h"
#include "renderer/gl/shaders.h"

namespace sinew::gl {

/// How shaders/surface.frag is to draw something.
struct Look {
    unsigned features = 0;
    float opacity = 1.0f;
    float wash = 0.0f;
    SurfaceView surface = SurfaceView::material;

    [[nodiscard]] bool has(unsigned any) const noexcept { return (features & any) != 0; }

    /// Whether materials show as they are, translucency included.
    [[nodiscard]] bool is_painted() const noexcept {
        return !has(heat | wires | depth_only | ghost | surface_view) && wash == 0.0f;
    }

    /// Sets the uniforms, and the blending and depth state.
    void apply(const Program& program, const Material& material, Cull cull) const;
};

}  // namespace sinew::gl
