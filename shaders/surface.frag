#include "frame.glsl"
#include "grid.glsl"
#include "material.glsl"
#include "lighting.glsl"
#include "shadow.glsl"

in vec3 position;
in vec3 normal;
in vec4 tangent;
in vec4 uvs;
in vec4 colour;

uniform vec4 outline;
uniform int surface_view;  // A SurfaceView, from renderer/draw_list.h.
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

// As displayed.
vec3 view_of(Surface surface, vec3 facing) {
    switch (surface_view) {
        case 1: return 0.5 + 0.5 * facing;
        case 2: {
            vec2 cell = floor(16.0 * uvs.xy);
            return vec3(fract(uvs.xy), 0.5) * (0.7 + 0.3 * mod(cell.x + cell.y, 2.0));
        }
        case 3: return to_srgb(surface.colour.rgb);
        case 4: return vec3(surface.colour.a);
        case 5: return 0.5 + 0.5 * surface.bump;
        case 6: return vec3(surface.roughness);
        case 7: return vec3(surface.metalness);
        case 8: return vec3(surface.occlusion);
    }
    return to_srgb(surface.emission);
}

void main() {
    Surface surface = surface_at(uvs, colour);
#if defined(TRANSLUCENT)
    if (surface.colour.a >= alpha_cutoff) discard;
#elif defined(ALPHA_CUT)
    if (surface.colour.a < alpha_cutoff) discard;
#endif

    vec3 view = normalize(towards_eye(position));
    vec3 smooth_normal = normalize(normal);
    vec3 facing = smooth_normal;
#ifdef NORMAL_MAPPED
    vec3 along = tangent.xyz - smooth_normal * dot(smooth_normal, tangent.xyz);
    along /= max(length(along), 1e-12);
    facing = normalize(mat3(along, tangent.w * cross(smooth_normal, along), smooth_normal) * surface.bump + 1e-4 * smooth_normal);
#endif
#ifndef SURFACE_VIEW
    // Whichever side shows is lit, so sheets and mirrored parts need no special care.
    facing -= 2.0 * min(dot(facing, view), 0.0) * view;
    smooth_normal -= 2.0 * min(dot(smooth_normal, view), 0.0) * view;
#endif

#if defined(DEPTH_ONLY)
    fragment = vec4(0.0);
#elif defined(WIRES)
    fragment = vec4(0.07, 0.12, 0.22, opacity);
#elif defined(SURFACE_VIEW)
    fragment = vec4(view_of(surface, facing), 1.0);
#elif defined(GHOST)
    float edge = 1.0 - dot(facing, view);
    Surface plain = Surface(colour, surface.bump, 0.7, 0.0, 1.0, vec3(0.0), vec3(0.0));
    fragment = vec4(to_srgb(shade(plain, facing, view, 1.0)), min(opacity * (0.8 + 1.2 * edge * edge), 1.0));
#else
#if defined(HEAT)
    surface.colour.rgb = heat_colour(colour.x);
#elif defined(GRIDDED)
    surface.colour.rgb *= 1.0 + 0.9 * metre_grid(uvs.xy) * smoothstep(0.3, 0.6, facing.y);
#endif
    surface.colour.rgb = mix(surface.colour.rgb, clay, wash);
#ifdef UNSHADOWED
    float sunlight = 1.0;
#else
    // Looking up the shadow a little off the surface keeps the surface from shading itself.
    float sunlight = sunlight_at(position + shadow_texel * (2.0 * smooth_normal + 1.5 * towards_sun.xyz));
#endif
#if defined(OUTLINE)
    vec3 lit = outline.rgb * surface.colour.rgb;
#elif defined(UNLIT)
    vec3 lit = surface.colour.rgb;
#elif defined(TOON)
    vec3 lit = min(shade_toon(surface, facing, view, sunlight), 1.0);
#else
    vec3 lit = shade(surface, facing, view, sunlight);
#endif
    fragment = vec4(mix(to_srgb(lit), haze_colour, haze_at(position)), 1.0);
#ifdef TRANSLUCENT
    fragment.a = surface.colour.a;
#endif
#endif
}
