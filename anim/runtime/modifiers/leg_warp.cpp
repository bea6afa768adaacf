#include "modifiers/leg_warp.h"

#include "modifiers/lane_kernels.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float full_effect_weight = 0.5f;  // Of the gaits; below it, the warp fades with them.

/// Returns whether there is any.
bool find_warp(const BodyFrame& frame, WarpState<float>& warp) {
    glm::vec2 change(0.0f);
    glm::vec2 travel(0.0f);
    for (const BlendedClip& each : frame.clips) {
        if (!each.gait_velocity || (each.stride == 1.0f && each.direction == 0.0f)) continue;
        change += each.motion * glm::vec2(each.stride - 1.0f, each.direction);
        const glm::vec2 own = on_floor(*each.gait_velocity);
        travel += each.motion * (glm::dot(own, travel) < 0.0f ? -own : own);
    }
    warp = {};
    if (glm::dot(travel, travel) < 1e-18f) return false;
    change /= std::max(frame.gaits, full_effect_weight);
    warp = {glm::normalize(travel), change.x, change.y};
    return glm::length(change) >= 1e-4f;
}

}  // namespace

void LegWarp::apply_to(const Bodies& bodies) const noexcept {
    std::array<Body, max_batch_size> warped;
    std::size_t count = 0;
    for (const Body& body : bodies.members) {
        if (find_warp(*body.frame, *reinterpret_cast<WarpState<float>*>(body.state))) warped[count++] = body;
    }
    if (count > 0)
        lane_kernels(bodies).warp(*this, {{warped.data(), count}, bodies.batch_poses, bodies.has_every_joint});
}

void LegWarp::explain(const std::byte* state, int, std::vector<Correction>& corrections) const {
    const auto& warp = *reinterpret_cast<const WarpState<float>*>(state);
    corrections.push_back({"warp", 1.0f + warp.stretch, warp.distance, std::abs(warp.direction)});
}

}  // namespace sinew
