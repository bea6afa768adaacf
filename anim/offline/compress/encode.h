#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compress/tracks.h"

namespace sinew {

/// The bytes of pose/clip_format.h, with each track quantised to no more than its entry of `steps`.
/// The segment length changes their size and not what they decode to.
[[nodiscard]] std::vector<std::uint8_t> encode_tracks(const ScalarTracks& tracks, std::span<const double> steps,
                                                      int frames_per_segment);

}  // namespace sinew
