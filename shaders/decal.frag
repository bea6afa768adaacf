flat in int kind;  // As Decal::Kind.
flat in vec4 colour;
in vec2 place;

layout(location = 0) out vec4 fragment;

// Each shape is a signed distance, negative inside.
float oval(vec2 centre, vec2 radii) {
    return (length((place - centre) / radii) - 1.0) * min(radii.x, radii.y);
}

float footprint() {
    float sole = max(oval(vec2(0.0, 0.32), vec2(0.37, 0.68)), -0.22 - place.y);
    float heel = max(oval(vec2(0.0, -0.6), vec2(0.28, 0.4)), place.y + 0.38);
    return min(sole, heel);
}

float arrow() {
    float head = max(0.8 * abs(place.x) + 0.6 * (place.y - 1.0), 0.2 - place.y);
    float shaft = max(abs(place.x) - 0.2, abs(place.y + 0.35) - 0.65);
    return min(head, shaft);
}

void main() {
    float disc = length(place) - 1.0;
    float outside = vec4(footprint(), abs(disc + 0.07) - 0.07, disc, arrow())[kind];
    fragment = vec4(colour.rgb, colour.a * clamp(0.5 - outside / max(fwidth(outside), 1e-5), 0.0, 1.0));
}
