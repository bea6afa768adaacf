#include "frame.glsl"
#include "grid.glsl"

in vec2 place;

layout(location = 0) out vec4 fragment;

const vec3 floor_colour = haze_colour - 0.245;
const vec3 line_colour = haze_colour - 0.045;

void main() {
    vec3 near = mix(floor_colour, line_colour, metre_grid(place));
    fragment = vec4(mix(near, haze_colour, haze_at(vec3(place.x, 0.0, place.y))), 1.0);
}
