#include "renderer/image.h"

#include <algorithm>
#include <climits>
#include <memory>

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include "sinew/error.h"
#include "sinew/limits.h"

namespace sinew {
namespace {

[[noreturn]] void refuse(const Texture& texture, const std::string& cause) {
    throw Error(fmt::format("texture '{}': {}", texture.name, cause));
}

void check_size(const Texture& texture, int width, int height) {
    if (std::max(width, height) <= limits::texture_side) return;
    refuse(texture, fmt::format("{}x{} is past the limit of {} pixels a side", width, height, limits::texture_side));
}

Image copy_pixels(const std::uint8_t* pixels, int width, int height) {
    Image image(width, height);
    std::copy_n(pixels, image.pixels.size(), image.pixels.begin());
    return image;
}

}  // namespace

std::string encode_png(const Image& image) {
    std::string bytes;
    const auto append = [](void* out, void* data, int size) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 4, image.pixels.data(), 0) == 0) {
        throw MachineError(fmt::format("cannot encode a {}x{} picture as PNG", image.width, image.height));
    }
    return bytes;
}

Image decode(const Texture& texture) {
    if (texture.width != 0) {
        check_size(texture, texture.width, texture.height);
        const bool whole = texture.width > 0 && texture.height > 0 &&
                           texture.bytes.size() == std::size_t{4} * texture.width * texture.height;
        if (!whole) refuse(texture, "its pixels do not match its size");
        return copy_pixels(texture.bytes.data(), texture.width, texture.height);
    }
    const int size = static_cast<int>(std::min<std::size_t>(texture.bytes.size(), INT_MAX));
    int width = 0;
    int height = 0;
    int channels = 0;
    if (size == 0 || stbi_info_from_memory(texture.bytes.data(), size, &width, &height, &channels) == 0) {
        refuse(texture, "not a PNG, JPEG, TGA, BMP, GIF or PSD image");
    }
    check_size(texture, width, height);
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(texture.bytes.data(), size, &width, &height, &channels, 4), stbi_image_free);
    if (!pixels || width <= 0 || height <= 0) refuse(texture, "the image is damaged or cut short");
    return copy_pixels(pixels.get(), width, height);
}

Image halve(const Image& image) {
    Image half(std::max(image.width / 2, 1), std::max(image.height / 2, 1));
    const int right = image.width > 1 ? 4 : 0;
    for (int y = 0; y < half.height; ++y) {
        const std::uint8_t* top = image.at(0, 2 * y);
        const std::uint8_t* bottom = image.at(0, std::min(2 * y + 1, image.height - 1));
        std::uint8_t* out = half.at(0, y);
        for (int x = 0; x < half.width; ++x, top += 8, bottom += 8, out += 4) {
            for (int c = 0; c < 4; ++c) out[c] = (top[c] + top[c + right] + bottom[c] + bottom[c + right] + 2) / 4;
        }
    }
    return half;
}

void paste(Image& onto, const Image& tile, int x, int y) {
    for (int row = 0; row < tile.height; ++row) std::copy_n(tile.at(0, row), 4 * tile.width, onto.at(x, y + row));
}

}  // namespace sinew
