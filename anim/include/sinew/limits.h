#pragma once

#include <cstddef>

/// Past any of these, loading refuses and names the limit.
namespace sinew::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t joints = 4096;
constexpr std::size_t vertices = 5'000'000;
constexpr std::size_t morph_targets = 1024;
constexpr std::size_t clips = 30'000;
constexpr double clip_seconds = 3600.0;
constexpr std::size_t decoded_clip_bytes = 256 * mebibyte;
constexpr std::size_t model_file_bytes = 1024 * mebibyte;
constexpr std::size_t character_file_bytes = 16 * mebibyte;
constexpr int character_file_depth = 128;
constexpr int texture_side = 16384;
constexpr std::size_t graph_nodes = 4096;
constexpr int graph_depth = 32;
constexpr std::size_t layers = 16;
constexpr std::size_t matched_poses = 2'000'000;
constexpr std::size_t crowd = 100'000;

}  // namespace sinew::limits
