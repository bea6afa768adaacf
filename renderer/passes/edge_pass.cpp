#include "renderer/passes/edge_pass.h"

#include <glm/common.hpp>

namespace sinew::gl {
namespace {

constexpr int max_pixels = 400'000;

/// Left, bottom, right and top, in the viewport's pixels.
glm::ivec4 screen_rectangle(const Frame& frame, const Bounds& bounds) {
    glm::vec2 low(1.0f);
    glm::vec2 high(-1.0f);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 point = glm::mix(bounds.low, bounds.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
        const glm::vec4 clip = frame.clip_from_world * glm::vec4(point, 1.0f);
        if (!(clip.w > 0.0f)) return {0, 0, frame.viewport.width, frame.viewport.height};
        low = glm::min(low, glm::vec2(clip) / clip.w);
        high = glm::max(high, glm::vec2(clip) / clip.w);
    }
    const auto to_pixels = [&](glm::vec2 place) {
        return (glm::clamp(place, -1.0f, 1.0f) + 1.0f) * 0.5f * frame.size();
    };
    return {glm::floor(to_pixels(low)), glm::ceil(to_pixels(high))};
}

}  // namespace

void EdgePass::smooth(const Frame& frame, const Bounds& subject) {
    if (subject.empty()) return;
    const glm::ivec4 area = screen_rectangle(frame, subject);
    const glm::ivec2 size(area.z - area.x, area.w - area.y);
    if (size.x <= 0 || size.y <= 0 || size.x * size.y > max_pixels) return;

    bind(picture_unit, copy_);
    if (size.x > size_.x || size.y > size_.y) {
        size_ = glm::max(size_, size);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, size_.x, size_.y, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
        set_sampling(GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
    }
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, frame.viewport.x + area.x, frame.viewport.y + area.y, size.x, size.y);

    const Program program = device_.shaders.use("screen.vert", "smooth_edges.frag");
    program.set("texel", 1.0f / glm::vec2(size_));
    program.set("used", glm::vec2(size) / glm::vec2(size_));
    set_state(Blend::none, Depth::ignore);
    device_.draw_rectangle(program, 2.0f * glm::vec4(area) / glm::vec4(frame.size(), frame.size()) - 1.0f);
}

}  // namespace sinew::gl
