#include "modifiers/lean.h"

#include "core/failure.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float earth_gravity = 9.81f;

// Seconds in which each spring covers nine tenths of a change.
constexpr float sensing_seconds = 0.1f;
constexpr float tilting_seconds = 0.2f;
constexpr float leading_seconds = 0.15f;

constexpr float pivot_height = 0.55f;    // Of the hips'. The head goes in and the feet go out.
constexpr float kept_drop = 0.8f;        // Of a hip's animated height above its ankle.
constexpr float max_hip_dip = 0.1f;      // Leg lengths.
constexpr float walking_tilt = 0.35f;    // Of the most tilt.
constexpr float head_levelling = 0.45f;  // People keep their eyes nearly level.
constexpr float chest_lag = 0.03f;       // Seconds; it follows through when the legs stop tilting.
constexpr float look_ahead = 0.2f;       // Seconds of turning by which the head leads.
constexpr float max_look = 0.75f;        // Radians.
constexpr float chest_share = 0.35f;
constexpr float max_curve = 0.8f;       // Radians from a quadruped's hips to its shoulders.
constexpr float least_lean = 2e-3f;     // Radians; less moves the head by about a millimetre.
constexpr float quadruped_tilt = 0.5f;  // Of a biped's: its feet are already wide apart.

float limited(float angle, float limit) {
    return std::copysign(soft_limit(std::abs(angle), 0.65f * limit, limit), angle);
}

/// Axis times angle, for a tilt towards (left, forward).
glm::vec3 tilt_axis(const glm::vec2& tilt) {
    return {tilt.y, 0.0f, -tilt.x};
}

}  // namespace

Lean::Lean(const LeanSpec& spec, const BodyMap& body, std::span<const Foot> feet, const Trunk& trunk,
           std::span<const Affine> rest)
    : spec_(spec),
      feet_(feet),
      trunk_(trunk),
      top_(body.head != no_joint ? body.head : std::max(body.hips, 0)),
      hip_height_(std::max(body.hip_height, 1e-4f)),
      pivot_(pivot_height * hip_height_) {
    if (!(spec.amount >= 0.0f && spec.amount <= 4.0f && spec.lead >= 0.0f && spec.lead <= 4.0f))
        raise_error(SpecError(spec.origin, "lean: amount and lead must be from 0 to 4"));
    if (!(spec.most_tilt >= 0.0f && spec.most_tilt <= 60.0f))
        raise_error(SpecError(spec.origin, "lean: most_tilt must be from 0 to 60 degrees"));
    for (const Foot& foot : feet) {
        const float half_width = std::abs(rest[foot.limb.root].translation().x);
        if (half_width > 0.0f) legs_tilt_ = std::min(legs_tilt_, max_hip_dip * foot.limb.length / half_width);
        pivot_ = std::min(pivot_, pivot_height * 1.15f * foot.length);
        ankle_heights_.push_back(foot.limb.end_in(rest[foot.limb.end]).y);
        if (foot.is_front)
            body_length_ = rest[foot.limb.root].translation().z - rest[feet[0].limb.root].translation().z;
    }
}

/// A take has its own lean, but not for the steering and the speed that are added to it.
float Lean::lean_lacking(const PoseEditor& pose, float needed) const noexcept {
    const glm::vec3 base = 0.5f * (pose.position(feet_.front().limb.end) + pose.position(feet_.back().limb.end));
    const glm::vec3 line = pose.position(top_) - base;
    const float own = line.x / std::max(line.y, 0.5f * hip_height_);
    return std::clamp(needed - own, std::min(needed, 0.0f), std::max(needed, 0.0f));
}

