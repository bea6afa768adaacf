#include "frame.glsl"

// For each instance.
layout(location = 0) in vec4 position_and_heading;
layout(location = 1) in vec3 tint;
layout(location = 2) in int frame;
layout(location = 3) in vec2 build;

uniform vec2 cells;   // Frames across, and directions down.
uniform vec4 extent;  // A cell's left, bottom, right and top, in metres from the character's place.

out vec2 uv;
flat out vec4 colour;

const float full_turn = 6.2831853;

void main() {
    vec3 foot = position_and_heading.xyz;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 offset = build * mix(extent.xy, extent.zw, corner);
#ifdef SHADOW
    // The picture as the sun sees it, laid along the floor.
    vec3 viewer = towards_sun.xyz;
    vec3 side = normalize(vec3(viewer.z, 0.0, -viewer.x));
    vec3 point = foot + offset.x * side - offset.y * vec3(viewer.x, 0.0, viewer.z) / viewer.y;
    point += 0.004 * towards_eye(point);
#else
    // Brought forward along the line of sight, so that the floor does not cut the feet off.
    vec3 viewer = towards_eye(foot);
    vec3 point = foot + offset.x * camera_right.xyz + offset.y * camera_up.xyz;
    point += 0.4 * extent.w * normalize(towards_eye(point));
#endif
    float turns = (position_and_heading.w - atan(viewer.x, viewer.z)) / full_turn;
    float direction = min(floor(fract(turns + 0.5 / cells.y) * cells.y), cells.y - 1.0);
    uv = (vec2(frame, direction) + vec2(corner.x, 1.0 - corner.y)) / cells;
    colour = vec4(pow(tint, vec3(1.0 / 2.2)), haze_at(foot));
    gl_Position = clip_from_world * vec4(point, 1.0);
}
