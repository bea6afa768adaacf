uniform sampler2DShadow shadow_map;

// A tent filter, made of bilinear taps that each weigh four texels: five texels wide if FINE, else three.
float sunlight_at(vec3 point) {
    vec3 place = (shadow_from_world * vec4(point, 1.0)).xyz;
    vec2 corner = floor(place.xy + 0.5);
    vec2 f = place.xy + 0.5 - corner;
#ifdef FINE
    const int taps = 3;
    vec2 weight[3] = vec2[](4.0 - 3.0 * f, vec2(7.0), 1.0 + 3.0 * f);
    vec2 offset[3] = vec2[]((3.0 - 2.0 * f) / weight[0] - 2.0, (3.0 + f) / 7.0, f / weight[2] + 2.0);
    const float total = 144.0;
#else
    const int taps = 2;
    vec2 weight[2] = vec2[](3.0 - 2.0 * f, 1.0 + 2.0 * f);
    vec2 offset[2] = vec2[]((2.0 - f) / weight[0] - 1.0, f / weight[1] + 1.0);
    const float total = 16.0;
#endif
    float depth = min(place.z, 1.0);
    float sum = 0.0;
    for (int y = 0; y < taps; ++y) {
        for (int x = 0; x < taps; ++x) {
            vec2 texel = corner - 0.5 + vec2(offset[x].x, offset[y].y);
            sum += weight[x].x * weight[y].y * textureLod(shadow_map, vec3(texel / shadow_side, depth), 0.0);
        }
    }
    // Where the casters run past the map, their shadows fade out.
    vec2 to_edge = min(place.xy, shadow_side - place.xy);
    return mix(1.0, sum / total, clamp(min(to_edge.x, to_edge.y) / 16.0, 0.0, 1.0));
}
