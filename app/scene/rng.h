#pragma once

#include <cstdint>

namespace sinew {

/// The same numbers from the same seed on every platform, which the standard distributions do not give.
/// It is small enough for each party in a crowd to carry.
struct Rng {
    std::uint64_t state = 0;  ///< At first the seed. Neighbouring seeds give unrelated numbers.

    /// From `low` up to `high`.
    float uniform(float low = 0.0f, float high = 1.0f) noexcept {
        std::uint64_t bits = state += 0x9e3779b97f4a7c15U;
        bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
        bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
        return low + (high - low) * static_cast<float>(bits >> 40) * 0x1p-24f;
    }
};

}  // namespace sinew
