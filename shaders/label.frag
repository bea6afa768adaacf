in vec2 corner;

uniform sampler2D picture;

layout(location = 0) out vec4 fragment;

void main() {
    fragment = texture(picture, vec2(corner.x, 1.0 - corner.y));
}
