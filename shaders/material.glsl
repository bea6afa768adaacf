// A fragment's share of a Material, from sinew/model.h.

struct Place {
    vec4 axes;    // Where a step along U goes on the map, and one along V.
    vec4 origin;  // With 1 in z for the second UVs.
};

uniform sampler2D picture;
uniform sampler2D normal_map;
uniform sampler2D surface_map;
uniform sampler2D occlusion_map;
uniform sampler2D emission_map;
uniform sampler2D shade_map;
uniform Place normal_place;
uniform Place surface_place;
uniform Place occlusion_place;
uniform Place emission_place;
uniform Place shade_place;

uniform vec4 material_colour;
uniform vec4 factors;  // Roughness, metalness, and the strengths of the occlusion and normal maps.
uniform vec4 emission;
uniform vec4 shade_colour_factor;

struct Surface {
    vec4 colour;
    vec3 bump;  // The normal, in tangent space.
    float roughness;
    float metalness;
    float occlusion;
    vec3 emission;
    vec3 shade_colour;
};

vec3 look_up(sampler2D map, Place place, vec4 uvs) {
    vec2 uv = mix(uvs.xy, uvs.zw, place.origin.z);
    return texture(map, place.origin.xy + uv.x * place.axes.xy + uv.y * place.axes.zw).rgb;
}

Surface surface_at(vec4 uvs, vec4 vertex_colour) {
    Surface surface = Surface(material_colour * vertex_colour, vec3(0.0, 0.0, 1.0), factors.x, factors.y, 1.0,
                              emission.rgb, shade_colour_factor.rgb * vertex_colour.rgb);
#ifdef TEXTURED
    surface.colour *= texture(picture, uvs.xy);
#endif
#ifdef NORMAL_MAPPED
    surface.bump = (2.0 * look_up(normal_map, normal_place, uvs) - 1.0) * vec3(factors.ww, 1.0);
#endif
#ifdef SURFACE_MAPPED
    vec3 mapped = look_up(surface_map, surface_place, uvs);
    surface.roughness *= mapped.g;
    surface.metalness *= mapped.b;
#endif
#ifdef OCCLUSION_MAPPED
    surface.occlusion = mix(1.0, look_up(occlusion_map, occlusion_place, uvs).r, factors.z);
#endif
#ifdef EMISSION_MAPPED
    surface.emission *= look_up(emission_map, emission_place, uvs);
#endif
#ifdef SHADE_MAPPED
    surface.shade_colour *= look_up(shade_map, shade_place, uvs);
#endif
    return surface;
}
