#include "frame.glsl"
#include "grid.glsl"
#include "lighting.glsl"
#include "shadow.glsl"

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 colour;

uniform sampler2D picture;
uniform vec4 material_colour;
uniform float roughness;
uniform float metalness;
uniform float alpha_cutoff;
uniform float opacity;
uniform float wash;  // Towards plain clay, to let wires or bones stand out.

layout(location = 0) out vec4 fragment;

const vec3 clay = vec3(0.42, 0.44, 0.48);

// Slate where there is no weight, then blue, green, yellow and red.
vec3 heat_colour(float heat) {
    float t = 4.0 * clamp(heat, 0.0, 1.0);
    vec3 ramp = mix(vec3(0.01, 0.05, 0.62), vec3(0.0, 0.48, 0.62), clamp(t, 0.0, 1.0));
    ramp = mix(ramp, vec3(0.04, 0.58, 0.06), clamp(t - 1.0, 0.0, 1.0));
    ramp = mix(ramp, vec3(0.85, 0.62, 0.01), clamp(t - 2.0, 0.0, 1.0));
    ramp = mix(ramp, vec3(0.78, 0.02, 0.01), clamp(t - 3.0, 0.0, 1.0));
    return mix(vec3(0.085, 0.10, 0.135), ramp, smoothstep(0.0, 0.06, t));
}

void main() {
    vec4 base = material_colour * colour;
#ifdef TEXTURED
    base *= texture(picture, uv);
#endif
#ifdef ALPHA_CUT
    if (base.a < alpha_cutoff) discard;
#endif

    vec3 view = normalize(towards_eye(position));
    vec3 facing = normalize(normal);
    // Whichever side shows is lit, so sheets and mirrored parts need no special care.
    facing -= 2.0 * min(dot(facing, view), 0.0) * view;

#if defined(DEPTH_ONLY)
    fragment = vec4(0.0);
#elif defined(WIRES)
    fragment = vec4(0.07, 0.12, 0.22, opacity);
#elif defined(GHOST)
    float edge = 1.0 - dot(facing, view);
    vec3 lit = tone_map(shade(colour.rgb, facing, view, 0.7, 0.0, 1.0));
    fragment = vec4(to_srgb(lit), min(opacity * (0.8 + 1.2 * edge * edge), 1.0));
#else
#if defined(HEAT)
    base.rgb = heat_colour(colour.x);
#elif defined(GRIDDED)
    base.rgb *= 1.0 + 0.9 * metre_grid(uv) * smoothstep(0.3, 0.6, facing.y);
#endif
#ifdef UNSHADOWED
    float sunlight = 1.0;
#else
    // Looking up the shadow a little off the surface keeps the surface from shading itself.
    float sunlight = sunlight_at(position + shadow_texel * (2.0 * facing + 1.5 * towards_sun.xyz));
#endif
    vec3 lit = tone_map(shade(mix(base.rgb, clay, wash), facing, view, roughness, metalness, sunlight));
    fragment = vec4(mix(to_srgb(lit), haze_colour, haze_at(position)), 1.0);
#endif
}
