#include "renderer/gl/target.h"

#include <algorithm>

#include <fmt/core.h>

#include "sinew/error.h"

namespace sinew::gl {

void Target::bind(int width, int height, int samples) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    if (width == width_ && height == height_ && samples == samples_) return;

    const int largest = get_integer(GL_MAX_RENDERBUFFER_SIZE);
    if (std::min(width, height) < 1 || std::max(width, height) > largest) {
        throw MachineError(fmt::format("cannot draw a {}x{} picture: this machine allows 1 to {} pixels a side", width,
                                       height, largest));
    }
    const int stored_samples = samples > 1 ? std::min(samples, get_integer(GL_MAX_SAMPLES)) : 0;
    const auto attach = [&](GLenum attachment, GLuint renderbuffer, GLenum format) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, stored_samples, format, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    };
    samples_ = 0;
    attach(GL_COLOR_ATTACHMENT0, colour_, GL_RGBA8);
    attach(GL_DEPTH_ATTACHMENT, depth_, GL_DEPTH_COMPONENT24);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw MachineError(fmt::format("cannot draw a {}x{} picture: the graphics driver has no room", width, height));
    }
    width_ = width;
    height_ = height;
    samples_ = samples;
}

void Target::copy(GLuint onto, int x, int y) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, onto);
    glBlitFramebuffer(0, 0, width_, height_, x, y, x + width_, y + height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, onto);
}

Image read_framebuffer(const Viewport& viewport) {
    Image image(viewport.width, viewport.height);
    glReadPixels(viewport.x, viewport.y, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    for (int y = 0; y < image.height / 2; ++y) {
        std::swap_ranges(image.at(0, y), image.at(0, y) + 4 * image.width, image.at(0, image.height - 1 - y));
    }
    return image;
}

}  // namespace sinew::gl
