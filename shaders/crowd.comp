// Culls a planned crowd, gives each member that is left a level of detail, and fills the indirect draws.
layout(local_size_x = 64) in;

const int level_count = 8;

struct Plan {  // As sinew::GpuPlan.
    vec4 placement;
    uvec2 look;
    uvec2 steps[13];
};

struct Member {  // As CrowdMember.
    vec4 world_from_model[3];
    vec3 tint;
    uint palette;
};

struct Command {  // As DrawCommand.
    uint indices, members, first_index, first_vertex, first_member;
};

layout(std430, binding = 1) readonly buffer Plans { Plan plans[]; };
layout(std430, binding = 2) buffer Chosen { uint chosen_count; uint chosen[]; };
layout(std430, binding = 3) readonly buffer LeftOut { int left_out[]; };
layout(std430, binding = 4) writeonly buffer Members { Member members[]; };
layout(std430, binding = 5) buffer Commands { Command commands[]; };
layout(std430, binding = 6) buffer Levels { int last_levels[]; };
layout(std430, binding = 7) buffer Totals { uint total_members; uint total_triangles; };

uniform vec4 planes[6];            // A member shows if its place is inside them all.
uniform vec4 levels[level_count];  // Each one's error, triangles and meshes.
uniform vec4 tints[level_count];
uniform vec4 eye;                  // With the error that a member a metre from it may have.
uniform int plan_count;
uniform int first_member;  // In the crowd, of the first plan.
uniform int left_out_count;
uniform int mesh_count;
uniform bool shows_levels;

bool is_left_out(int member) {
    int low = 0;
    for (int high = left_out_count; low < high;) {
        int middle = (low + high) / 2;
        if (left_out[middle] == member) return true;
        if (left_out[middle] < member) low = middle + 1; else high = middle;
    }
    return false;
}

int coarsest_within(float error) {
    int level = level_count - 1;
    while (level > 0 && levels[level].x > error) --level;
    return level;
}

// Each member has thresholds of its own, so that no ring of them changes at once, and keeps its level near one.
int choose_level(int index, vec3 place) {
    float allowed = eye.w * distance(place, eye.xyz) * (0.92 + 0.16 * fract(0.618034 * float(index & 1023)));
    int last = last_levels[index];
    int level = last < 0 ? coarsest_within(allowed)
                         : clamp(last, coarsest_within(0.92 * allowed), coarsest_within(1.08 * allowed));
    last_levels[index] = level;
    return level;
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    if (index >= plan_count || is_left_out(first_member + index)) return;
    vec4 place = plans[index].placement;
    for (int side = 0; side < 6; ++side) {
        if (dot(planes[side], vec4(place.xyz, 1.0)) < 0.0) return;
    }
    int level = choose_level(index, place.xyz);

    uint palette = atomicAdd(chosen_count, 1u);
    chosen[palette] = uint(index);
    uint rank = atomicAdd(commands[level * mesh_count].members, 1u);
    for (int mesh = 1; mesh < int(levels[level].z); ++mesh) atomicAdd(commands[level * mesh_count + mesh].members, 1u);
    atomicAdd(total_members, 1u);
    atomicAdd(total_triangles, uint(levels[level].y));

    vec2 build = unpackHalf2x16(plans[index].look.y);
    float sine = sin(place.w), cosine = cos(place.w);
    members[uint(level * plan_count) + rank] = Member(
        vec4[3](vec4(build.x * cosine, 0.0, sine, place.x), vec4(0.0, build.y, 0.0, place.y),
                vec4(-build.x * sine, 0.0, cosine, place.z)),
        shows_levels ? tints[level].rgb : unpackUnorm4x8(plans[index].look.x).rgb, palette);
}
