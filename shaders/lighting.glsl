const vec3 sun_light = vec3(1.16, 1.07, 0.94);
const vec3 fill_light = vec3(0.24, 0.255, 0.29);
const vec3 rim_light = vec3(0.62, 0.70, 0.84);
const vec3 sky_light = vec3(0.36, 0.41, 0.50);
const vec3 floor_light = vec3(0.17, 0.16, 0.155);

vec3 surroundings(vec3 direction) {
    return mix(floor_light, sky_light, 0.5 + 0.5 * direction.y);
}

// GGX, with Kelemen's visibility term.
float highlight(vec3 normal, vec3 view, vec3 light, float roughness) {
    vec3 sum = view + light;
    float sum_squared = max(dot(sum, sum), 0.1);
    float along = dot(normal, sum);
    float spread = roughness * roughness * roughness * roughness;
    float d = min(along * along / sum_squared, 1.0) * (spread - 1.0) + 1.0;
    return spread / (d * d * sum_squared);
}

// The sun is the key. The fill and the rim follow the camera, so no side of a character is ever dull.
vec3 shade(vec3 albedo, vec3 normal, vec3 view, float roughness, float metalness, float sunlight) {
    vec3 fill = normalize(view + 0.7 * camera_right.xyz + 0.1 * camera_up.xyz);
    vec3 rim = normalize(-0.8 * view + 0.7 * camera_right.xyz + 0.45 * camera_up.xyz);
    float edge = 1.0 - max(dot(normal, view), 0.0);
    edge *= edge;

    vec3 sun = sun_light * sunlight * max(dot(normal, towards_sun.xyz), 0.0);
    vec3 filled = fill_light * max(dot(normal, fill), 0.0);
    // With no real surroundings to mirror, metal keeps some of its diffuse colour.
    vec3 diffuse = albedo * (1.0 - 0.6 * metalness) * (sun + filled + surroundings(normal));

    vec3 mirror = mix(vec3(0.04), albedo, metalness);
    vec3 glints = sun * highlight(normal, view, towards_sun.xyz, roughness) +
                  filled * highlight(normal, view, fill, max(roughness, 0.45));
    vec3 reflected = surroundings(reflect(-view, normal)) * (mirror + 0.5 * (1.0 - roughness) * edge * edge);
    vec3 rimmed = rim_light * max(dot(normal, rim), 0.0) * edge * (0.3 + 0.7 * albedo);
    return diffuse + mirror * glints + reflected + rimmed;
}

// Leaves all but the brightest colours as painted, and rolls those off towards white.
vec3 tone_map(vec3 colour) {
    const float knee = 0.6;
    float peak = max(max(colour.r, colour.g), max(colour.b, knee));
    float over = (peak - knee) / (1.0 - knee);
    float mapped = knee + (1.0 - knee) * over / (1.0 + over);
    return mix(colour * (mapped / peak), vec3(mapped), (peak - mapped) / (peak - mapped + 4.0));
}
