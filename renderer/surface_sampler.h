#pragma once

#include <array>
#include <optional>

#include "renderer/image.h"

namespace sinew {

/// Gives points on a mesh the colour that one of its model's materials has there.
class SurfaceSampler {
public:
    SurfaceSampler(const Model& model, int material);

    /// At barycentric `shares`, with the nearest corner's weights. Nothing where the surface is cut away or clear.
    [[nodiscard]] std::optional<Vertex> at(const std::array<Vertex, 3>& corners, const glm::vec3& shares) const;

private:
    /// White if there is no such texture, or it cannot be read.
    class Picture {
    public:
        Picture(const Model& model, int texture);
        [[nodiscard]] glm::vec4 at(glm::vec2 uv) const;

    private:
        Image image_;
        std::array<Wrap, 2> wraps_{};
    };

    Material material_;
    // In sRGB. That is nearly a power, so colours still multiply.
    glm::vec4 colour_;
    glm::vec3 emission_;
    Picture colour_map_;
    Picture emission_map_;
};

}  // namespace sinew
