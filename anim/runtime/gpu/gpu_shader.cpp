#include "graph/character_data.h"
#include "sinew/gpu_posing.h"

namespace sinew {
namespace {

// gpu/layout.h describes what it reads. Its maths is that of pose/blend-inl.h and pose/layers-inl.h.
constexpr const char* posing_shader = R"glsl(
layout(local_size_x = 64) in;

const int max_steps = 13;
const uint blend = 0u, clip = 1u, overlay = 2u;

struct Plan {
    vec4 placement;
    uvec2 user;
    uvec2 steps[max_steps];
};

layout(std430, binding = 0) readonly buffer Rig { vec4 rig[]; };
layout(std430, binding = 1) readonly buffer Plans { Plan plans[]; };
layout(std430, binding = 2) readonly buffer Chosen { uint chosen_count; uint chosen[]; };
layout(std430, binding = 3) writeonly buffer Palettes { vec4 palettes[]; };

// A matrix is held as its three rows.
shared mat3x4 parent_from_joint[JOINTS];

struct Local {
    vec4 rotation;
    vec3 translation;
    vec3 scale;
};

Local stack[max_steps];
float weights[max_steps];

vec4 add_rotation(vec4 sum, vec4 side, vec4 rotation, float weight) {
    return sum + rotation * (dot(side, rotation) < 0.0 ? -weight : weight);
}

vec4 mix_rotation(vec4 from, vec4 to, float amount) {
    return add_rotation(from * (1.0 - amount), from, to, amount);
}

vec4 product(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// Geometric where the signs agree, and linear where they differ or one is zero.
vec3 mix_scale(vec3 from, vec3 to, float amount) {
    if (from == to) return from;
    return mix(mix(from, to, amount), from * pow(to / from, vec3(amount)), greaterThan(from * to, vec3(1e-30)));
}

Local sample_clip(int number, float frame, int joint) {
    int joints = int(rig[0].x);
    int key = int(rig[int(rig[0].w) + number].x) + 3 * (int(frame) * joints + joint);
    int next = key + 3 * joints;
    vec3 shares = fract(frame) * vec3(equal(ivec3(rig[key + 1].w) & ivec3(1, 2, 4), ivec3(0)));
    return Local(normalize(mix_rotation(rig[key], rig[next], shares.y)),
                 mix(rig[key + 1].xyz, rig[next + 1].xyz, shares.x), mix(rig[key + 2].xyz, rig[next + 2].xyz, shares.z));
}

Local average(int bottom, int end, int first) {
    Local sum = Local(weights[first] * stack[first].rotation, vec3(0.0), stack[bottom].scale);
    float total = 0.0;
    for (int i = bottom; i < end; ++i) {
        if (i != first) sum.rotation = add_rotation(sum.rotation, sum.rotation, stack[i].rotation, weights[i]);
        sum.translation += weights[i] * stack[i].translation;
        total += weights[i];
        sum.scale = mix_scale(sum.scale, stack[i].scale, weights[i] / total);
    }
    return Local(normalize(sum.rotation), sum.translation / total, sum.scale);
}

Local overlaid(Local base, Local top, float share) {
    return Local(normalize(mix_rotation(base.rotation, top.rotation, share)),
                 mix(base.translation, top.translation, share), mix_scale(base.scale, top.scale, share));
}

Local added(Local base, Local difference, float share) {
    return Local(normalize(product(base.rotation, mix_rotation(vec4(0.0, 0.0, 0.0, 1.0), difference.rotation, share))),
                 base.translation + share * difference.translation,
                 base.scale * mix_scale(vec3(1.0), difference.scale, share));
}

Local run_plan(uint plan, int joint) {
    int depth = 0;
    Local top;
    for (int i = 0; i < max_steps; ++i) {
        uvec2 next = plans[plan].steps[i];
        if (next.x == 0u) break;
        uint action = next.x & 3u;
        int index = int(next.x >> 2 & 4095u);
        float value = uintBitsToFloat(next.y);
        if (action == clip) {
            top = sample_clip(index, value, joint);
        } else if (action == blend) {
            depth -= index;
            top = average(depth, depth + index, depth + int(value));
        } else {
            depth -= 2;
            float share = value * rig[int(rig[0].z) + index * int(rig[0].x) + joint].x;
            top = action == overlay ? overlaid(stack[depth], top, share) : added(stack[depth], top, share);
        }
        stack[depth] = top;
        weights[depth++] = float(next.x >> 14);
    }
    return top;
}

mat3x4 to_matrix(Local local) {
    vec4 q = local.rotation;
    vec3 twice = 2.0 * q.xyz;
    vec3 turn = q.w * twice;
    float diagonal = 2.0 * q.w * q.w - 1.0;
    return mat3x4(vec4(local.scale * (q.x * twice + vec3(diagonal, -turn.z, turn.y)), local.translation.x),
                  vec4(local.scale * (q.y * twice + vec3(turn.z, diagonal, -turn.x)), local.translation.y),
                  vec4(local.scale * (q.z * twice + vec3(-turn.y, turn.x, diagonal)), local.translation.z));
}

void main() {
    uint member = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    int joints = member < chosen_count ? int(rig[0].x) : 0;
    int slots = member < chosen_count ? int(rig[0].y) : 0;
    for (int joint = int(gl_LocalInvocationID.x); joint < joints; joint += 64)
        parent_from_joint[joint] = to_matrix(run_plan(chosen[member], joint));
    barrier();

    // Each slot climbs to the root by itself, which repeats a few products and saves a barrier for every generation.
    for (int slot = int(gl_LocalInvocationID.x); slot < slots; slot += 64) {
        int at = 1 + joints + 4 * slot;
        mat3x4 rows = mat3x4(rig[at], rig[at + 1], rig[at + 2]);
        for (int joint = int(rig[at + 3].x); joint >= 0; joint = int(rig[1 + joint].x))
            rows = mat4(rows[0], rows[1], rows[2], vec4(0.0, 0.0, 0.0, 1.0)) * parent_from_joint[joint];
        for (int row = 0; row < 3; ++row) palettes[3 * (int(member) * slots + slot) + row] = rows[row];
    }
}
)glsl";

}  // namespace

std::string GpuRig::shader() const {
    return "#version 430 core\n#define JOINTS " + std::to_string(character_.data().shape.joints) + posing_shader;
}

}  // namespace sinew
