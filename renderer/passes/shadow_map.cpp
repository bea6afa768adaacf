#include "renderer/passes/shadow_map.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "sinew/maths.h"

namespace sinew::gl {
namespace {

constexpr float margin_texels = 20.0f;  // Covers the filter, and the fade at the map's edge.

/// It follows the zoom, in steps.
float texel_size(const Frame& frame) {
    const Camera& camera = frame.camera;
    const float view_height =
        camera.flat_height > 0.0f ? camera.flat_height : 2.0f * frame.distance * std::tan(0.5f * camera.field_of_view);
    return std::exp2(std::round(2.0f * std::log2(view_height / (frame.fine ? 260.0f : 200.0f))) / 2.0f);
}

}  // namespace

ShadowView fit_shadow(const Frame& frame, std::span<const Bounds> casters) {
    const glm::mat4 sun_from_world = glm::lookAt(glm::vec3(0.0f), -towards_sun, up_axis);
    const Affine to_sun = to_affine(sun_from_world);
    Bounds seen;
    for (const Bounds& caster : casters) seen.add(transform_bounds(to_sun, caster));
    if (seen.empty()) return {};

    const float texel = texel_size(frame);
    const float largest = frame.fine ? 2048.0f : 1024.0f;
    const float reach = (0.5f * largest - margin_texels) * texel;
    const glm::vec2 target(transform_point(to_sun, frame.camera.target));
    const glm::vec2 low = glm::max(glm::vec2(seen.low), target - reach);
    const glm::vec2 high = glm::min(glm::vec2(seen.high), target + reach);
    if (!(low.x <= high.x && low.y <= high.y)) return {};

    const float needed = std::max(high.x - low.x, high.y - low.y) / texel + 2.0f * margin_texels;
    const auto side = static_cast<float>(std::bit_ceil(static_cast<unsigned>(std::clamp(needed, 256.0f, largest))));
    const glm::vec2 first = (glm::round(0.5f * (low + high) / texel) - 0.5f * side) * texel;
    const glm::vec2 last = first + side * texel;
    const glm::mat4 clip_from_sun =
        glm::ortho(first.x, last.x, first.y, last.y, -seen.high.z - texel, -seen.low.z + texel);
    return {clip_from_sun * sun_from_world, texel, static_cast<int>(side)};
}

void ShadowMap::begin(int side) {
    const bool is_new = !by_side_.contains(side);
    const Map& map = by_side_[side];
    bind(shadow_unit, map.depth);
    glBindFramebuffer(GL_FRAMEBUFFER, map.framebuffer);
    if (is_new) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, side, side, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
        set_sampling(GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map.depth, 0);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    glViewport(0, 0, side, side);
    set_state(Blend::none, Depth::write);
    glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace sinew::gl
