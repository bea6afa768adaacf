#include "frame.glsl"

uniform vec4 rectangle;  // Least x and z, then greatest.

out vec2 place;

void main() {
    place = mix(rectangle.xy, rectangle.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = clip_from_world * vec4(place.x, 0.0, place.y, 1.0);
}
