#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "pose/pose.h"
#include "sinew/clip.h"

namespace sinew {

constexpr float rotation_key_scale = 32767.0f;

/// Eight joints' rotations in two rows: x0-3 y0-3 x4-7 y4-7, then z and w likewise. Interleaving two
/// frames within 128-bit blocks then pairs each value with its successor, ready for a widening multiply-add.
struct alignas(32) RotationKeys {
    std::array<std::int16_t, 4 * lanes> values;

    [[nodiscard]] static constexpr int index(int part, int lane) noexcept {
        return part / 2 * 16 + lane / 4 * 8 + part % 2 * 4 + lane % 4;
    }
};

/// Where some rows are in `UniformTracks::rows`, in bytes. A constant stream is stored once and has stride 0.
struct Stream {
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
};

struct GroupStreams {
    Stream rotation;     ///< `RotationKeys`, each on the same side as the one before.
    Stream translation;  ///< Three rows.
    Stream scale;        ///< Three rows.
};

/// Constant streams, then the others frame after frame. The last frame is stored twice, so every frame has a next.
struct UniformTracks {
    HostVector<Row> rows;
    HostVector<GroupStreams> groups;
    Stream channels;
    int frame_count = 1;
    float duration = 0.0f;
    FrameSpacing spacing{duration, frame_count};
    bool has_float_rotations = false;  ///< Four rows, times the key scale squared, in place of `RotationKeys`.
    int moving_groups = 0;  ///< Groups from this one on, which are often the fingers, neither turn nor shift.
    int scaled_groups = 0;  ///< Groups from this one on have unit scale throughout.
};

/// Float rotations take twice the room, and add no error.
[[nodiscard]] UniformTracks make_uniform_tracks(const RawClip& clip, bool has_float_rotations = false);

}  // namespace sinew
