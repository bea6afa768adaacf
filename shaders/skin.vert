#include "frame.glsl"
#include "affine.glsl"

layout(location = 0) in vec3 bind_position;
layout(location = 1) in vec3 bind_normal;
layout(location = 2) in vec2 bind_uv;
layout(location = 3) in vec4 vertex_colour;
layout(location = 4) in uvec4 skin_slots;
layout(location = 5) in vec4 weights;
layout(location = 6) in ivec2 morph_run;  // This vertex's first offset, and one past its last.
layout(location = 7) in float dual_share;  // Of dual quaternion skinning, against linear.
layout(location = 13) in vec4 bind_tangent;
layout(location = 14) in vec2 second_uv;

// For each instance.
layout(location = 8) in mat3x4 world_from_model;
layout(location = 11) in vec3 tint;
layout(location = 12) in int palette_index;

// The palettes, then a texel for each channel, then one for each slot's heat.
uniform samplerBuffer pose;
uniform int palette_texels;
uniform int first_channel;
uniform int first_heat;

uniform sampler2D morph_offsets;  // Two texels each: position and channel, then normal.
uniform vec4 outline;             // Its colour and its width.

out vec3 position;
out vec3 normal;
out vec4 tangent;
out vec4 uvs;
out vec4 colour;

// A depth pass and the colour pass after it must agree exactly.
invariant gl_Position;

mat3x4 matrix_at(int texel) {
    return mat3x4(texelFetch(pose, texel), texelFetch(pose, texel + 1), texelFetch(pose, texel + 2));
}

mat3x4 blend_matrices(ivec4 texels) {
    return weights.x * matrix_at(texels.x) + weights.y * matrix_at(texels.y) +
           weights.z * matrix_at(texels.z) + weights.w * matrix_at(texels.w);
}

mat4 gather(ivec4 texels) {
    return mat4(texelFetch(pose, texels.x), texelFetch(pose, texels.y),
                texelFetch(pose, texels.z), texelFetch(pose, texels.w));
}

#ifdef DUAL_QUATERNIONS
uniform float min_dual_share;

// A slot is eight texels: its matrix, then the same as a dual quaternion and the stretch that comes before it.
mat3x4 skin_matrix() {
    ivec4 matrices = palette_index * palette_texels + 8 * ivec4(skin_slots);
    ivec4 texels = matrices + 3;
    mat4 reals = gather(texels);
    vec4 signed_weights = mix(weights, -weights, lessThan(reals[0] * reals, vec4(0.0)));
    vec4 q = reals * signed_weights;
    vec4 dual = gather(texels + 1) * signed_weights / length(q);
    q = normalize(q);

    vec3 move = 2.0 * (q.w * dual.xyz - dual.w * q.xyz + cross(q.xyz, dual.xyz));
    vec3 twice = 2.0 * q.xyz;
    float diagonal = 2.0 * q.w * q.w - 1.0;
    vec3 turn = q.w * twice;
    mat3x4 rigid = mat3x4(vec4(q.x * twice + vec3(diagonal, -turn.z, turn.y), move.x),
                          vec4(q.y * twice + vec3(turn.z, diagonal, -turn.x), move.y),
                          vec4(q.z * twice + vec3(-turn.y, turn.x, diagonal), move.z));
    float share = max(dual_share, min_dual_share);
    return share * concatenate(rigid, blend_matrices(texels + 2)) + (1.0 - share) * blend_matrices(matrices);
}
#else
mat3x4 skin_matrix() {
    return blend_matrices(palette_index * palette_texels + 3 * ivec4(skin_slots));
}
#endif

void apply_morphs(inout vec3 point, inout vec3 direction) {
    for (int i = morph_run.x; i < morph_run.y; ++i) {
        ivec2 texel = ivec2((2 * i) & 4095, i >> 11);
        vec4 offset = texelFetch(morph_offsets, texel, 0);
        float weight = texelFetch(pose, first_channel + int(offset.w)).x;
        point += weight * offset.xyz;
        direction += weight * texelFetch(morph_offsets, texel + ivec2(1, 0), 0).xyz;
    }
}

void main() {
    vec3 point = bind_position;
    vec3 direction = bind_normal;
#ifdef MORPHS
    apply_morphs(point, direction);
#endif
#ifdef OUTLINE
    point += outline.w * direction;
#endif
    mat3x4 world_from_bind = concatenate(world_from_model, skin_matrix());
    position = vec4(point, 1.0) * world_from_bind;
    normal = transform_normal(world_from_bind, direction);
    uvs = vec4(bind_uv, second_uv);
#ifdef NORMAL_MAPPED
    // A tangent lies in the surface, so it takes the skinning matrix itself. A mirror swaps its hand.
    tangent = vec4(vec4(bind_tangent.xyz, 0.0) * world_from_bind, bind_tangent.w * sign(determinant(mat3(world_from_bind))));
#else
    tangent = vec4(0.0);
#endif
#if defined(HEAT)
    colour = gather(first_heat + ivec4(skin_slots)) * weights;
#elif defined(GHOST)
    colour = vec4(tint, vertex_colour.a);
#else
    colour = vec4(tint * from_srgb(vertex_colour.rgb), vertex_colour.a);
#endif
    gl_Position = clip_from_world * vec4(position, 1.0);
}
