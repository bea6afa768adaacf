#include <algorithm>

#include "sinew/clip.h"
#include "sinew/modifier.h"

namespace sinew {

float ModifierFrame::gait_share() const noexcept {
    float sum = 0.0f;
    for (const BlendedClip& each : clips) sum += each.gait_velocity ? each.motion : 0.0f;
    return sum;
}

float ModifierFrame::take_share() const noexcept {
    float sum = 0.0f;
    for (const BlendedClip& each : clips) sum += each.is_take ? each.motion : 0.0f;
    return sum;
}

float ModifierFrame::animated_share(std::span<const int> joints) const noexcept {
    float sum = 0.0f;
    for (const BlendedClip& each : clips) {
        const std::vector<std::uint8_t>& turning = each.clip->turning_joints;
        const auto turns = [&](std::size_t joint) { return joint < turning.size() && turning[joint] != 0; };
        if (std::ranges::any_of(joints, turns)) sum += each.presence;
    }
    return std::min(sum, 1.0f);
}

}  // namespace sinew
