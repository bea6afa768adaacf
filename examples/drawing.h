// The little OpenGL that draw_pack and draw_crowd share.
#pragma once

#include <span>
#include <stdexcept>
#include <string>

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <sinew/model.h>

constexpr const char* fragment_shader = R"(#version 330 core
in vec3 skinned_normal;
out vec4 colour;
void main() { colour = vec4(vec3(0.55 + 0.4 * dot(normalize(skinned_normal), vec3(0.48, 0.64, 0.6))), 1.0); })";

inline GLuint make_program(std::initializer_list<std::pair<GLenum, const char*>> stages) {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] : stages) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

inline GLuint make_buffer(GLenum target, std::span<const std::byte> bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STATIC_DRAW);
    return buffer;
}

inline GLuint upload(const sinew::Mesh& mesh) {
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

inline GLFWwindow* open_window(int gl_major, const char* title) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, gl_major);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(720, 720, title, nullptr, nullptr);
    if (!window) throw std::runtime_error("cannot open an OpenGL " + std::to_string(gl_major) + ".3 window");
    glfwMakeContextCurrent(window);
    return window;
}
