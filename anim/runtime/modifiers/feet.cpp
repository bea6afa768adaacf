#include "modifiers/feet.h"

#include <cstring>
#include <memory>

#include "core/failure.h"
#include "modifiers/lane_kernels.h"

namespace sinew {
namespace {

void begin_frame(const Feet& rig, StanceState& state, const BodyFrame& frame, FeetInput<float>& input) {
    const bool is_first =
        !state.tracker.follow(frame, rig.leg_length, input.step) || !std::isfinite(state.stance.pelvis);
    if (is_first) {
        input.step = {};
        state = {.tracker = state.tracker, .locks = state.locks};
        std::fill_n(state.feet(), rig.feet.size(), FootState{});
    }
    input.is_first = is_first ? 1.0f : 0.0f;
    input.locks = state.locks ? 1.0f : 0.0f;
    input.gaits = frame.gaits;
    input.takes = frame.takes;
    input.speed = state.tracker.last_speed;
    FootState* next = state.feet();
    for (const Foot& foot : rig.feet)
        next++->lock.contact = foot.contact_channel >= 0 ? frame.channels[foot.contact_channel] : 0.0f;
}

void end_frame(const Feet& rig, StanceState& state, const BodyFrame& frame) {
    bool is_moved = std::abs(state.stance.pelvis) > 1e-5f;
    const FootState* next = state.feet();
    for (const Foot& foot : rig.feet) {
        const FootHold<float>& lock = next++->lock;
        if (foot.contact_channel >= 0) frame.channels[foot.contact_channel] = lock.contact;
        is_moved |= lock.distance + lock.angle > 1e-5f;
    }
    // Once all has eased back, frames may skip this stage, and what is remembered would go stale.
    state.tracker.has_history = state.locks || rig.follows(frame.ground) || is_moved;
}

}  // namespace

Feet::Feet(const PostSpec& post, std::span<const Foot> own_feet, const Trunk& own_trunk, const Subtrees& own_subtrees)
    : subtrees(own_subtrees), settings(post.feet), locks_at_first(post.lock_feet), feet(own_feet), trunk(own_trunk) {
    const auto require = [this](float value, float least, float most, const char* rule) {
        if (!(value >= least && value <= most)) raise_error(SpecError(settings.origin, std::string("feet: ") + rule));
    };
    require(settings.release, 0.01f, 10.0f, "release must be from 0.01 to 10 seconds");
    require(settings.most_drift, 0.0f, 1.0f, "most_drift must be from 0 to 1");
    require(settings.most_twist, 0.0f, 180.0f, "most_twist must be from 0 to 180 degrees");
    require(settings.most_tilt, 0.0f, 80.0f, "most_tilt must be from 0 to 80 degrees");

    for (const Foot& foot : feet) {
        leg_length = std::max(leg_length, foot.shape.length);
        has_contacts = has_contacts || foot.contact_channel >= 0;
    }
}

void Feet::start(std::byte* state) const noexcept {
    std::uninitialized_fill_n((new (state) StanceState{.locks = locks_at_first})->feet(), feet.size(), FootState{});
}

bool Feet::has_work(const std::byte* state, const Ground* ground) const noexcept {
    if (feet.empty()) return false;
    const auto& own = *reinterpret_cast<const StanceState*>(state);
    return (has_contacts && (own.locks || own.tracker.has_history)) || follows(ground);
}

[[gnu::flatten]] void Feet::apply_to(const Bodies& bodies) const noexcept {
    std::array<FeetInput<float>, max_batch_size> inputs;
    auto input = inputs.begin();
    for (const Body& body : bodies.members)
        begin_frame(*this, *reinterpret_cast<StanceState*>(body.state), *body.frame, *input++);
    lane_kernels(bodies).feet(*this, bodies, inputs.data());
    for (const Body& body : bodies.members) end_frame(*this, *reinterpret_cast<StanceState*>(body.state), *body.frame);
}

void Feet::carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept {
    const auto& earlier = static_cast<const Feet&>(old);
    if (std::ranges::equal(earlier.feet, feet, {}, &Foot::name, &Foot::name))
        std::memcpy(state, old_state, state_size());
    reinterpret_cast<StanceState*>(state)->locks = earlier.locks_at_first == locks_at_first
                                                       ? reinterpret_cast<const StanceState*>(old_state)->locks
                                                       : locks_at_first;
}

void Feet::explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const {
    const auto& own = *reinterpret_cast<const StanceState*>(state);
    if (!own.tracker.has_history) return;
    corrections.push_back({"pelvis", 1.0f, std::abs(own.stance.pelvis), std::abs(own.stance.pitch)});
    const auto* next = reinterpret_cast<const FootState*>(&own + 1);
    for (const Foot& foot : feet) {
        const FootHold<float>& lock = next++->lock;
        if (subtrees.is_under(joint, foot.hip) || subtrees.is_under(joint, foot.ankle))
            corrections.push_back({foot.name, lock.hold, lock.distance, lock.angle});
    }
}

}  // namespace sinew
