#include "renderer/passes/look.h"

#include <algorithm>
#include <string>

namespace sinew::gl {
namespace {

void place_map(const Program& program, const std::string& name, const TextureMap& map) {
    const glm::vec2 origin = map.place({0.0f, 0.0f});
    program.set((name + "_place.axes").c_str(),
                glm::vec4(map.place({1.0f, 0.0f}) - origin, map.place({0.0f, 1.0f}) - origin));
    program.set((name + "_place.origin").c_str(), glm::vec4(origin, map.uses_second_uvs ? 1.0f : 0.0f, 0.0f));
}

}  // namespace

void Look::apply(const Program& program, const Material& material, Cull cull) const {
    program.set("material_colour", material.colour);
    const float metalness = has(surface_mapped) ? material.mapped_metalness : material.metalness;
    const glm::vec4 factors(material.roughness, metalness * (1.0f - wash), material.occlusion_strength,
                            material.normal_strength);
    program.set("factors", has(heat) ? glm::vec4(0.7f, 0.0f, 0.0f, 0.0f) : factors);
    program.set("emission", glm::vec4(has(heat) ? glm::vec3(0.0f) : material.emission * (1.0f - wash), 0.0f));
    // Of a translucent surface, what is as good as opaque is drawn first, and the rest is blended over it.
    constexpr float as_good_as_opaque = 0.98f;
    program.set("alpha_cutoff", material.is_translucent && is_painted() ? as_good_as_opaque : material.alpha_cutoff);
    program.set("opacity", opacity);
    program.set("wash", wash);
    program.set("surface_view", static_cast<int>(surface));
    if (has(normal_mapped)) place_map(program, "normal", material.normal_map);
    if (has(surface_mapped)) place_map(program, "surface", material.surface_map);
    if (has(occlusion_mapped)) place_map(program, "occlusion", material.occlusion_map);
    if (has(emission_mapped)) place_map(program, "emission", material.emission_map);
    if (material.toon) {
        place_map(program, "shade", material.toon->shade_map);
        program.set("shade_colour_factor", glm::vec4(material.toon->shade_colour, 0.0f));
        program.set("toon_step", glm::vec2(material.toon->shift, material.toon->sharpness));
        program.set("outline", glm::vec4(material.toon->outline_colour, material.toon->outline_width));
    }
    const bool see_through = has(ghost | wires | translucent);
    set_state(see_through ? Blend::straight : Blend::none, see_through ? Depth::test : Depth::write, cull);
}

}  // namespace sinew::gl
