#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <glad/gl.h>

#include "renderer/image.h"

namespace sinew::gl {

enum class Kind { buffer, vertex_array, texture, framebuffer, renderbuffer, program, query };

[[nodiscard]] GLuint create(Kind kind);
void destroy(Kind kind, GLuint name) noexcept;

/// Owns one OpenGL object, and stands in for its name.
template <Kind kind>
class Object {
public:
    Object() : name_(create(kind)) {}
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~Object() { destroy(kind, name_); }

    operator GLuint() const noexcept { return name_; }

private:
    GLuint name_;
};

using Buffer = Object<Kind::buffer>;
using VertexArray = Object<Kind::vertex_array>;
using Texture = Object<Kind::texture>;
using Framebuffer = Object<Kind::framebuffer>;
using Renderbuffer = Object<Kind::renderbuffer>;

/// Each sampler in the shaders has a texture unit of its own.
enum Unit : int {
    picture_unit,
    shadow_unit,
    pose_unit,
    morph_unit,
    environment_unit,
    normal_unit,
    surface_unit,
    occlusion_unit,
    emission_unit,
    shade_unit
};

void bind(Unit unit, GLuint texture, GLenum target = GL_TEXTURE_2D);

/// For the bound 2D texture.
void set_sampling(GLint minify, GLint magnify, GLint wrap);

/// Left bound to the picture unit, clamped, with no mipmaps yet.
[[nodiscard]] Texture upload_image(const Image& image, GLint format);

/// Binds `buffer` and gives it new storage, so that draws still using the old never make this wait.
template <class Items>
void upload(GLenum target, GLuint buffer, const Items& items, GLenum usage = GL_STREAM_DRAW) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
}

/// Binds `buffer` and gives it new storage, with nothing in it yet.
void allocate(GLenum target, GLuint buffer, std::size_t bytes);

/// Describes the records in the bound array buffer to the bound vertex array.
struct Records {
    GLsizei stride = 0;
    bool per_instance = false;

    /// Integer types arrive as 0 to 1.
    void floats(GLuint location, int count, std::size_t offset, GLenum type = GL_FLOAT) const;
    /// The shader's input must be signed or unsigned as `type` is.
    void integers(GLuint location, int count, std::size_t offset, GLenum type = GL_INT) const;
    void affine(GLuint location, std::size_t offset) const;
};

void set_enabled(GLenum capability, bool enabled);

enum class Blend { none, straight, premultiplied };
enum class Depth { ignore, test, write };
enum class Cull { none, back, front };

/// Every pass sets all of this before it draws, and restores none of it.
void set_state(Blend blend, Depth depth, Cull cull = Cull::none);

[[nodiscard]] int get_integer(GLenum name);

}  // namespace sinew::gl
