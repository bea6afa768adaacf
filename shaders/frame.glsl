// Matches FrameBlock in renderer/gl/frame.cpp.
layout(std140) uniform Frame {
    mat4 clip_from_world;
    mat4 shadow_from_world;  // To the shadow map's texels, and its depth.
    vec4 eye;                // A point, or with w = 0 the direction towards an orthographic camera.
    vec4 camera_right;
    vec4 camera_up;
    vec4 towards_sun;
    vec4 sun_light;          // With the strength of the lights that follow the camera.
    vec4 irradiance[9];      // As in renderer/environment.h.
    vec2 view_size;     // Pixels.
    float haze_scale;   // One over the distance at which haze begins; 0 for none.
    float shadow_texel; // Metres.
    float shadow_side;  // Texels.
};

// The backdrop's colours are given as displayed, in sRGB.
const vec3 haze_colour = vec3(0.80, 0.835, 0.875);
const vec3 shade_colour = vec3(0.10, 0.13, 0.21);
const float shade_opacity = 0.42;

vec3 towards_eye(vec3 point) {
    return eye.xyz - point * eye.w;
}

float haze_at(vec3 point) {
    vec3 offset = towards_eye(point) * haze_scale;
    float depth = 0.022 * max(dot(offset, offset) - 1.0, 0.0);
    return depth / (1.0 + depth);
}

// Multisampling can carry a colour below zero, where `pow` is undefined.
vec3 to_srgb(vec3 light) {
    vec3 linear = max(light, 0.0);
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

vec3 from_srgb(vec3 encoded) {
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), step(0.04045, encoded));
}
