#include "renderer/passes/look.h"

#include <algorithm>

namespace sinew::gl {

void Look::apply(const Program& program, const Material& material, bool cull_back_faces) const {
    constexpr float smoothest = 0.25f;  // Any less, and highlights sparkle from pixel to pixel.
    program.set("material_colour", material.colour);
    program.set("roughness", has(heat) ? 0.7f : std::clamp(material.roughness, smoothest, 1.0f));
    program.set("metalness", has(heat) ? 0.0f : std::clamp(material.metalness, 0.0f, 1.0f) * (1.0f - wash));
    program.set("alpha_cutoff", material.alpha_cutoff);
    program.set("opacity", opacity);
    program.set("wash", wash);
    const bool see_through = has(ghost | wires);
    set_state(see_through ? Blend::straight : Blend::none, see_through ? Depth::test : Depth::write, cull_back_faces);
}

}  // namespace sinew::gl
