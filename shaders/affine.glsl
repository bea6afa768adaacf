// An affine transform is held as its three rows, so a point multiplies it from the left.

mat3x4 concatenate(mat3x4 outer, mat3x4 inner) {
    return mat4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

// By the inverse transpose, less the division, so that it stays finite when an axis collapses.
vec3 transform_normal(mat3x4 matrix, vec3 normal) {
    vec3 a = matrix[0].xyz, b = matrix[1].xyz, c = matrix[2].xyz;
    vec3 turned = normal * mat3(cross(b, c), cross(c, a), cross(a, b));
    float size = length(turned);
    float mirror = dot(a, cross(b, c)) < 0.0 ? -1.0 : 1.0;
    return size > 0.0 ? turned * (mirror / size) : vec3(0.0, 1.0, 0.0);
}
