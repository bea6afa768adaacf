#include "frame.glsl"
#include "affine.glsl"

layout(location = 0) in vec3 solid_position;
layout(location = 1) in vec3 solid_normal;

// For each instance.
layout(location = 8) in mat3x4 world_from_solid;
layout(location = 11) in vec4 solid_colour;

out vec3 position;
out vec3 normal;
out vec4 tangent;
out vec4 uvs;
out vec4 colour;

void main() {
    position = vec4(solid_position, 1.0) * world_from_solid;
    normal = transform_normal(world_from_solid, solid_normal);
    tangent = vec4(0.0);
    uvs = position.xzxz;
    colour = solid_colour;
    gl_Position = clip_from_world * vec4(position, 1.0);
}
