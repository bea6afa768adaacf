#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "pose/clip_samples.h"

namespace sinew {

/// Samples that play straight from what `compress_clip` wrote. The bytes are little-endian, and are copied.
/// If they surely fit in `room_to_unpack` bytes, they are decoded now, and not on every frame.
/// Throws Error, with the cause alone, if they are damaged or are not for a pose of this shape.
[[nodiscard]] std::shared_ptr<const ClipSamples> load_compressed_samples(std::span<const std::uint8_t> bytes,
                                                                         PoseShape shape,
                                                                         std::size_t room_to_unpack = 0);

}  // namespace sinew
