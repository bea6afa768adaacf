#include "modifiers/feet.h"

#include <cstring>
#include <memory>
#include <utility>

#include "core/failure.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float pelvis_seconds = 0.14f;
constexpr float gripping_seconds = 0.05f;
constexpr float pitch_seconds = 0.3f;
constexpr float lead_seconds = 0.28f;  ///< Nearly half of a walk's stance.
constexpr float max_lead = 0.55f;      ///< Radians.
constexpr float settle_delay = 0.2f;   ///< Seconds. A walk has both feet down for less.

// In leg lengths.
constexpr float leg_softness = 0.035f;
constexpr float straightest = 0.992f;
constexpr float floor_give = 0.004f;
constexpr float max_crouch = 0.07f;  ///< To reach a held foot.
constexpr float max_drag = 0.01f;
constexpr float max_float = 0.12f;  ///< That a foot out of reach rises, rather than slide.

/// Where a foot is to go, in model space.
struct FootGoal {
    glm::vec3 ankle;
    glm::quat turn;
    float floor;
};

/// How far under its hip an ankle `aside` from it can be, on a leg that spans `span`.
float depth_at(float span, float aside) {
    return std::sqrt(std::max(span * span - aside * aside, 0.25f * span * span));
}

/// Blending a bent leg with a straight one pushes the foot into the floor. One that is far under is meant to be.
float lift_from_floor(float height, float leg_length) {
    const float depth = -height / leg_length;
    if (depth <= 0.0f) return 0.0f;
    const float eased = depth < 2.0f * floor_give ? depth * depth / (4.0f * floor_give) : depth - floor_give;
    return leg_length * eased * (1.0f - smooth_step(0.2f, 0.6f, depth));
}

float length_of(const TwoBoneProblem& leg) {
    return glm::distance(leg.root, leg.middle) + glm::distance(leg.middle, leg.end);
}

/// The span beyond which a leg would be straighter than it is animated, and so near to snapping straight.
float easy_span(const TwoBoneProblem& leg) {
    return std::max(glm::distance(leg.root, leg.end), (1.0f - leg_softness) * length_of(leg));
}

}  // namespace

/// One evaluation of one instance.
class Feet::Pass {
public:
    Pass(const Feet& rig, StanceState& stance, std::span<FootState> states, const ModifierFrame& frame,
         const PoseEditor& pose)
        : rig_(rig),
          stance_(stance),
          states_(states),
          frame_(frame),
          pose_(pose),
          count_(static_cast<int>(states.size())),
          gaits_(frame.gait_share()),
          takes_(frame.take_share()) {}

    void run() {
        measure_step();
        for (int foot = 0; foot < count_; ++foot) hold(foot);
        if (rig_.settings_.settle && stance_.locks) settle();
        const bool has_ground = frame_.ground != nullptr && rig_.settings_.follow_ground;
        if (has_ground) fit_to_ground(ModelGround(*frame_.ground, frame_.placement));
        move_pelvis();
        for (int foot = 0; foot < count_; ++foot) bend_leg(foot);

        // Once all has eased back, frames may skip this stage, and what is remembered would go stale.
        const auto is_moved = [](const FootState& state) { return state.distance + state.angle > 1e-5f; };
        stance_.tracker.has_history =
            stance_.locks || has_ground || std::abs(stance_.pelvis) > 1e-5f || std::ranges::any_of(states_, is_moved);
    }

private:
    void measure_step() {
        const std::optional<BodyStep> step = stance_.tracker.follow(frame_, rig_.leg_length_);
        is_first_ = !step || !std::isfinite(stance_.pelvis);
        if (is_first_) {
            stance_ = {.tracker = stance_.tracker, .locks = stance_.locks};
            std::ranges::fill(states_, FootState{});
            return;
        }
        step_ = *step;
        if (step_.steering == 0.0f || step_.seconds == 0.0f || !stance_.locks) return;
        // The slower it goes, the longer a foot stays down, and the further the body turns over it.
        const float slowness = 1.0f - smooth_step(0.5f, 3.0f, stance_.tracker.last_speed);
        lead_ = slowness * std::clamp(lead_seconds * step_.steering / step_.seconds, -max_lead, max_lead);
    }

