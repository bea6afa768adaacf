#include "renderer/surface_sampler.h"

#include <algorithm>
#include <functional>

#include <glm/gtc/color_space.hpp>

#include "sinew/error.h"

namespace sinew {
namespace {

glm::vec4 unpacked(const std::uint8_t* bytes) {
    return glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0f;
}

}  // namespace

SurfaceSampler::Picture::Picture(const Model& model, int texture) {
    if (static_cast<std::size_t>(texture) >= model.textures.size()) return;
    wraps_ = {model.textures[texture].wrap_u, model.textures[texture].wrap_v};
    try {
        image_ = decode(model.textures[texture]);
    } catch (const Error&) {
        // Drawing the model reports it.
    }
}

glm::vec4 SurfaceSampler::Picture::at(glm::vec2 uv) const {
    if (image_.pixels.empty()) return glm::vec4(1.0f);
    for (int axis = 0; axis < 2; ++axis) {
        if (wraps_[axis] == Wrap::repeat) uv[axis] = glm::fract(uv[axis]);
        if (wraps_[axis] == Wrap::mirror) uv[axis] = 1.0f - std::abs(glm::mod(uv[axis], 2.0f) - 1.0f);
    }
    const glm::ivec2 size(image_.width, image_.height);
    const glm::ivec2 texel = glm::clamp(glm::ivec2(glm::clamp(uv, 0.0f, 1.0f) * glm::vec2(size)), {0, 0}, size - 1);
    return unpacked(image_.at(texel.x, texel.y));
}

SurfaceSampler::SurfaceSampler(const Model& model, int material)
    : material_(static_cast<std::size_t>(material) < model.materials.size() ? model.materials[material] : Material{}),
      colour_(glm::convertLinearToSRGB(material_.colour)),
      emission_(glm::convertLinearToSRGB(material_.emission)),
      colour_map_(model, material_.texture),
      emission_map_(model, material_.emission_map.texture) {}

std::optional<Vertex> SurfaceSampler::at(const std::array<Vertex, 3>& corners, const glm::vec3& shares) const {
    const auto mixed = [&](const auto& part) {
        return shares.x * part(corners[0]) + shares.y * part(corners[1]) + shares.z * part(corners[2]);
    };
    const glm::vec2 uv = mixed(std::mem_fn(&Vertex::uv));
    const glm::vec4 colour =
        colour_ * colour_map_.at(uv) * mixed([](const Vertex& corner) { return unpacked(corner.colour.data()); });
    if (colour.a < (material_.is_translucent ? 0.5f : material_.alpha_cutoff)) return std::nullopt;
    // A vertex cannot glow, so what does is merely bright.
    const glm::vec3 glow = emission_ * glm::vec3(emission_map_.at(material_.emission_map.place(uv)));
    const glm::ivec3 bytes(255.0f * glm::min(glm::max(glm::vec3(colour), glow), 1.0f) + 0.5f);

    Vertex point = corners[shares.x >= std::max(shares.y, shares.z) ? 0 : shares.y >= shares.z ? 1 : 2];
    point.position = mixed(std::mem_fn(&Vertex::position));
    for (int part = 0; part < 4; ++part) point.colour[part] = part < 3 ? bytes[part] : 255;
    return point;
}

}  // namespace sinew
