#include "sources/pictures.h"

#include <algorithm>
#include <memory>
#include <span>

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

#include "sinew/limits.h"

namespace sinew {
namespace {

using FileBytes = std::span<const std::uint8_t>;

/// stb_image will not tell the size of a PNG that is too large for it.
bool is_oversized_png(FileBytes bytes, int& width, int& height) {
    constexpr std::string_view label = "IHDR";
    if (bytes.size() < 24 || !std::equal(label.begin(), label.end(), &bytes[12])) return false;
    const auto number = [&bytes](std::size_t at) {
        return bytes[at] << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3];
    };
    width = number(16);
    height = number(20);
    return std::max(width, height) > limits::texture_side;
}

// Quake II's skins, and so MD2's: a header, run-length coded rows of indices, and a palette.
constexpr std::size_t pcx_header = 128;
constexpr std::size_t pcx_palette = 768;

bool is_pcx(FileBytes bytes, int& width, int& height) {
    if (bytes.size() <= pcx_header + pcx_palette || bytes[0] != 10 || bytes[3] != 8 || bytes[65] != 1) return false;
    const auto number = [&bytes](std::size_t at) { return bytes[at] | bytes[at + 1] << 8; };
    width = number(8) - number(4) + 1;
    height = number(10) - number(6) + 1;
    return width > 0 && height > 0 && number(66) >= width;
}

bool decode_pcx(FileBytes bytes, Texture& out) {
    const std::size_t stride = bytes[66] | bytes[67] << 8;
    const FileBytes palette = bytes.last(pcx_palette);
    std::size_t place = 0;
    for (std::size_t at = pcx_header; at + pcx_palette < bytes.size() && place < stride * out.height; ++at) {
        for (int run = bytes[at] >= 192 ? bytes[at++] - 192 : 1; run > 0 && place < stride * out.height;
             --run, ++place) {
            if (place % stride >= static_cast<std::size_t>(out.width)) continue;
            std::copy_n(&palette[std::size_t{3} * bytes[at]], 3,
                        &out.bytes[4 * (place / stride * out.width + place % stride)]);
        }
    }
    return place == stride * out.height;
}

}  // namespace

std::string admit_picture(Texture& picture) {
    int width = picture.width;
    int height = picture.height;
    const FileBytes file = picture.bytes;
    const bool is_webp = width == 0 && WebPGetInfo(file.data(), file.size(), &width, &height) != 0;
    const bool is_foreign = is_webp || (picture.width == 0 && is_pcx(file, width, height));
    if (!is_foreign && picture.width == 0 && !is_oversized_png(file, width, height) &&
        stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr) == 0) {
        return "is damaged, or is not a PNG, JPEG, WebP, TGA, BMP, PSD, GIF or PCX";
    }
    if (std::max(width, height) > limits::texture_side)
        return fmt::format("is {} by {} pixels, and the limit is {} a side", width, height, limits::texture_side);
    if (!is_foreign) return {};

    Texture pixels = picture;
    pixels.width = width;
    pixels.height = height;
    pixels.bytes.assign(std::size_t{4} * width * height, 255);
    const bool is_whole = is_webp ? WebPDecodeRGBAInto(file.data(), file.size(), pixels.bytes.data(),
                                                       pixels.bytes.size(), 4 * width) != nullptr
                                  : decode_pcx(file, pixels);
    if (!is_whole) return "is damaged or cut short";
    picture = std::move(pixels);
    return {};
}

Texture decoded(const Texture& texture) {
    if (texture.width > 0 || texture.bytes.empty()) return texture;
    Texture result = texture;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(texture.bytes.data(), static_cast<int>(texture.bytes.size()), &result.width,
                              &result.height, nullptr, 4),
        stbi_image_free);
    if (!pixels) return {texture.name};
    result.bytes.assign(pixels.get(), pixels.get() + std::size_t{4} * result.width * result.height);
    return result;
}

Texture encoded(Texture texture) {
    if (texture.width == 0) return texture;
    std::vector<std::uint8_t> file;
    const auto append = [](void* out, void* data, int size) {
        auto& bytes = *static_cast<std::vector<std::uint8_t>*>(out);
        bytes.insert(bytes.end(), static_cast<std::uint8_t*>(data), static_cast<std::uint8_t*>(data) + size);
    };
    if (stbi_write_png_to_func(append, &file, texture.width, texture.height, 4, texture.bytes.data(), 0) == 0)
        throw std::bad_alloc();
    texture.bytes = std::move(file);
    texture.width = texture.height = 0;
    return texture;
}

bool may_have_alpha(const Texture& texture) {
    if (texture.width == 0) {
        int channels = 0;
        stbi_info_from_memory(texture.bytes.data(), static_cast<int>(texture.bytes.size()), nullptr, nullptr,
                              &channels);
        // A PNG of any kind may name one colour as clear, which stb_image does not count.
        constexpr std::string_view clear = "tRNS";
        return channels % 2 == 0 || std::search(texture.bytes.begin(), texture.bytes.end(), clear.begin(),
                                                clear.end()) != texture.bytes.end();
    }
    for (std::size_t at = 3; at < texture.bytes.size(); at += 4) {
        if (texture.bytes[at] < 255) return true;
    }
    return false;
}

}  // namespace sinew