    void hold(int index) {
        const Foot& foot = rig_.feet_[index];
        FootLock& lock = states_[index].lock;
        const FootPose& animated = animated_[index] = foot.measure(pose_, frame_.channels);
        // A jump between takes can put a foot down while it is still moving.
        const float firmest = takes_ > 0.0f && !is_first_ ? lock.hold + step_.seconds / gripping_seconds : 1.0f;
        lock.update(animated, foot.length, rig_.settings_, step_, stance_.locks ? firmest : 0.0f, lead_);
        // A gait that is blended with standing lifts its feet too little, and so does capture on other legs.
        const float scuffing = std::max(smooth_step(0.0f, 0.1f, std::min(gaits_, 1.0f - gaits_)), takes_);
        const float mixed = stance_.locks && !is_first_ ? scuffing : 0.0f;
        lock.clear_floor(animated.height, foot.length, mixed, step_.seconds);
        if (lock.hold > 0.5f && lock.is_at_limit(foot.length, rig_.settings_)) step_if_held(index);
        if (foot.contact_channel >= 0) frame_.channels[foot.contact_channel] *= 1.0f - lock.airborne();
        const float lift = lock.lift() + (stance_.locks ? lift_from_floor(animated.height, foot.length) : 0.0f);
        goals_[index] = {animated.ankle + at_height(lock.offset, lift),
                         lock.twist == 0.0f ? no_rotation : turn_by(lock.twist), 0.0f};
    }

    /// A foot that can be held no longer catches up in the air, and is not dragged.
    void step_if_held(int index) {
        FootLock& lock = states_[index].lock;
        if (rig_.settings_.settle && lock.hold > 0.5f && !lock.is_stepping()) lock.begin_step(rig_.feet_[index].length);
    }

    /// While the character stands, steps the foot that is most out of place, one foot at a time.
    void settle() {
        int worst = 0;
        bool stands = true;
        bool is_stepping = false;
        const auto untidiness = [this](int foot) { return states_[foot].lock.untidiness(rig_.feet_[foot].length); };
        for (int foot = 0; foot < count_; ++foot) {
            stands = stands && animated_[foot].contact > 0.7f;
            is_stepping = is_stepping || states_[foot].lock.is_stepping();
        }
        stance_.standing_time = stands ? stance_.standing_time + step_.seconds : 0.0f;
        if (stance_.standing_time <= settle_delay || is_stepping) return;
        for (int foot = 1; foot < count_; ++foot) worst = untidiness(foot) > untidiness(worst) ? foot : worst;
        // A body that is still slowing down, or whose gait is about to lift a foot, steps only to save one from
        // dragging.
        const bool has_stopped =
            glm::length(step_.travel) <= 0.25f * rig_.leg_length_ * step_.seconds && gaits_ < 0.01f;
        if (untidiness(worst) > (has_stopped ? 1.0f : 3.5f)) {
            states_[worst].lock.begin_step(rig_.feet_[worst].length);
        }
    }

    void fit_to_ground(const ModelGround& ground) {
        const ModelGround::Sample under_body = ground.below(glm::vec3(0.0f));
        float support = 0.0f;
        for (int foot = 0; foot < count_; ++foot) support = std::max(support, animated_[foot].contact);

        // A host that lifts the placement is making a jump, and the feet go with it.
        const float gap = std::max(-under_body.height, 0.0f);
        const float air = gap - support * std::min(gap, 0.5f * highest_step * rig_.leg_length_);
        for (int foot = 0; foot < count_; ++foot) fit_foot(foot, ground, air);

        // The body keeps its height in the world when the placement jumps up a stair, and then eases after it.
        const bool was_airborne = std::exchange(stance_.is_airborne, air > 1e-3f * rig_.leg_length_);
        if (!was_airborne && !stance_.is_airborne)
            stance_.pelvis -= step_.climb - glm::dot(under_body.slope, step_.travel);
        if (count_ > 2) pitch_body();
    }

    void fit_foot(int index, const ModelGround& ground, float air) {
        FootGoal& goal = goals_[index];
        FootGround& floor = states_[index].ground;
        const float leg_length = rig_.feet_[index].length;
        FootPose held = animated_[index];
        for (glm::vec3& point : held.sole) point = goal.ankle + goal.turn * (point - held.ankle);
        held.height += goal.ankle.y - held.ankle.y;
        held.ankle = goal.ankle;

        const glm::vec2 ankle = on_floor(goal.ankle);
        const glm::vec2 travel =
            is_first_ ? glm::vec2(0.0f) : ankle + step_.travel - step_.old_from_new.undo(floor.last_ankle);
        floor.last_ankle = ankle;
        floor.slope = step_.old_from_new.undo(floor.slope);
        floor.height -= step_.climb;
        floor.update(held, ground, travel, leg_length, step_.seconds, is_first_);

        // Tilting about the ankle keeps a planted foot where it is. The sole then stands `tilted` off the slope.
        const float steepness = glm::length(floor.slope);
        const float max_slope = std::tan(glm::radians(rig_.settings_.most_tilt));
        const glm::vec2 slope = steepness > max_slope ? floor.slope * (max_slope / steepness) : floor.slope;
        const glm::quat tilt = rotation_between(up_axis, at_height(-slope, 1.0f));
        const float tilted = goal.ankle.y * (std::sqrt(1.0f + glm::dot(slope, slope)) - 1.0f);
        goal.floor = std::min(floor.height + air, std::max(floor.height, 0.0f));
        if (air > 0.0f) goal.floor = glm::mix(goal.floor, 0.0f, smooth_step(0.0f, highest_step * leg_length, air));
        goal.ankle.y += goal.floor + tilted;
        goal.turn = tilt * goal.turn;
        for (glm::vec3& point : held.sole) point = goal.ankle + tilt * (point - held.ankle);
        goal.ankle.y += std::max(sole_depth(held.sole, ground, leg_length), 0.0f);
    }

