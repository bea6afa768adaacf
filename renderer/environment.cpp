#include "renderer/environment.h"

#include <algorithm>
#include <cmath>

#include <stb_image.h>

#include "renderer/camera.h"
#include "renderer/system/read_bytes.h"
#include "sinew/error.h"
#include "sinew/limits.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

float luminance(const glm::vec3& colour) {
    return glm::dot(colour, glm::vec3(0.2126f, 0.7152f, 0.0722f));
}

/// An equirectangular picture, twice as wide as it is high.
struct Panorama {
    explicit Panorama(int rows) : height(rows), texels(std::size_t{2} * rows * rows, glm::vec3(0.0f)) {}

    [[nodiscard]] glm::vec3& at(int x, int y) { return texels[2 * y * height + x]; }

    /// Calls `visit(texel, direction, solid_angle)`.
    void for_each(const auto& visit) {
        const float step = pi / static_cast<float>(height);
        for (int y = 0; y < height; ++y) {
            const float ring = std::sin(step * (y + 0.5f));
            for (int x = 0; x < 2 * height; ++x) {
                const float heading = pi - step * (x + 0.5f);
                visit(at(x, y),
                      glm::vec3(ring * std::sin(heading), std::cos(step * (y + 0.5f)), ring * std::cos(heading)),
                      ring * step * step);
            }
        }
    }

    [[nodiscard]] glm::vec3 sample(const glm::vec3& direction) const {
        const float x = (pi - heading_of(direction)) / pi * height + 2.0f * height - 0.5f;
        const float y =
            std::clamp(std::acos(std::clamp(direction.y, -1.0f, 1.0f)) / pi * height - 0.5f, 0.0f, height - 1.001f);
        const auto row = [&](int down) {
            const glm::vec3* first = &texels[std::size_t{2} * height * (static_cast<int>(y) + down)];
            return glm::mix(first[static_cast<int>(x) % (2 * height)], first[(static_cast<int>(x) + 1) % (2 * height)],
                            glm::fract(x));
        };
        return glm::mix(row(0), row(1), glm::fract(y));
    }

    [[nodiscard]] Panorama halved() {
        Panorama half(height / 2);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < 2 * height; ++x) half.at(x / 2, y / 2) += 0.25f * at(x, y);
        }
        return half;
    }

    int height;
    std::vector<glm::vec3> texels;
};

constexpr int panorama_rows = 2 * Environment::side;

