#pragma once

#include <span>

namespace sinew {

/// Whether `times` are left and right steps in pairs that go once round a loop, in playing order.
[[nodiscard]] inline bool goes_round_once(std::span<const float> times) noexcept {
    int wraps = 0;
    for (std::size_t i = 0; i < times.size(); ++i) wraps += times[(i + 1) % times.size()] <= times[i];
    return wraps == 1 && times.size() % 2 == 0;
}

}  // namespace sinew