    /// Tips a quadruped so that its shoulders stand as high over their ground as its hips over theirs.
    void pitch_body() {
        glm::vec3 hind(0.0f);
        glm::vec3 front(0.0f);
        for (int foot = 0; foot < count_; ++foot) {
            (rig_.feet_[foot].is_front ? front : hind) += glm::vec3(goals_[foot].ankle.z, goals_[foot].floor, 1.0f);
        }
        if (front.z == 0.0f || hind.z == 0.0f) return;
        const glm::vec3 span = front / front.z - hind / hind.z;
        const float wanted = std::atan2(span.y, std::max(span.x, rig_.leg_length_));
        if (is_first_) stance_.pitch = wanted;
        SpringStep(pitch_seconds, step_.seconds).pull(stance_.pitch, stance_.pitch_speed, wanted);
        pitch_ = glm::angleAxis(-stance_.pitch, left_axis);
        pose_.move_all(to_affine(Transform{.rotation = pitch_}));
    }

    void move_pelvis() {
        float mean_floor = 0.0f;
        for (int foot = 0; foot < count_; ++foot) mean_floor += goals_[foot].floor / static_cast<float>(count_);
        float wanted = mean_floor;
        for (int foot = 0; foot < count_; ++foot) {
            const float length = rig_.feet_[foot].length;
            const float bears = std::max(states_[foot].lock.hold,
                                         1.0f - smooth_step(0.02f * length, 0.15f * length, animated_[foot].height));
            if (bears == 0.0f) continue;
            const TwoBoneProblem leg = rig_.feet_[foot].limb.problem(pose_);
            const FootGoal& goal = goals_[foot];
            const float span = easy_span(leg);
            const float reachable =
                goal.ankle.y + depth_at(span, glm::length(on_floor(goal.ankle - leg.root))) - leg.root.y;
            const float max_drop = std::max(mean_floor - goal.floor, 0.0f) + max_crouch * length;
            const float drop = soft_limit(std::max(mean_floor - reachable, 0.0f), 0.5f * max_drop, max_drop);
            wanted = std::min(wanted, mean_floor - drop * bears);
        }
        if (is_first_) stance_.pelvis = wanted;
        SpringStep(pelvis_seconds, step_.seconds).pull(stance_.pelvis, stance_.pelvis_speed, wanted);
        if (stance_.pelvis != 0.0f) pose_.raise_all(stance_.pelvis);
    }

    /// A leg in one piece turns about its hip until it is over its spot.
    void swing_leg(const Foot& foot, TwoBoneProblem& leg, FootState& state) {
        if (leg.end.y >= leg.root.y) leg.target = leg.end;
        const float aside = glm::length(on_floor(leg.end - leg.root));
        const float wanted_aside = glm::length(on_floor(leg.target - leg.root));
        leg.target.y = leg.end.y + depth_at(length_of(leg), aside) - depth_at(length_of(leg), wanted_aside);
        state.distance = glm::distance(leg.target, leg.end);
        const glm::mat3 turn = glm::mat3_cast(rotation_between(leg.end - leg.root, leg.target - leg.root));
        if (state.distance > 1e-6f) foot.limb.apply(pose_, leg, {leg.root, leg.target, turn, turn}, no_rotation);
    }

