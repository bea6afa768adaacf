#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sinew::gltf {

constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;

// An accessor's component types. The integers are unsigned.
constexpr int short_type = 5123;
constexpr int integer_type = 5125;
constexpr int float_type = 5126;

/// The bytes that bring `size` up to a multiple of four, as chunks and buffer views need.
[[nodiscard]] constexpr std::size_t padding_after(std::size_t size) noexcept {
    return (4 - size % 4) % 4;
}

/// A .glb file of these two chunks.
[[nodiscard]] std::string make_glb(std::string json, std::string_view binary);

}  // namespace sinew::gltf
