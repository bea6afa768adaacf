#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include <glm/vec3.hpp>

namespace sinew {

/// The light that comes from all round, prepared for shading.
struct Environment {
    static constexpr int side = 64;  ///< Of the sharpest cube map.
    static constexpr int levels = 5;

    /// Cube maps, each half as wide as the last, of what a surface mirrors at roughness 0 to 1. The faces are in
    /// OpenGL's order.
    std::array<std::vector<glm::vec3>, levels> reflections;
    /// What a matt white surface gives back, as the factors of 1, x, y, z, xy, yz, zx, x² - y² and 3z² - 1.
    std::array<glm::vec3, 9> irradiance{};
    glm::vec3 sunlight{0.0f};    ///< From `towards_sun`. It casts the shadows, and is not in the maps.
    float camera_lights = 0.0f;  ///< The strength of the fill and rim lights that follow the camera.
};

/// A bright studio that matches the backdrop.
[[nodiscard]] const std::shared_ptr<const Environment>& studio_environment();

/// Whether the name ends in `.hdr`.
[[nodiscard]] bool is_environment_file(const std::filesystem::path& path);

/// From an equirectangular Radiance picture. It is exposed to be as bright as the studio, and turned so that its
/// brightest light lies on the sun's side. Throws Error, naming the file.
[[nodiscard]] std::shared_ptr<const Environment> load_environment(const std::filesystem::path& path);

}  // namespace sinew
