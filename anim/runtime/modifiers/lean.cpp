#include "modifiers/lean.h"

#include "core/failure.h"
#include "modifiers/lane_kernels.h"

namespace sinew {
namespace {

constexpr float pivot_height = 0.55f;  // Of the hips'. The head goes in and the feet go out.
constexpr float max_hip_dip = 0.1f;    // Leg lengths.

}  // namespace

Lean::Lean(const LeanSpec& own_spec, const BodyMap& body, std::span<const Foot> own_feet, const Trunk& own_trunk,
           std::span<const Affine> rest)
    : spec(own_spec),
      feet(own_feet),
      trunk(own_trunk),
      top_joint(body.head != no_joint ? body.head : std::max(body.hips, 0)),
      hip_height(std::max(body.hip_height, 1e-4f)),
      per_natural_speed(1.0f / std::sqrt(earth_gravity * hip_height)),
      pivot(pivot_height * hip_height) {
    if (!(spec.amount >= 0.0f && spec.amount <= 4.0f && spec.lead >= 0.0f && spec.lead <= 4.0f))
        raise_error(SpecError(spec.origin, "lean: amount and lead must be from 0 to 4"));
    if (!(spec.most_tilt >= 0.0f && spec.most_tilt <= 60.0f))
        raise_error(SpecError(spec.origin, "lean: most_tilt must be from 0 to 60 degrees"));
    for (const Foot& foot : feet) {
        const float half_width = std::abs(rest[foot.hip].translation().x);
        if (half_width > 0.0f) legs_tilt = std::min(legs_tilt, max_hip_dip * foot.limb_length / half_width);
        pivot = std::min(pivot, pivot_height * 1.15f * foot.shape.length);
        if (foot.is_front) body_length = rest[foot.hip].translation().z - rest[feet[0].hip].translation().z;
    }
}

[[gnu::flatten]] void Lean::apply_to(const Bodies& bodies) const noexcept {
    std::array<LeanInput<float>, max_batch_size> inputs;
    auto input = inputs.begin();
    for (const Body& body : bodies.members) {
        const BodyFrame& frame = *body.frame;
        auto& state = *reinterpret_cast<LeanState*>(body.state);
        if (!state.tracker.follow(frame, hip_height, input->step)) state.balance = {frame.velocity};
        input->per_second = input->step.seconds >= 1e-5f ? 1.0f / frame.seconds : 0.0f;
        input->gaits = frame.gaits;
        input->takes = frame.takes;
        ++input;
    }
    lane_kernels(bodies).lean(*this, bodies, inputs.data());
}

void Lean::explain(const std::byte* state, int, std::vector<Correction>& corrections) const {
    const Balance<float>& now = reinterpret_cast<const LeanState*>(state)->balance;
    const float angle = glm::length(glm::vec3(now.tilt, now.lead));
    if (angle > 1e-3f) corrections.push_back({"lean", spec.amount, 0.0f, angle});
}

}  // namespace sinew
