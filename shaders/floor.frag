#include "frame.glsl"
#include "grid.glsl"

in vec2 place;

out vec4 fragment;

const vec3 floor_colour = vec3(0.555, 0.59, 0.64);
const vec3 line_colour = vec3(0.76, 0.79, 0.83);

void main() {
    vec3 near = mix(floor_colour, line_colour, metre_grid(place));
    fragment = vec4(mix(near, haze_colour, haze_at(vec3(place.x, 0.0, place.y))), 1.0);
}
