// Draws a baked character in a bare GLFW window; hold W to walk. usage: draw_pack PACK [FRAMES]
#include <cstdlib>
#include <iostream>
#include <vector>

#include <sinew/instance.h>
#include <sinew/pack.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "drawing.h"

namespace {

constexpr const char* vertex_shader = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in ivec4 slots;
layout(location = 3) in vec4 weights;
uniform samplerBuffer palette;
uniform mat4 clip_from_model;
out vec3 skinned_normal;
void main() {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; ++i) {
        for (int row = 0; row < 3; ++row) rows[row] += weights[i] * texelFetch(palette, 3 * slots[i] + row);
    }
    skinned_normal = vec4(normal, 0.0) * rows;
    gl_Position = clip_from_model * vec4(vec4(position, 1.0) * rows, 1.0);
})";

}  // namespace

int main(int argc, char** argv) try {
    const sinew::Character character = sinew::load_pack(argc > 1 ? argv[1] : "hero.sinew");
    const sinew::ParameterId speed = character.parameter("speed");
    sinew::Instance hero(character);
    sinew::Workspace workspace(character);

    GLFWwindow* window = open_window(3, "Hold W to walk");
    const GLuint program = make_program({{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}});
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    const glm::mat4 camera = glm::perspective(0.6f, 1.0f, 0.1f, 100.0f) *
                             glm::lookAt(glm::vec3(2.5f, 1.5f, 2.8f), glm::vec3(0, 0.9f, 0), glm::vec3(0, 1, 0));
    glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_model"), 1, GL_FALSE, &camera[0].x);

    std::vector<std::pair<GLuint, GLsizei>> meshes;
    for (const sinew::Mesh& mesh : character.model().meshes) meshes.emplace_back(upload(mesh), mesh.indices.size());
    GLuint palette = 0;
    glGenTextures(1, &palette);
    glBindTexture(GL_TEXTURE_BUFFER, palette);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, make_buffer(GL_TEXTURE_BUFFER, std::as_bytes(hero.palette())));

    double last = glfwGetTime();
    for (long left = argc > 2 ? std::atol(argv[2]) : -1; left != 0 && !glfwWindowShouldClose(window); --left) {
        glfwPollEvents();
        const double now = glfwGetTime();
        hero.set(speed, glfwGetKey(window, GLFW_KEY_W) == GLFW_PRESS ? 1.3f : 0.0f);
        hero.update(now - last);
        hero.evaluate(workspace);
        last = now;

        glBufferSubData(GL_TEXTURE_BUFFER, 0, static_cast<GLsizeiptr>(hero.palette().size_bytes()),
                        hero.palette().data());
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (const auto& [array, indices] : meshes) {
            glBindVertexArray(array);
            glDrawElements(GL_TRIANGLES, indices, GL_UNSIGNED_INT, nullptr);
        }
        glfwSwapBuffers(window);
    }
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reported an error");
    glfwTerminate();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
