// Draws a baked character in a bare GLFW window; hold W to walk. usage: draw_pack PACK [FRAMES]
#include <cstdlib>
#include <iostream>
#include <vector>

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <sinew/instance.h>
#include <sinew/pack.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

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

constexpr const char* fragment_shader = R"(#version 330 core
in vec3 skinned_normal;
out vec4 colour;
void main() { colour = vec4(vec3(0.55 + 0.4 * dot(normalize(skinned_normal), vec3(0.48, 0.64, 0.6))), 1.0); })";

GLuint make_program() {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, stage == GL_VERTEX_SHADER ? &vertex_shader : &fragment_shader, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

GLuint make_buffer(GLenum target, std::span<const std::byte> bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STATIC_DRAW);
    return buffer;
}

GLuint upload(const sinew::Mesh& mesh) {
    using sinew::Vertex;
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    make_buffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(mesh.vertices)));
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, std::as_bytes(std::span(mesh.indices)));
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          reinterpret_cast<void*>(offsetof(Vertex, position)));
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), reinterpret_cast<void*>(offsetof(Vertex, normal)));
    glVertexAttribIPointer(2, 4, GL_UNSIGNED_SHORT, sizeof(Vertex), reinterpret_cast<void*>(offsetof(Vertex, slots)));
    glVertexAttribPointer(3, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), reinterpret_cast<void*>(offsetof(Vertex, weights)));
    for (GLuint attribute = 0; attribute < 4; ++attribute) glEnableVertexAttribArray(attribute);
    return array;
}

GLFWwindow* open_window() {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(720, 720, "Hold W to walk", nullptr, nullptr);
    if (!window) throw std::runtime_error("cannot open an OpenGL 3.3 window");
    glfwMakeContextCurrent(window);
    return window;
}

}  // namespace

int main(int argc, char** argv) try {
    const sinew::Character character = sinew::load_pack(argc > 1 ? argv[1] : "hero.sinew");
    const sinew::ParameterId speed = character.parameter("speed");
    sinew::Instance hero(character);
    sinew::Workspace workspace(character);

    GLFWwindow* window = open_window();
    const GLuint program = make_program();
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
