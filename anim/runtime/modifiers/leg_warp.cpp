#include "modifiers/leg_warp.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

// Shares of the change of direction. The legs' crossing makes up the rest.
constexpr float pelvis_share = 0.6f;
constexpr float foot_share = 0.75f;

constexpr float full_effect_weight = 0.5f;  // Of the gaits; below it, the warp fades with them.
constexpr float crouch_by_stride = 0.075f;  // Leg lengths that the hips sink, for each square of the stride's scale.

}  // namespace

LegWarp::LegWarp(std::span<const Foot> feet, const Trunk& trunk, std::span<const Affine> rest)
    : feet_(feet), trunk_(trunk) {
    for (const Foot& foot : feet) standing_.push_back(on_floor(foot.limb.end_in(rest[foot.limb.end])));
}

[[gnu::flatten]] void LegWarp::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    glm::vec2 change(0.0f);
    glm::vec2 travel(0.0f);
    for (const BlendedClip& each : frame.clips) {
        if (!each.gait_velocity || (each.stride == 1.0f && each.direction == 0.0f)) continue;
        change += each.motion * glm::vec2(each.stride - 1.0f, each.direction);
        const glm::vec2 own = on_floor(*each.gait_velocity);
        travel += each.motion * (glm::dot(own, travel) < 0.0f ? -own : own);
    }
    change /= std::max(frame.gait_share(), full_effect_weight);
    Done& done = *reinterpret_cast<Done*>(state) = {1.0f + change.x, change.y};
    if (glm::length(change) < 1e-4f || glm::length(travel) < 1e-9f) return;

    const PoseEditor& pose = frame.pose;
    const glm::vec2 along = glm::normalize(travel);
    const FloorTurn turn(done.direction);
    std::array<glm::vec3, max_feet> targets;
    for (std::size_t index = 0; index < feet_.size(); ++index) {
        const glm::vec3 ankle = feet_[index].limb.end_in(pose[feet_[index].limb.end]);
        const glm::vec2 step = along * glm::dot(on_floor(ankle) - standing_[index], along);
        targets[index] = at_height(turn(on_floor(ankle) + change.x * step), ankle.y);
        done.distance = std::max(done.distance, glm::distance(ankle, targets[index]));
    }
    // With no spine to twist back, the chest would turn away with the hips.
    const float pelvis = trunk_.has_spine() ? pelvis_share * done.direction : 0.0f;
    const float crouch = crouch_by_stride * std::max(done.stride * done.stride - 1.0f, 0.0f) * feet_[0].length;
    if (pelvis != 0.0f) {
        const Affine whole = to_affine(Placement{-crouch * up_axis, pelvis});
        trunk_.bend(pose, -pelvis * up_axis, glm::vec3(0.0f), &whole);
    } else if (crouch > 0.0f) {
        pose.raise_all(-crouch);
    }
    const float foot_turn = foot_share * done.direction - pelvis;
    for (std::size_t index = 0; index < feet_.size(); ++index)
        feet_[index].reach(pose, targets[index], turn_by(foot_turn), -foot_turn);
}

void LegWarp::explain(const std::byte* state, int, std::vector<Correction>& corrections) const {
    const auto& done = *reinterpret_cast<const Done*>(state);
    corrections.push_back({"warp", done.stride, done.distance, std::abs(done.direction)});
}

}  // namespace sinew
