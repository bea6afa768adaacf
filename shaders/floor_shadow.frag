#include "frame.glsl"
#include "shadow.glsl"

in vec2 place;

layout(location = 0) out vec4 fragment;

void main() {
    vec3 point = vec3(place.x, 0.0, place.y);
    float shadow = 1.0 - sunlight_at(point);
    fragment = vec4(shade_colour, shade_opacity * shadow * (1.0 - haze_at(point)));
}