glm::vec3 cube_direction(int face, float s, float t) {
    const std::array<glm::vec3, 6> faces{{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
    return glm::normalize(faces[face]);
}

/// Blurs by GGX's lobe, with the eye on the normal. `panorama` must be so coarse that the samples leave no gaps.
std::vector<glm::vec3> reflection_map(const Panorama& panorama, int side, float roughness) {
    constexpr float golden_angle = 2.39996f;
    const int count = roughness == 0.0f ? 1 : 24;
    std::vector<glm::vec3> lobe;
    for (int i = 0; i < count; ++i) {
        const float share = (i + 0.5f) / count;
        const float angle = 2.0f * std::atan(roughness * roughness * std::sqrt(share / (1.0f - share)));
        if (angle < 0.5f * pi)
            lobe.emplace_back(std::sin(angle) * glm::vec2(std::cos(golden_angle * i), std::sin(golden_angle * i)),
                              std::cos(angle));
    }
    std::vector<glm::vec3> texels(std::size_t{6} * side * side);
    for (int index = 0; index < std::ssize(texels); ++index) {
        const auto place = [side](int texel) { return (2.0f * (texel % side) + 1.0f) / side - 1.0f; };
        const glm::vec3 normal = cube_direction(index / (side * side), place(index), place(index / side));
        const glm::vec3 up = unit_across(up_axis, normal);
        const glm::mat3 frame(glm::cross(up, normal), up, normal);
        glm::vec4 sum(0.0f);
        for (const glm::vec3& ray : lobe) sum += ray.z * glm::vec4(panorama.sample(frame * ray), 1.0f);
        texels[index] = sum / sum.w;
    }
    return texels;
}

std::shared_ptr<const Environment> prepare(Panorama panorama, const glm::vec3& sunlight, float camera_lights) {
    const auto environment =
        std::make_shared<Environment>(Environment{.sunlight = sunlight, .camera_lights = camera_lights});
    for (int level = 0; level < Environment::levels; ++level) {
        if (level > 0) panorama = panorama.halved();
        environment->reflections[level] =
            reflection_map(panorama, Environment::side >> level, level / (Environment::levels - 1.0f));
    }
    // Spherical harmonics: each term's squared constant, times what a cosine lobe lets through of its band.
    panorama.for_each([&](const glm::vec3& light, const glm::vec3& d, float solid_angle) {
        const std::array terms{1.0f,
                               2.0f * d.x,
                               2.0f * d.y,
                               2.0f * d.z,
                               3.75f * d.x * d.y,
                               3.75f * d.y * d.z,
                               3.75f * d.z * d.x,
                               0.9375f * (d.x * d.x - d.y * d.y),
                               0.3125f * (3.0f * d.z * d.z - 1.0f)};
        for (std::size_t term = 0; term < terms.size(); ++term)
            environment->irradiance[term] += light * (terms[term] * solid_angle / (4.0f * pi));
    });
    return environment;
}

/// A floor, a bright horizon under a darker sky, and three tall lamps, so that metal has edges to mirror.
glm::vec3 studio_light(const glm::vec3& direction) {
    const glm::vec3 floor = glm::mix(glm::vec3(0.20f, 0.20f, 0.21f), glm::vec3(0.13f, 0.125f, 0.12f),
                                     smooth_step(0.0f, -0.6f, direction.y));
    const glm::vec3 sky =
        glm::mix(glm::vec3(0.46f, 0.49f, 0.54f), glm::vec3(0.19f, 0.24f, 0.34f), smooth_step(0.0f, 0.5f, direction.y));
    glm::vec3 light = glm::mix(floor, sky, smooth_step(-0.04f, 0.02f, direction.y));
    for (const float heading : {-0.7f, 1.3f, 3.1f}) {
        const float inside = smooth_step(0.26f, 0.2f, std::abs(wrap_angle(heading_of(direction) - heading))) *
                             smooth_step(0.3f, 0.24f, std::abs(direction.y - 0.55f));
        light += inside * glm::vec3(1.25f, 1.25f, 1.3f);
    }
    return light;
}

/// The mean of what falls in each texel, with the columns moved round by `turn` radians.
Panorama resampled(const float* pixels, int width, int height, float turn) {
    Panorama panorama(panorama_rows);
    const int shift = static_cast<int>((turn / (2.0f * pi) + 1.0f) * static_cast<float>(width));
    for (int y = 0; y < panorama.height; ++y) {
        for (int x = 0; x < 2 * panorama.height; ++x) {
            const glm::ivec2 size(width, height);
            const glm::ivec2 first = glm::ivec2(x, y) * size / glm::ivec2(2 * panorama_rows, panorama_rows);
            const glm::ivec2 end =
                glm::max(glm::ivec2(x + 1, y + 1) * size / glm::ivec2(2 * panorama_rows, panorama_rows), first + 1);
            glm::vec4 sum(0.0f);
            for (int row = first.y; row < end.y; ++row) {
                for (int column = first.x; column < end.x; ++column) {
                    const float* pixel = pixels + 3 * (std::size_t{1} * row * width + (column + shift) % width);
                    sum += glm::vec4(pixel[0], pixel[1], pixel[2], 1.0f);
                }
            }
            panorama.at(x, y) = sum / sum.w;
        }
    }
    return panorama;
}

}  // namespace

const std::shared_ptr<const Environment>& studio_environment() {
    static const std::shared_ptr<const Environment> studio = [] {
        Panorama panorama(panorama_rows);
        panorama.for_each([](glm::vec3& light, const glm::vec3& direction, float) { light = studio_light(direction); });
        return prepare(std::move(panorama), {1.16f, 1.07f, 0.94f}, 1.0f);
    }();
    return studio;
}

bool is_environment_file(const std::filesystem::path& path) {
    return path.extension() == ".hdr" || path.extension() == ".HDR";
}

std::shared_ptr<const Environment> load_environment(const std::filesystem::path& path) {
    const std::string name = path.string();
    int width = 0;
    int height = 0;
    if (!std::filesystem::is_regular_file(path)) throw Error(name + ": there is no such file");
    const std::vector<unsigned char> bytes = read_bytes(path);
    const auto size = static_cast<int>(bytes.size());
    if (stbi_is_hdr_from_memory(bytes.data(), size) == 0 ||
        stbi_info_from_memory(bytes.data(), size, &width, &height, nullptr) == 0)
        throw Error(name + ": it is not a Radiance (.hdr) picture");
    if (width > limits::texture_side || height < 1 || std::abs(width - 2 * height) > 2)
        throw Error(name + ": an environment must be a panorama, twice as wide as it is high, of at most " +
                    std::to_string(limits::texture_side) + " pixels across");
    const std::unique_ptr<float, void (*)(void*)> pixels(
        stbi_loadf_from_memory(bytes.data(), size, &width, &height, nullptr, 3), stbi_image_free);
    if (!pixels) throw Error(name + ": the picture is damaged or cut short");

    float mean = 0.0f;
    glm::vec3 brightest(0.0f);
    resampled(pixels.get(), width, height, 0.0f)
        .for_each([&](const glm::vec3& light, const glm::vec3& direction, float solid_angle) {
            mean += luminance(light) * solid_angle / (4.0f * pi);
            if (luminance(light) > glm::length(brightest)) brightest = luminance(light) * direction;
        });
    if (!(mean > 0.0f) || !std::isfinite(mean)) throw Error(name + ": the picture gives no light");

    // What is far brighter than the rest goes to the sun, to cast shadows.
    constexpr float exposed_mean = 0.62f;
    constexpr float brightest_kept = 20.0f * exposed_mean;
    glm::vec3 sunlight(0.0f);
    Panorama panorama =
        resampled(pixels.get(), width, height, wrap_angle(heading_of(towards_sun) - heading_of(brightest)));
    panorama.for_each([&](glm::vec3& light, const glm::vec3&, float solid_angle) {
        light *= exposed_mean / mean;
        const glm::vec3 excess = light * (1.0f - brightest_kept / std::max(luminance(light), brightest_kept));
        sunlight += excess * (solid_angle / pi);
        light -= excess;
    });
    return prepare(std::move(panorama), sunlight, 0.0f);
}

}  // namespace sinew
