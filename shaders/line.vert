#include "frame.glsl"

// For each instance.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 line_colour;
layout(location = 3) in float width;

flat out vec4 colour;
flat out float half_width;
noperspective out float across;  // Pixels from the middle.

// Slides an end that is behind the near plane along the line, onto that plane.
vec4 in_front(vec4 end, vec4 other) {
    float depth = end.z + end.w;
    return depth < 0.0 ? mix(end, other, depth / (depth - other.z - other.w)) : end;
}

// A little towards the eye, so that a line on a surface shows.
vec4 lifted(vec3 point) {
    return clip_from_world * vec4(point + 0.004 * towards_eye(point), 1.0);
}

void main() {
    vec4 start = lifted(from);
    vec4 end = lifted(to);
    bool hidden = start.z < -start.w && end.z < -end.w;
    vec4 a = in_front(start, end);
    vec4 b = in_front(end, start);
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) * view_size + vec2(1e-6, 0.0));

    colour = vec4(to_srgb(line_colour.rgb), line_colour.a);
    half_width = 0.5 * width * max(view_size.y / 720.0, 1.0);
    across = (half_width + 0.5) * ((gl_VertexID & 1) == 0 ? -1.0 : 1.0);
    vec4 place = gl_VertexID < 2 ? a : b;
    place.xy += vec2(-along.y, along.x) * across * 2.0 / view_size * place.w;
    gl_Position = hidden ? vec4(2.0, 2.0, 2.0, 1.0) : place;
}
