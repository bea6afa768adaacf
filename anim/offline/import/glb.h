#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sinew::gltf {

constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;

/// A .glb file of these two chunks.
[[nodiscard]] std::string make_glb(std::string json, std::string_view binary);

}  // namespace sinew::gltf
