#include "frame.glsl"

// For each instance.
layout(location = 0) in int decal_kind;
layout(location = 1) in vec3 centre;
layout(location = 2) in vec3 up;
layout(location = 3) in vec2 heading_and_size;
layout(location = 4) in vec4 decal_colour;

flat out int kind;
flat out vec4 colour;
out vec2 place;  // The mark spans -1 to 1, and points along +Y.

void main() {
    vec3 side = normalize(cross(up, vec3(sin(heading_and_size.x), 0.0, cos(heading_and_size.x))));
    place = 2.2 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.1;
    vec3 point = centre + 0.5 * heading_and_size.y * (place.x * side + place.y * normalize(cross(side, up)));
    kind = decal_kind;
    colour = vec4(to_srgb(decal_colour.rgb), decal_colour.a * (1.0 - haze_at(centre)));
    gl_Position = clip_from_world * vec4(point + 0.004 * towards_eye(point), 1.0);
}
