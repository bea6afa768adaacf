#include "frame.glsl"

in vec2 corner;

uniform vec2 elevation;  // Radians above the horizon, at the rectangle's bottom and top.

layout(location = 0) out vec4 fragment;

const vec3 zenith_colour = vec3(0.33, 0.47, 0.68);

void main() {
    float height = 4.0 * max(mix(elevation.x, elevation.y, corner.y), 0.0);
    fragment = vec4(mix(haze_colour, zenith_colour, height / (1.0 + height)), 1.0);
}
