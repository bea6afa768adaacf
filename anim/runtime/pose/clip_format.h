#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "pose/packed_tracks.h"

// A compressed clip as it is stored: fields of bits, lowest first. A *number* is a 5-bit length and then a
// zigzag integer of that length, less its leading 1.
//
//   header     joints 13, channels 16, frames 24, frames in a segment 8, duration 32 (a float's bits)
//   joints     for each: has `before` 1, has `after` 1, then x, y, z, w at 16 bits for each that it has
//   tracks     for each joint's nine, then each channel's: is set 1; if so its step 9, its offset in eighths of a
//              step as a number, moves 1; and if it moves, is stepped 1
//   segments   for each, and each moving track in row order: residual bits 5, then level, slope, curve as numbers
//   residuals  from the next byte: for each frame, each moving track in row order; a frame is padded to a byte
namespace sinew::clip_format {

constexpr int joint_count_bits = 13;
constexpr int channel_count_bits = 16;
constexpr int frame_count_bits = 24;
constexpr int segment_length_bits = 8;
constexpr int step_code_bits = 9;
constexpr int length_bits = 5;
constexpr int offsets_per_step = 8;

/// Steps go up in eighths of an octave, from 2^-40.
[[nodiscard]] inline float step_of(int code) noexcept {
    return std::ldexp(static_cast<float>(8 + code % 8), code / 8 - 43);
}

[[nodiscard]] inline float offset_of(int eighths, int step_code) noexcept {
    return static_cast<float>(static_cast<double>(eighths) * step_of(step_code) / offsets_per_step);
}

}  // namespace sinew::clip_format

namespace sinew {

/// Throws Error if the bytes are damaged or are not for this shape.
[[nodiscard]] PackedTracks read_packed_tracks(std::span<const std::uint8_t> bytes, PoseShape shape);

}  // namespace sinew