    void bend_leg(int index) {
        const Foot& foot = rig_.feet_[index];
        FootState& state = states_[index];
        TwoBoneProblem leg = foot.limb.problem(pose_);
        leg.target = goals_[index].ankle;
        leg.is_one_way = takes_ > 0.0f;
        leg.roll = -0.5f * state.lock.twist;
        if (foot.limb.root == foot.limb.middle) return swing_leg(foot, leg, state);

        // Until the body has come down, a foot out of reach stays over its spot.
        const float span =
            soft_limit(glm::distance(leg.root, leg.target), easy_span(leg), straightest * length_of(leg));
        const float short_by = leg.root.y - leg.target.y - depth_at(span, glm::length(on_floor(leg.target - leg.root)));
        const float most = max_float * foot.length;
        leg.target.y += soft_limit(std::max(short_by, 0.0f), 0.5f * most, most);
        if (const float distance = glm::distance(leg.root, leg.target); distance > span) {
            leg.target = glm::mix(leg.root, leg.target, span / distance);
            if (distance - span > max_drag * foot.length) step_if_held(index);
        }

        const glm::quat turn = goals_[index].turn * glm::conjugate(pitch_);
        state.distance = glm::distance(leg.target, leg.end);
        state.angle = 2.0f * glm::length(glm::vec3(turn.x, turn.y, turn.z));
        if (!(state.distance + state.angle > 1e-6f) && !leg.is_one_way) return;
        const TwoBoneAnswer answer = solve_two_bone(leg);
        foot.limb.apply(pose_, leg, answer, turn);
        for (const int toe : foot.loose_toes) pose_.move(toe, rigid_move(leg.end, turn, answer.end));
    }

    const Feet& rig_;
    StanceState& stance_;
    std::span<FootState> states_;
    const ModifierFrame& frame_;
    const PoseEditor& pose_;
    int count_;
    float gaits_;
    float takes_;
    bool is_first_ = false;
    BodyStep step_;
    float lead_ = 0.0f;
    glm::quat pitch_ = no_rotation;
    std::array<FootPose, max_feet> animated_;
    std::array<FootGoal, max_feet> goals_;
};

Feet::Feet(const PostSpec& post, const BodyMap& body, const Subtrees& subtrees, std::span<const Affine> rest)
    : subtrees_(subtrees), settings_(post.feet), locks_(post.lock_feet) {
    const FeetSpec& settings = post.feet;
    const auto require = [&settings](float value, float least, float most, const char* rule) {
        if (!(value >= least && value <= most)) raise_error(SpecError(settings.origin, std::string("feet: ") + rule));
    };
    require(settings.release, 0.01f, 10.0f, "release must be from 0.01 to 10 seconds");
    require(settings.most_drift, 0.0f, 1.0f, "most_drift must be from 0 to 1");
    require(settings.most_twist, 0.0f, 180.0f, "most_twist must be from 0 to 180 degrees");
    require(settings.most_tilt, 0.0f, 80.0f, "most_tilt must be from 0 to 80 degrees");

    for (const Leg& leg : body.legs) {
        std::optional<Foot> foot = make_foot(leg, body, subtrees, rest);
        if (!foot || feet_.size() == max_feet) continue;
        leg_length_ = std::max(leg_length_, foot->length);
        has_contacts_ = has_contacts_ || foot->contact_channel >= 0;
        feet_.push_back(std::move(*foot));
    }
}

void Feet::start(std::byte* state) const noexcept {
    new (state) StanceState{.locks = locks_};
    std::uninitialized_fill_n(reinterpret_cast<FootState*>(state + sizeof(StanceState)), feet_.size(), FootState{});
}

bool Feet::has_work(const std::byte* state, const Ground* ground) const noexcept {
    if (feet_.empty()) return false;
    const auto& stance = *reinterpret_cast<const StanceState*>(state);
    return (has_contacts_ && (stance.locks || stance.tracker.has_history)) ||
           (ground != nullptr && settings_.follow_ground);
}

[[gnu::flatten]] void Feet::apply(std::byte* state, const ModifierFrame& frame) const noexcept {
    const std::span feet(reinterpret_cast<FootState*>(state + sizeof(StanceState)), feet_.size());
    Pass(*this, *reinterpret_cast<StanceState*>(state), feet, frame, frame.pose).run();
}

void Feet::carry_over(std::byte* state, const Modifier& old, const std::byte* old_state) const noexcept {
    const auto& earlier = static_cast<const Feet&>(old);
    if (std::ranges::equal(earlier.feet_, feet_, {}, &Foot::name, &Foot::name))
        std::memcpy(state, old_state, state_size());
    reinterpret_cast<StanceState*>(state)->locks =
        earlier.locks_ == locks_ ? reinterpret_cast<const StanceState*>(old_state)->locks : locks_;
}

void Feet::explain(const std::byte* state, int joint, std::vector<Correction>& corrections) const {
    const auto& stance = *reinterpret_cast<const StanceState*>(state);
    if (!stance.tracker.has_history) return;
    corrections.push_back({"pelvis", 1.0f, std::abs(stance.pelvis), std::abs(stance.pitch)});
    const auto* next = reinterpret_cast<const FootState*>(state + sizeof(StanceState));
    for (const Foot& foot : feet_) {
        const FootState& done = *next++;
        if (subtrees_.is_under(joint, foot.limb.root) || subtrees_.is_under(joint, foot.limb.end))
            corrections.push_back({foot.name, done.lock.hold, done.distance, done.angle});
    }
}

}  // namespace sinew
