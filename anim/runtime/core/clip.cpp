#include "sinew/clip.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sinew/maths.h"

namespace sinew {
namespace {

Placement repeated(Placement step, std::int64_t times) {
    if (times < 0) step = inverse(step);
    Placement total;
    for (auto left = static_cast<std::uint64_t>(std::abs(times)); left != 0; left >>= 1) {
        if (left & 1) total = total * step;
        step = step * step;
    }
    return total;
}

}  // namespace

glm::vec2 Clip::velocity() const noexcept {
    if (root_track.empty() || duration <= 0.0f) return glm::vec2(0.0f);
    return glm::vec2(root_track.back().position.x, root_track.back().position.z) / duration;
}

Placement Clip::root_at(float time) const noexcept {
    if (root_track.empty()) return {};
    const FramePosition at = frame_position(time, duration, static_cast<int>(root_track.size()));
    const Placement& before = root_track[at.frame];
    const Placement& after = root_track[at.next];
    return {glm::mix(before.position, after.position, at.fraction),
            glm::mix(before.heading, after.heading, at.fraction)};
}

Placement Clip::root_motion(double from, double to) const noexcept {
    if (root_track.empty() || duration <= 0.0f) return {};
    if (root_track.size() == 2 && root_track[1].heading == 0.0f) {
        return {root_track[1].position * static_cast<float>((to - from) / duration)};
    }
    const double first_loop = std::floor(from / duration);
    const double last_loop = std::floor(to / duration);
    return inverse(root_at(static_cast<float>(from - first_loop * duration))) *
           repeated(root_track.back(), static_cast<std::int64_t>(last_loop - first_loop)) *
           root_at(static_cast<float>(to - last_loop * duration));
}

Transform locator_at(const Locator& locator, float time) noexcept {
    const auto after = std::upper_bound(locator.times.begin(), locator.times.end(), time);
    if (after == locator.times.begin()) return locator.keys.front();
    if (after == locator.times.end()) return locator.keys.back();
    const auto next = static_cast<std::size_t>(after - locator.times.begin());
    return blend(locator.keys[next - 1], locator.keys[next], (time - after[-1]) / (after[0] - after[-1]));
}

}  // namespace sinew
