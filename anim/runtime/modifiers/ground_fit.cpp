// The part of `Feet` that asks the host for its ground, one body at a time.

#include <utility>

#include "modifiers/feet.h"

namespace sinew {
namespace {

constexpr float pitch_seconds = 0.3f;

class GroundFit {
public:
    GroundFit(const Feet& rig, const Body& body, const FeetInput<float>& input)
        : rig_(rig),
          state_(*reinterpret_cast<StanceState*>(body.state)),
          ground_(*body.frame->ground, body.frame->placement),
          seconds_(input.step.seconds),
          travel_(FloorTurn(input.step.heading).undo(on_floor(input.step.moved))),
          climb_(input.step.moved.y),
          old_from_new_(input.step.turn),
          is_first_(input.is_first > 0.0f) {}

    void run(std::span<const FootPose<float>> animated, std::span<FootGoal<float>> goals) {
        const ModelGround::Sample under_body = ground_.below(glm::vec3(0.0f));
        const float support = std::ranges::max(animated, {}, &FootPose<float>::contact).contact;

        // A host that lifts the placement is making a jump, and the feet go with it.
        const float gap = std::max(-under_body.height, 0.0f);
        const float air = gap - support * std::min(gap, 0.5f * highest_step * rig_.leg_length);
        state_.stance.floor = 0.0f;
        for (std::size_t foot = 0; foot < goals.size(); ++foot) {
            fit_foot(animated[foot], rig_.feet[foot].shape.length, air, state_.feet()[foot].ground, goals[foot]);
            state_.stance.floor += goals[foot].floor / static_cast<float>(goals.size());
        }

        // The body keeps its height in the world when the placement jumps up a stair, and then eases after it.
        const bool was_airborne = std::exchange(state_.is_airborne, air > 1e-3f * rig_.leg_length);
        if (!was_airborne && !state_.is_airborne) state_.stance.pelvis -= climb_ - glm::dot(under_body.slope, travel_);
        if (goals.size() > 2) pitch_body(goals);
    }

private:
    void fit_foot(FootPose<float> held, float leg_length, float air, FootGround& floor, FootGoal<float>& goal) const {
        for (glm::vec3& point : held.sole) point = goal.ankle + goal.turn * (point - held.ankle);
        held.height += goal.ankle.y - held.ankle.y;
        held.ankle = goal.ankle;

        const glm::vec2 ankle = on_floor(goal.ankle);
        const glm::vec2 travel = is_first_ ? glm::vec2(0.0f) : ankle + travel_ - old_from_new_.undo(floor.last_ankle);
        floor.last_ankle = ankle;
        floor.slope = old_from_new_.undo(floor.slope);
        floor.height -= climb_;
        floor.update(held, ground_, travel, leg_length, seconds_, is_first_);

        // Tilting about the ankle keeps a planted foot where it is. The sole then stands `tilted` off the slope.
        const float steepness = glm::length(floor.slope);
        const float max_slope = std::tan(glm::radians(rig_.settings.most_tilt));
        const glm::vec2 slope = steepness > max_slope ? floor.slope * (max_slope / steepness) : floor.slope;
        const glm::quat tilt = rotation_between(up_axis, at_height(-slope, 1.0f));
        const float tilted = goal.ankle.y * (std::sqrt(1.0f + glm::dot(slope, slope)) - 1.0f);
        goal.floor = std::min(floor.height + air, std::max(floor.height, 0.0f));
        if (air > 0.0f) goal.floor = glm::mix(goal.floor, 0.0f, smooth_step(0.0f, highest_step * leg_length, air));
        goal.ankle.y += goal.floor + tilted;
        goal.turn = tilt * goal.turn;
        for (glm::vec3& point : held.sole) point = goal.ankle + tilt * (point - held.ankle);
        goal.ankle.y += std::max(sole_depth(held.sole, ground_, leg_length), 0.0f);
    }

    /// Tips a quadruped so that its shoulders stand as high over their ground as its hips over theirs.
    void pitch_body(std::span<const FootGoal<float>> goals) {
        glm::vec3 hind(0.0f);
        glm::vec3 front(0.0f);
        for (std::size_t foot = 0; foot < goals.size(); ++foot) {
            (rig_.feet[foot].is_front ? front : hind) += glm::vec3(goals[foot].ankle.z, goals[foot].floor, 1.0f);
        }
        if (front.z == 0.0f || hind.z == 0.0f) return;
        const glm::vec3 span = front / front.z - hind / hind.z;
        const float wanted = std::atan2(span.y, std::max(span.x, rig_.leg_length));
        if (is_first_) state_.stance.pitch = wanted;
        SpringStep(pitch_seconds, seconds_).pull(state_.stance.pitch, state_.pitch_speed, wanted);
    }

    const Feet& rig_;
    StanceState& state_;
    ModelGround ground_;
    float seconds_;
    glm::vec2 travel_;  ///< In the present model space.
    float climb_;
    FloorTurn old_from_new_;
    bool is_first_;
};

}  // namespace

void Feet::fit_to_ground(const Body& body, const FeetInput<float>& input, const FootPose<float>* animated,
                         FootGoal<float>* goals) const noexcept {
    GroundFit(*this, body, input).run({animated, feet.size()}, {goals, feet.size()});
}

}  // namespace sinew
