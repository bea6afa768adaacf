// Anti-aliasing from the finished picture alone: each pixel on an edge is averaged along that edge.
in vec2 corner;

uniform sampler2D picture;
uniform vec2 texel;
uniform vec2 used;  // How much of the texture the rectangle fills.

layout(location = 0) out vec4 fragment;

vec3 tap(vec2 pixels) {
    return textureLod(picture, clamp(corner * used + pixels * texel, 0.5 * texel, used - 0.5 * texel), 0.0).rgb;
}

void main() {
    vec3 a = tap(vec2(-0.5, -0.5)), b = tap(vec2(0.5, -0.5)), c = tap(vec2(-0.5, 0.5)), d = tap(vec2(0.5, 0.5));
    vec4 bright = vec3(0.3, 0.55, 0.15) * mat4x3(a, b, c, d);
    vec2 along = vec2(bright.z + bright.w - bright.x - bright.y, bright.x + bright.z - bright.y - bright.w);
    float contrast = length(along);
    if (contrast < 0.1) discard;

    // The nearer an edge is to level or upright, the longer its steps.
    along /= contrast;
    along *= min(0.4 / (min(abs(along.x), abs(along.y)) + 0.1), 1.2);
    fragment = vec4(0.4 * (tap(along) + tap(-along)) + 0.05 * (a + b + c + d), 1.0);
}
