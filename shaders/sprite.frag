#include "frame.glsl"

in vec2 uv;
flat in vec4 colour;  // The tint, and the haze.

uniform sampler2D picture;  // Premultiplied, as the result is.

layout(location = 0) out vec4 fragment;

void main() {
    vec4 texel = texture(picture, uv);
#ifdef SHADOW
    fragment = vec4(shade_colour, 1.0) * (shade_opacity * texel.a * (1.0 - colour.a));
#else
    fragment = vec4(mix(texel.rgb * colour.rgb, haze_colour * texel.a, colour.a), texel.a);
#endif
}
