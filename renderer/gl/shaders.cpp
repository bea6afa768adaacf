#include "renderer/gl/shaders.h"

#include <array>
#include <string>

#include <fmt/core.h>

#include "sinew/error.h"

namespace sinew::gl {
namespace {

constexpr std::array feature_names{"DUAL_QUATERNIONS",
                                   "MORPHS",
                                   "HEAT",
                                   "TEXTURED",
                                   "ALPHA_CUT",
                                   "DEPTH_ONLY",
                                   "GHOST",
                                   "WIRES",
                                   "GRIDDED",
                                   "UNSHADOWED",
                                   "FINE",
                                   "SHADOW",
                                   "NORMAL_MAPPED",
                                   "SURFACE_MAPPED",
                                   "OCCLUSION_MAPPED",
                                   "EMISSION_MAPPED",
                                   "SHADE_MAPPED",
                                   "TRANSLUCENT",
                                   "UNLIT",
                                   "TOON",
                                   "OUTLINE",
                                   "SURFACE_VIEW"};

std::string_view embedded(std::string_view name) {
    static const std::map<std::string_view, std::string_view> files{
#include "shader_table.inc"
    };
    return files.at(name);
}

std::string full_source(std::string_view name, unsigned features) {
    std::string text = name.ends_with(".comp") ? "#version 430 core\n" : "#version 330 core\n";
    for (std::size_t bit = 0; bit < feature_names.size(); ++bit) {
        if ((features >> bit & 1U) != 0) text += fmt::format("#define {}\n", feature_names[bit]);
    }
    text += embedded(name);

    constexpr std::string_view directive = "#include \"";
    for (std::size_t at = text.find(directive); at != std::string::npos; at = text.find(directive, at)) {
        const std::size_t start = at + directive.size();
        const std::size_t end = text.find('"', start);
        text.replace(at, end + 1 - at, embedded(std::string_view(text).substr(start, end - start)));
    }
    return text;
}

using Log = std::array<char, 2048>;

void attach(GLuint program, GLenum stage, std::string_view name, const std::string& source) {
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It lasts while it is attached.

    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled != 0) return;
    Log log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    throw MachineError(fmt::format("the graphics driver cannot compile {}: {}", name, log.data()));
}

void connect_inputs(GLuint name) {
    glUseProgram(name);
    const Program program{name};
    program.set("picture", picture_unit);
    program.set("shadow_map", shadow_unit);
    program.set("pose", pose_unit);
    program.set("morph_offsets", morph_unit);
    program.set("environment", environment_unit);
    program.set("normal_map", normal_unit);
    program.set("surface_map", surface_unit);
    program.set("occlusion_map", occlusion_unit);
    program.set("emission_map", emission_unit);
    program.set("shade_map", shade_unit);
    const GLuint block = glGetUniformBlockIndex(name, "Frame");
    if (block != GL_INVALID_INDEX) glUniformBlockBinding(name, block, 0);
}

void link(GLuint program, std::string_view stages) {
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked != 0) return;
    Log log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw MachineError(fmt::format("the graphics driver cannot link {}: {}", stages, log.data()));
}

Object<Kind::program> make_program(std::string_view vertex, std::string_view fragment, unsigned features) {
    Object<Kind::program> program;
    attach(program, GL_VERTEX_SHADER, vertex, full_source(vertex, features));
    if (fragment.empty()) {
        constexpr std::array captured{"position", "normal"};
        glTransformFeedbackVaryings(program, captured.size(), captured.data(), GL_INTERLEAVED_ATTRIBS);
    } else {
        attach(program, GL_FRAGMENT_SHADER, fragment, full_source(fragment, features));
    }
    link(program, fmt::format("{} and {}", vertex, fragment));
    connect_inputs(program);
    return program;
}

}  // namespace

void Program::set(const char* uniform, int value) const {
    glUniform1i(glGetUniformLocation(name, uniform), value);
}

void Program::set(const char* uniform, float value) const {
    glUniform1f(glGetUniformLocation(name, uniform), value);
}

void Program::set(const char* uniform, const glm::vec2& value) const {
    glUniform2f(glGetUniformLocation(name, uniform), value.x, value.y);
}

void Program::set(const char* uniform, const glm::vec4& value) const {
    glUniform4f(glGetUniformLocation(name, uniform), value.x, value.y, value.z, value.w);
}

void Program::set(const char* uniform, std::span<const glm::vec4> values) const {
    glUniform4fv(glGetUniformLocation(name, uniform), static_cast<GLsizei>(values.size()), &values[0].x);
}

Program Shaders::use_compute(std::string_view name) {
    return use_compute_source(full_source(name, 0));
}

Program Shaders::use_compute_source(const std::string& source) {
    auto found = compute_programs_.find(source);
    if (found == compute_programs_.end()) {
        Object<Kind::program> program;
        attach(program, GL_COMPUTE_SHADER, "a compute shader", source);
        link(program, "a compute shader");
        found = compute_programs_.emplace(source, std::move(program)).first;
    }
    glUseProgram(found->second);
    return {found->second};
}

Program Shaders::use(std::string_view vertex, std::string_view fragment, unsigned features) {
    const std::tuple key(vertex, fragment, features);
    auto found = programs_.find(key);
    if (found == programs_.end()) found = programs_.emplace(key, make_program(vertex, fragment, features)).first;
    glUseProgram(found->second);
    return {found->second};
}

}  // namespace sinew::gl
