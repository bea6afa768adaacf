#pragma once

#include "renderer/gl/objects.h"
#include "renderer/renderer.h"

namespace sinew::gl {

/// An offscreen picture with depth.
class Target {
public:
    /// Binds it, remaking it if its shape has changed. Throws MachineError if the machine cannot hold it.
    void bind(int width, int height, int samples);

    /// Leaves `onto` bound. Samples are averaged, which OpenGL allows only at the origin of another `Target`.
    void copy(GLuint onto, int x = 0, int y = 0) const;

    [[nodiscard]] GLuint framebuffer() const noexcept { return framebuffer_; }

private:
    Framebuffer framebuffer_;
    Renderbuffer colour_;
    Renderbuffer depth_;
    int width_ = 0;
    int height_ = 0;
    int samples_ = 0;
};

/// From the bound framebuffer, top row first, with alpha as it is stored.
[[nodiscard]] Image read_framebuffer(const Viewport& viewport);

/// Binds again, when it ends, the framebuffer that was bound when it began.
class KeepFramebuffer {
public:
    KeepFramebuffer() = default;
    KeepFramebuffer(const KeepFramebuffer&) = delete;
    KeepFramebuffer& operator=(const KeepFramebuffer&) = delete;
    ~KeepFramebuffer() { glBindFramebuffer(GL_FRAMEBUFFER, name); }

    const GLuint name = get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
};

}  // namespace sinew::gl