void Lean::follow(Now& now, const ModifierFrame& frame) const noexcept {
    const std::optional<BodyStep> step = now.tracker.follow(frame, hip_height_);
    if (!step) now = {now.tracker, frame.velocity};
    if (!step || step->seconds < 1e-5f) return;
    const float gaits = smooth_step(0.0f, 0.5f, frame.gait_share());

    // Smoothing is done in the body's own frame, so that the lean of a steady turn does not trail behind it.
    const glm::vec2 velocity = step->travel / step->seconds * (frame.seconds < 0.0f ? -1.0f : 1.0f);
    const float turn_rate = step->steering / frame.seconds;
    SpringStep(sensing_seconds, step->seconds).pull(now.velocity, now.acceleration, velocity);
    glm::vec2 push = (now.acceleration + turn_rate * glm::vec2(velocity.y, -velocity.x)) * (gaits / earth_gravity);
    if (const float takes = frame.take_share(); takes > 0.0f)
        push.x += takes * lean_lacking(frame.pose, step->turn / frame.seconds * velocity.y / earth_gravity);
    push *= spec_.amount;
    const float activity = std::abs(push.x) + std::abs(push.y) + std::abs(turn_rate) + std::abs(now.tilt.x) +
                           std::abs(now.tilt.y) + std::abs(now.lead);
    if (activity < 0.5f * least_lean) {
        now = {now.tracker, now.velocity, now.acceleration};
        return;
    }
    // A walker catches a sharp turn with a step, where a runner must lean into it.
    const float pace = glm::length(velocity) / std::sqrt(earth_gravity * hip_height_);
    const float most = glm::radians(spec_.most_tilt) * glm::mix(walking_tilt, 1.0f, smooth_step(0.4f, 0.75f, pace));
    glm::vec2 wanted(limited(std::atan(push.x), most), limited(std::atan(push.y), 0.5f * most));
    if (feet_.size() > 2) wanted *= glm::vec2(quadruped_tilt, 0.0f);
    SpringStep(tilting_seconds, step->seconds).pull(now.tilt, now.tilt_rate, wanted);

    const float curve = body_length_ / std::max(glm::length(velocity), 2.0f * std::abs(body_length_) + 1e-4f);
    const float lead =
        feet_.size() > 2 ? limited(turn_rate * curve, max_curve) : limited(turn_rate * look_ahead, max_look);
    SpringStep(leading_seconds, step->seconds).pull(now.lead, now.lead_rate, gaits * spec_.lead * lead);
}

void Lean::tilt(const glm::vec3& axis, const glm::vec3& spine, const glm::vec3& neck,
                const ModifierFrame& frame) const noexcept {
    const PoseEditor& pose = frame.pose;
    const glm::quat turn = from_rotation_vector(axis);
    const glm::vec3 shift = -at_height(on_floor(turn * up_axis), 0.0f) * pivot_;

    // The floor does not tilt, so a foot goes with the body only as far as it is lifted.
    std::array<Transform, max_feet> goals;
    float lowest_rise = -hip_height_;
    for (std::size_t index = 0; index < feet_.size(); ++index) {
        const glm::vec3 ankle = feet_[index].limb.end_in(pose[feet_[index].limb.end]);
        const glm::vec3 lift = std::max(ankle.y - ankle_heights_[index], 0.0f) * up_axis;
        const float is_down = 1.0f - smooth_step(0.08f, 0.4f, lift.y / hip_height_);
        goals[index] = {ankle - lift + turn * lift + shift, from_rotation_vector(-is_down * axis)};
        // The inner leg must not fold flat.
        const glm::vec3 hip = pose.position(feet_[index].limb.root);
        const float drop = (turn * hip).y - goals[index].translation.y;
        lowest_rise = std::max(lowest_rise, kept_drop * (hip.y - ankle.y) - drop);
    }
    // The outer leg must still reach.
    float crouch = 0.0f;
    for (std::size_t index = 0; index < feet_.size(); ++index)
        crouch = std::max(crouch, (turn * at_height(on_floor(goals[index].translation - shift), 0.0f)).y);
    const Affine whole = rigid_move(glm::vec3(0.0f), turn, shift + std::max(-0.6f * crouch, lowest_rise) * up_axis);
    trunk_.bend(pose, spine, neck, &whole);
    for (std::size_t index = 0; index < feet_.size(); ++index)
        feet_[index].reach(pose, goals[index].translation, goals[index].rotation, 0.0f, frame.take_share() > 0.0f);
}

[[gnu::flatten]] void Lean::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    Now& now = *reinterpret_cast<Now*>(state);
    follow(now, frame);
    if (glm::length(now.tilt) + std::abs(now.lead) < least_lean) return;
    const PoseEditor& pose = frame.pose;
    const glm::vec3 lead = now.lead * up_axis;
    // Short legs under wide hips cannot tilt far, so the spine does the rest.
    const glm::vec3 whole = tilt_axis(now.tilt);
    const glm::vec3 by_legs = tilt_axis({limited(now.tilt.x, legs_tilt_), limited(now.tilt.y, 0.5f * legs_tilt_)});
    if (feet_.size() > 2) {
        if (trunk_.has_spine()) pose.move_all(to_affine(Placement{.heading = -0.5f * now.lead}));
        // The front feet go with the spine.
        trunk_.bend(pose, lead, 0.7f * lead);
        tilt(by_legs, glm::vec3(0.0f), glm::vec3(0.0f), frame);
    } else {
        tilt(by_legs, chest_share * lead - chest_lag * tilt_axis(now.tilt_rate) + whole - by_legs,
             (1.0f - chest_share) * lead - head_levelling * whole, frame);
    }
}

void Lean::explain(const std::byte* state, int, std::vector<Correction>& corrections) const {
    const auto& now = *reinterpret_cast<const Now*>(state);
    const float angle = glm::length(glm::vec3(now.tilt, now.lead));
    if (angle > 1e-3f) corrections.push_back({"lean", spec_.amount, 0.0f, angle});
}

}  // namespace sinew
