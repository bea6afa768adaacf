uniform samplerCube environment;  // Its levels run from roughness 0 to 1.
uniform vec2 toon_step;           // The shift and the sharpness.

const float roughest_level = 4.0;
const vec3 fill_light = vec3(0.24, 0.255, 0.29);
const vec3 rim_light = vec3(0.62, 0.70, 0.84);

vec3 ambient_light(vec3 n) {
    vec4 sum = irradiance[0] + n.x * irradiance[1] + n.y * irradiance[2] + n.z * irradiance[3] +
               n.x * n.y * irradiance[4] + n.y * n.z * irradiance[5] + n.z * n.x * irradiance[6] +
               (n.x * n.x - n.y * n.y) * irradiance[7] + (3.0 * n.z * n.z - 1.0) * irradiance[8];
    return max(sum.rgb, 0.0);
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

// Leaves all but the brightest values as they are, and rolls those off towards 1.
vec3 roll_off(vec3 light) {
    const float knee = 0.6;
    vec3 over = max(light - knee, 0.0) / (1.0 - knee);
    return min(light, knee) + (1.0 - knee) * over / (1.0 + over);
}

// Paint keeps its hue however brightly it is lit, and highlights burn out to white over it.
vec3 tone_map(vec3 paint, vec3 shine) {
    float peak = max(max(paint.r, paint.g), max(paint.b, 1e-4));
    return mix(paint * (roll_off(vec3(peak)).r / peak), vec3(1.0), roll_off(shine));
}

// The sun is the key. The fill and the rim follow the camera, so no side of a character is ever dull.
vec3 shade(Surface surface, vec3 normal, vec3 view, float sunlight) {
    vec3 fill = normalize(view + 0.7 * camera_right.xyz + 0.1 * camera_up.xyz);
    vec3 rim = normalize(-0.8 * view + 0.7 * camera_right.xyz + 0.45 * camera_up.xyz);
    float edge = 1.0 - clamp(dot(normal, view), 0.0, 1.0);
    float grazing = edge * edge;
    float roughness = clamp(surface.roughness, 0.0, 1.0);
    vec3 albedo = surface.colour.rgb;

    vec3 sun = sun_light.rgb * sunlight * max(dot(normal, towards_sun.xyz), 0.0);
    vec3 filled = sun_light.w * fill_light * max(dot(normal, fill), 0.0);
    vec3 diffuse = albedo * (1.0 - surface.metalness) * (sun + surface.occlusion * (filled + ambient_light(normal)));

    // Any smoother, and a lamp's highlight sparkles from pixel to pixel.
    vec3 mirror = mix(vec3(0.04), albedo, surface.metalness);
    vec3 glints = sun * highlight(normal, view, towards_sun.xyz, max(roughness, 0.2)) +
                  surface.occlusion * filled * highlight(normal, view, fill, max(roughness, 0.45));
    // Schlick's Fresnel term, which fades as the surface roughens.
    vec3 fresnel = mix(mirror, max(vec3(1.0 - roughness), mirror), grazing * grazing * edge);
    vec3 reflected = textureLod(environment, reflect(-view, normal), roughest_level * roughness).rgb * fresnel;
    vec3 rimmed = sun_light.w * rim_light * max(dot(normal, rim), 0.0) * grazing * (0.3 + 0.7 * albedo);
    return tone_map(diffuse + surface.occlusion * rimmed, mirror * glints + surface.occlusion * reflected + surface.emission);
}

// As painted where the light falls, and the shade colour elsewhere. Toon faces are made to be lit from the front, so
// the light lies between the sun and the eye.
vec3 shade_toon(Surface surface, vec3 normal, vec3 view, float sunlight) {
    float facing = dot(normal, normalize(towards_sun.xyz + 1.3 * view)) + toon_step.x;
    float lit = clamp(0.5 + 0.5 * facing / max(1.0 - toon_step.y, 0.01), 0.0, 1.0) * mix(0.6, 1.0, sunlight);
    return 0.94 * mix(surface.shade_colour, surface.colour.rgb, lit) + surface.emission;
}
