#include "renderer/gl/objects.h"

namespace sinew::gl {

GLuint create(Kind kind) {
    GLuint name = 0;
    switch (kind) {
        case Kind::buffer: glGenBuffers(1, &name); break;
        case Kind::vertex_array: glGenVertexArrays(1, &name); break;
        case Kind::texture: glGenTextures(1, &name); break;
        case Kind::framebuffer: glGenFramebuffers(1, &name); break;
        case Kind::renderbuffer: glGenRenderbuffers(1, &name); break;
        case Kind::program: name = glCreateProgram(); break;
        case Kind::query: glGenQueries(1, &name); break;
    }
    return name;
}

void destroy(Kind kind, GLuint name) noexcept {
    if (name == 0) return;
    switch (kind) {
        case Kind::buffer: glDeleteBuffers(1, &name); break;
        case Kind::vertex_array: glDeleteVertexArrays(1, &name); break;
        case Kind::texture: glDeleteTextures(1, &name); break;
        case Kind::framebuffer: glDeleteFramebuffers(1, &name); break;
        case Kind::renderbuffer: glDeleteRenderbuffers(1, &name); break;
        case Kind::program: glDeleteProgram(name); break;
        case Kind::query: glDeleteQueries(1, &name); break;
    }
}

void bind(Unit unit, GLuint texture, GLenum target) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

void set_sampling(GLint minify, GLint magnify, GLint wrap) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minify);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
}

Texture upload_image(const Image& image, GLint format) {
    Texture texture;
    bind(picture_unit, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.pixels.data());
    set_sampling(GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return texture;
}

void allocate(GLenum target, GLuint buffer, std::size_t bytes) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
}

void Records::floats(GLuint location, int count, std::size_t offset, GLenum type) const {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, type, type != GL_FLOAT, stride, reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(location, per_instance ? 1 : 0);
}

void Records::integers(GLuint location, int count, std::size_t offset, GLenum type) const {
    glEnableVertexAttribArray(location);
    glVertexAttribIPointer(location, count, type, stride, reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(location, per_instance ? 1 : 0);
}

void Records::affine(GLuint location, std::size_t offset) const {
    for (GLuint row = 0; row < 3; ++row) floats(location + row, 4, offset + row * sizeof(glm::vec4));
}

void set_enabled(GLenum capability, bool enabled) {
    (enabled ? glEnable : glDisable)(capability);
}

void set_state(Blend blend, Depth depth, Cull cull) {
    set_enabled(GL_BLEND, blend != Blend::none);
    glBlendFuncSeparate(blend == Blend::straight ? GL_SRC_ALPHA : GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
    set_enabled(GL_DEPTH_TEST, depth != Depth::ignore);
    glDepthMask(depth == Depth::write);
    glDepthFunc(GL_LEQUAL);
    set_enabled(GL_CULL_FACE, cull != Cull::none);
    glCullFace(cull == Cull::front ? GL_FRONT : GL_BACK);
}

int get_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

}  // namespace sinew::gl
