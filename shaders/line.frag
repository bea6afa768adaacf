flat in vec4 colour;
flat in float half_width;
noperspective in float across;

layout(location = 0) out vec4 fragment;

void main() {
    fragment = vec4(colour.rgb, colour.a * clamp(half_width + 0.5 - abs(across), 0.0, 1.0));
}
