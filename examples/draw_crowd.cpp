// Draws a crowd that a compute shader poses. usage: draw_crowd PACK [MEMBERS] [FRAMES]
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <vector>

#include <sinew/gpu_posing.h>
#include <sinew/pack.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "drawing.h"

namespace {

constexpr const char* vertex_shader = R"(#version 430 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in ivec4 slots;
layout(location = 3) in vec4 weights;
struct Plan { vec4 placement; uvec2 rest[14]; };
layout(std430, binding = 1) readonly buffer Plans { Plan plans[]; };
layout(std430, binding = 3) readonly buffer Palettes { mat3x4 palettes[]; };
uniform int slot_count;
uniform mat4 clip_from_world;
out vec3 skinned_normal;
void main() {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; ++i) rows += weights[i] * palettes[gl_InstanceID * slot_count + slots[i]];
    vec4 at = plans[gl_InstanceID].placement;
    mat3 heading = mat3(cos(at.w), 0.0, -sin(at.w), 0.0, 1.0, 0.0, sin(at.w), 0.0, cos(at.w));
    skinned_normal = heading * (vec4(normal, 0.0) * rows);
    gl_Position = clip_from_world * vec4(at.xyz + heading * (vec4(position, 1.0) * rows), 1.0);
})";

GLuint make_storage(GLuint binding, std::span<const std::byte> bytes) {
    const GLuint buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, bytes);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    return buffer;
}

}  // namespace

int main(int argc, char** argv) try {
    const sinew::Character character = sinew::load_pack(argc > 1 ? argv[1] : "hero.sinew");
    const int count = argc > 2 ? std::atoi(argv[2]) : 400;
    std::vector<sinew::Instance> members(count, sinew::Instance(character));
    for (int i = 0; i < count; ++i) {
        const float angle = 2.4f * static_cast<float>(i);
        members[i].set_placement(
            {std::sqrt(static_cast<float>(i)) * glm::vec3(std::sin(angle), 0, std::cos(angle)), angle});
        members[i].set(character.parameter("speed"), 0.4f * static_cast<float>(i % 9));
    }

    GLFWwindow* window = open_window(4, "A crowd");
    const sinew::GpuRig rig(character);
    const GLuint posing = make_program({{GL_COMPUTE_SHADER, rig.shader().c_str()}});
    std::vector<sinew::GpuPlan> plans(count);

    // Everyone is chosen here. An engine would fill this list as it culls.
    std::vector<int> chosen(1 + count, count);
    std::iota(chosen.begin() + 1, chosen.end(), 0);
    const std::size_t slots = character.model().skin.size();
    const std::vector<sinew::Affine> room(count * slots);
    make_storage(sinew::GpuRig::rig_binding, std::as_bytes(rig.buffer()));
    make_storage(sinew::GpuRig::chosen_binding, std::as_bytes(std::span(chosen)));
    make_storage(sinew::GpuRig::palettes_binding, std::as_bytes(std::span(room)));
    make_storage(sinew::GpuRig::plans_binding, std::as_bytes(std::span(plans)));

    const GLuint drawing = make_program({{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}});
    const glm::mat4 camera = glm::perspective(0.6f, 1.0f, 0.5f, 500.0f) *
                             glm::lookAt(glm::vec3(0, 8, 20), glm::vec3(0, 0, 0), glm::vec3(0, 1, 0));
    glUseProgram(drawing);
    glUniformMatrix4fv(glGetUniformLocation(drawing, "clip_from_world"), 1, GL_FALSE, &camera[0].x);
    glUniform1i(glGetUniformLocation(drawing, "slot_count"), static_cast<int>(slots));
    glEnable(GL_DEPTH_TEST);
    std::vector<std::pair<GLuint, GLsizei>> meshes;
    for (const sinew::Mesh& mesh : character.model().meshes) meshes.emplace_back(upload(mesh), mesh.indices.size());

    for (long left = argc > 3 ? std::atol(argv[3]) : -1; left != 0 && !glfwWindowShouldClose(window); --left) {
        glfwPollEvents();
        for (int i = 0; i < count; ++i) {
            members[i].update(1.0 / 60.0);
            members[i].set_placement(members[i].placement() * sinew::Placement{.heading = 0.01f});
            rig.write_plan(members[i], plans[i]);
        }
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(std::span(plans).size_bytes()),
                        plans.data());
        glUseProgram(posing);
        glDispatchCompute(256, count / 256 + 1, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);

        glUseProgram(drawing);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (const auto& [array, indices] : meshes) {
            glBindVertexArray(array);
            glDrawElementsInstanced(GL_TRIANGLES, indices, GL_UNSIGNED_INT, nullptr, count);
        }
        glfwSwapBuffers(window);
    }
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reported an error");
    glfwTerminate();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
