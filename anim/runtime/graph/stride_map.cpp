#include "graph/stride_map.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/failure.h"

namespace sinew {

StrideMap::StrideMap(float duration) : StrideMap(std::array{0.0f, 0.5f * duration}, duration) {}

StrideMap::StrideMap(std::span<const float> foot_downs, float duration)
    : step_count_(static_cast<std::int64_t>(foot_downs.size())),
      loops_per_step_(1.0 / static_cast<double>(foot_downs.size())),
      duration_(duration) {
    if (foot_downs.empty() || foot_downs.size() % 2 != 0)
        raise_error(Error("foot-downs must come in left and right pairs"));
    for (const float time : foot_downs) {
        if (!(time >= 0.0f && time < duration)) raise_error(Error("a foot-down lies outside the clip"));
        steps_.push_back(time < foot_downs.front() ? time + duration_ : time);
    }
    steps_.push_back(steps_.front() + duration_);
    if (std::adjacent_find(steps_.begin(), steps_.end(), std::greater_equal()) != steps_.end()) {
        raise_error(Error("foot-downs are not in playing order"));
    }
}

float StrideMap::phase_at(float time) const noexcept {
    const double running = time < steps_.front() ? time + duration_ : time;
    const auto from = std::upper_bound(steps_.begin(), steps_.end() - 1, running) - 1;
    const double steps = static_cast<double>(from - steps_.begin()) + (running - from[0]) / (from[1] - from[0]);
    return static_cast<float>(std::fmod(0.5 * steps, 1.0));
}

}  // namespace sinew
