#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sinew/model.h"

namespace sinew {

/// sRGB and straight alpha, four bytes a pixel, top row first.
struct Image {
    Image() = default;
    Image(int columns, int rows) : width(columns), height(rows), pixels(std::size_t{4} * columns * rows) {}

    [[nodiscard]] std::uint8_t* at(int x, int y) noexcept { return &pixels[(std::size_t{1} * y * width + x) * 4]; }
    [[nodiscard]] const std::uint8_t* at(int x, int y) const noexcept {
        return &pixels[(std::size_t{1} * y * width + x) * 4];
    }

    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;
};

/// A PNG file's bytes.
[[nodiscard]] std::string encode_png(const Image& image);

/// Throws Error, naming the texture, if it is damaged or past the size limit.
[[nodiscard]] Image decode(const Texture& texture);

/// Half as wide and high, and at least one pixel.
[[nodiscard]] Image halve(const Image& image);

/// Copies `tile`, which must fit, with its top left at `x`, `y`.
void paste(Image& onto, const Image& tile, int x, int y);

}  // namespace sinew
