#pragma once

#include "renderer/gl/shaders.h"

namespace sinew::gl {

/// How shaders/surface.frag is to draw something.
struct Look {
    unsigned features = 0;
    float opacity = 1.0f;
    float wash = 0.0f;

    [[nodiscard]] bool has(unsigned any) const noexcept { return (features & any) != 0; }

    /// Sets the uniforms, and the blending and depth state.
    void apply(const Program& program, const Material& material, bool cull_back_faces) const;
};

}  // namespace sinew::gl
