// A rectangle of the view, as a strip of four vertices.
uniform vec4 rectangle;  // Left, bottom, right and top, from -1 to 1.

out vec2 corner;  // 0 to 1 across the rectangle.

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(rectangle.xy, rectangle.zw, corner), 0.0, 1.0);
}
