#include "renderer/gl/frame.h"

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>

#include "renderer/environment.h"
#include "renderer/gl/shaders.h"
#include "sinew/maths.h"

namespace sinew::gl {
namespace {

/// Matches shaders/frame.glsl.
struct alignas(16) FrameBlock {
    glm::mat4 clip_from_world;
    glm::mat4 shadow_from_world;
    glm::vec4 eye;
    glm::vec4 camera_right;
    glm::vec4 camera_up;
    glm::vec4 towards_sun;
    glm::vec4 sun_light;
    std::array<glm::vec4, 9> irradiance;
    glm::vec2 view_size;
    float haze_scale;
    float shadow_texel;
    float shadow_side;
};

glm::vec4 axis_of(const glm::mat4& clip_from_world, int row) {
    return glm::normalize(glm::vec4(clip_from_world[0][row], clip_from_world[1][row], clip_from_world[2][row], 0.0f));
}

}  // namespace

Frame::Frame(const DrawList& list, const Viewport& pixels, bool is_fine)
    : camera(list.camera),
      environment(list.environment ? list.environment : studio_environment()),
      viewport(pixels),
      fine(is_fine),
      hazy(list.backdrop && camera.flat_height <= 0.0f),
      distance(std::max(glm::distance(camera.eye, camera.target), 1e-6f)),
      clip_from_world(sinew::clip_from_world(camera, size().x / size().y)) {}

unsigned Frame::shadow_features() const noexcept {
    if (shadow.side == 0) return unshadowed;
    return fine ? Feature::fine : 0U;
}

void Frame::upload(GLuint buffer, const glm::mat4& matrix) const {
    const auto side = static_cast<float>(shadow.side);
    const glm::mat4 texels_from_clip =
        glm::translate(glm::scale(glm::mat4(1.0f), 0.5f * glm::vec3(side, side, 1.0f)), glm::vec3(1.0f));
    // Zooming in close must not bring the haze in with it.
    const float haze_start = std::clamp(4.0f, distance, 8.0f * distance);
    const bool flat = camera.flat_height > 0.0f;
    FrameBlock block{
        .clip_from_world = matrix,
        .shadow_from_world = texels_from_clip * shadow.clip_from_world,
        .eye = flat ? glm::vec4(camera.eye - camera.target, 0.0f) : glm::vec4(camera.eye, 1.0f),
        .camera_right = axis_of(clip_from_world, 0),
        .camera_up = axis_of(clip_from_world, 1),
        .towards_sun = glm::vec4(towards_sun, 0.0f),
        .sun_light = glm::vec4(environment->sunlight, environment->camera_lights),
        .view_size = size(),
        .haze_scale = hazy ? 1.0f / haze_start : 0.0f,
        .shadow_texel = shadow.texel,
        .shadow_side = side,
    };
    std::ranges::transform(environment->irradiance, block.irradiance.begin(),
                           [](const glm::vec3& term) { return glm::vec4(term, 0.0f); });
    gl::upload(GL_UNIFORM_BUFFER, buffer, std::span(&block, 1));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
}

}  // namespace sinew::gl
