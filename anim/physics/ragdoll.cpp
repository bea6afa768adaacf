#include "sinew/ragdoll.h"

#include <utility>

#include "anim/physics/collision_shapes.h"
#include "anim/physics/forces.h"
#include "anim/physics/loose_parts.h"
#include "anim/physics/ragdoll_pose.h"
#include "graph/instance_access.h"
#include "sinew/description.h"
#include "sinew/ground.h"
#include "sinew/ik.h"
#include "sinew/maths.h"
#include "sinew/skinning.h"

namespace sinew {
namespace {

constexpr float longest_frame = 0.1f;  ///< Seconds. Physics slows down rather than spiral on a slow machine.
constexpr float hardest_hit = 8.0f;    ///< Metres a second for the whole body's mass.
constexpr float reaction_seconds = 1.0f;
constexpr float still_speed = 0.04f;  ///< Body heights a second.
constexpr float still_seconds = 0.3f;

}  // namespace

struct Ragdoll::State {
    explicit State(const Character& character)
        : anatomy(std::make_shared<Anatomy>(find_anatomy(character.description()))),
          loose_parts(std::make_shared<LooseParts>(character.description())),
          recovery_seconds(character.description().post.ragdoll.recovery),
          simulation(anatomy),
          animated(*anatomy),
          physical(*anatomy),
          shown(*anatomy),
          last_animated(animated.parts),
          impulses(anatomy->parts.size(), glm::vec3(0.0f)),
          lying_turns(anatomy->parts.size()) {}

    void enter(Mode next) {
        mode = next;
        elapsed = still_time = 0.0f;
    }

    void loosen_limits_for(const RagdollPose& pose) {
        for (int index = 1; index < std::ssize(pose.parts); ++index) {
            physical.parts[index].slack = simulation.excess(
                index, pose.parts[anatomy->parts[index].parent].motion.rotation, pose.parts[index].motion.rotation);
        }
    }

    void take_hits() {
        for (int part = 0; part < std::ssize(impulses); ++part) {
            strike(*anatomy, physical.parts, part, std::exchange(impulses[part], glm::vec3(0.0f)));
        }
    }

    void take_over() {
        physical.part_from_joint = shown.part_from_joint;
        physical.parts = shown.parts;
        for (std::size_t index = 0; index < physical.parts.size(); ++index) {
            physical.parts[index].is_held = false;
            physical.parts[index].hull = hull_of(anatomy->parts[index], physical.part_from_joint);
        }
        loosen_limits_for(physical);
        widest_gap = 0.0f;
    }

    /// Muscles pull each part after the animation, and the hips and legs are held to it.
    void react(float seconds) {
        physical.part_from_joint = animated.part_from_joint;
        loosen_limits_for(animated);
        for (std::size_t index = 0; index < physical.parts.size(); ++index) {
            PartState& part = physical.parts[index];
            part.anchor = animated.parts[index].anchor;
            part.is_held = index == 0 || anatomy->parts[index].is_leg;
            part.motion.velocity += animated.parts[index].motion.velocity - last_animated[index].motion.velocity;
            part.motion.spin += animated.parts[index].motion.spin - last_animated[index].motion.spin;
        }
        take_hits();
        follow_animation(simulation, physical.parts, animated.parts, seconds);

        const float weight = 1.0f - smooth_step(0.6f * reaction_seconds, reaction_seconds, elapsed);
        shown.parts = animated.parts;
        shown.part_from_joint = animated.part_from_joint;
        for (std::size_t index = 0; index < shown.parts.size(); ++index) {
            if (physical.parts[index].is_held) continue;
            PartMotion& motion = shown.parts[index].motion;
            const PartMotion& struck = physical.parts[index].motion;
            motion = {glm::mix(motion.centre, struck.centre, weight),
                      glm::slerp(motion.rotation, struck.rotation, weight),
                      glm::mix(motion.velocity, struck.velocity, weight), glm::mix(motion.spin, struck.spin, weight)};
        }
        if (elapsed >= reaction_seconds) enter(Mode::animated);
    }

    void fall(float seconds, const Ground* ground, float floor) {
        take_hits();
        fall_limp(*anatomy, simulation, physical.parts, {.seconds = seconds, .ground = ground, .floor = floor},
                  elapsed);

        float fastest = 0.0f;
        for (std::size_t index = 0; index < physical.parts.size(); ++index) {
            const RigidPart& part = anatomy->parts[index];
            const PartState& state = physical.parts[index];
            fastest = std::max(fastest, glm::length(state.motion.velocity));
            if (part.parent < 0) continue;
            const glm::vec3 socket =
                physical.parts[part.parent].motion.to_world(anatomy->parts[part.parent], state.anchor);
            widest_gap = std::max(widest_gap, glm::distance(socket, state.motion.to_world(part, glm::vec3(0.0f))));
        }
        still_time = fastest < still_speed * anatomy->size ? still_time + seconds : 0.0f;
        if (still_time < still_seconds || elapsed < 1.0f) return;
        enter(Mode::resting);
        for (PartState& part : physical.parts) part.motion.velocity = part.motion.spin = glm::vec3(0.0f);
    }

    /// Lays the animation over the body, and notes how each part differs from it.
    void begin_recovery(Instance& instance, std::span<const Affine> model_pose) {
        const bool is_lying = (animated.parts[anatomy->chest].motion.rotation * up_axis).y < 0.7f;
        const Placement clip_bearing = inverse(instance.placement()) * animated.bearing(*anatomy, is_lying);
        Placement placement = physical.bearing(*anatomy, is_lying) * inverse(clip_bearing);
        placement.position.y = instance.placement().position.y;
        instance.set_placement({placement.position, wrap_angle(placement.heading)});
        release_feet(instance);
        animated.read(*anatomy, model_pose, instance.placement(), 0.0f);
        for (std::size_t index = 0; index < lying_turns.size(); ++index) {
            animated.parts[index].motion.velocity = animated.parts[index].motion.spin = glm::vec3(0.0f);
            lying_turns[index] = to_rotation_vector(physical.parts[index].motion.rotation *
                                                    glm::conjugate(animated.parts[index].motion.rotation));
        }
        lying_offset = physical.parts[0].motion.centre - animated.parts[0].motion.centre;
        enter(Mode::recovering);
    }

    /// The difference fades in world space, which keeps limbs that lie along the floor from swinging through it.
    void blend_back() {
        const float weight = elapsed < recovery_seconds ? 1.0f - smooth_step(0.0f, recovery_seconds, elapsed) : 0.0f;
        shown.parts = animated.parts;
        shown.parts[0].motion.centre += weight * lying_offset;
        for (std::size_t index = 0; index < shown.parts.size(); ++index) {
            PartState& part = shown.parts[index];
            part.motion.rotation = from_rotation_vector(weight * lying_turns[index]) * part.motion.rotation;
            part.anchor = glm::mix(part.anchor, physical.parts[index].anchor, weight);
        }
        for (std::size_t joint = 0; joint < shown.part_from_joint.size(); ++joint) {
            shown.part_from_joint[joint] = to_affine(
                blend(decompose(animated.part_from_joint[joint]), decompose(physical.part_from_joint[joint]), weight));
        }
        if (weight == 0.0f) enter(Mode::animated);
    }

    void follow_hips(Instance& instance, const Ground* ground) const {
        const glm::vec3 hips = physical.bearing(*anatomy, true).position;
        const float floor = ground ? ground->below(hips).height : instance.placement().position.y;
        instance.set_placement({{hips.x, floor, hips.z}, instance.placement().heading});
        release_feet(instance);
    }

    std::shared_ptr<const Anatomy> anatomy;
    std::shared_ptr<const LooseParts> loose_parts;
    float recovery_seconds;
    Simulation simulation;
    RagdollPose animated;
    RagdollPose physical;
    RagdollPose shown;
    std::vector<PartState> last_animated;
    std::vector<glm::vec3> impulses;  ///< By part, waiting for the next step.
    std::vector<glm::vec3> lying_turns;
    glm::vec3 lying_offset{0.0f};

    Mode mode = Mode::animated;
    std::optional<Mode> wanted;
    bool has_pose = false;
    float elapsed = 0.0f;  ///< In this mode.
    float still_time = 0.0f;
    float widest_gap = 0.0f;
};

Ragdoll::Ragdoll(const Character& character) : state_(std::make_unique<State>(character)) {}
Ragdoll::Ragdoll(const Ragdoll& other) : state_(std::make_unique<State>(*other.state_)) {}
Ragdoll::Ragdoll(Ragdoll&& other) noexcept = default;
Ragdoll::~Ragdoll() = default;

Ragdoll& Ragdoll::operator=(Ragdoll other) noexcept {
    std::swap(state_, other.state_);
    return *this;
}

void Ragdoll::hit(JointId joint, const glm::vec3& impulse) noexcept {
    State& state = *state_;
    const auto index = static_cast<std::size_t>(joint);
    if (index >= state.anatomy->owners.size() || !std::isfinite(glm::length(impulse))) return;
    const Mode now = mode();
    if (now == Mode::recovering) return;
    glm::vec3& total = state.impulses[state.anatomy->owners[index]];
    total += impulse;
    if (const float most = hardest_hit * mass(); glm::length(total) > most) total = most * glm::normalize(total);
    state.wanted = now == Mode::animated || now == Mode::reacting ? Mode::reacting : Mode::limp;
}

void Ragdoll::go_limp() noexcept {
    if (mode() != Mode::limp && mode() != Mode::resting) state_->wanted = Mode::limp;
}

void Ragdoll::recover() noexcept {
    if (mode() != Mode::limp && mode() != Mode::resting) return;
    std::ranges::fill(state_->impulses, glm::vec3(0.0f));
    state_->wanted = Mode::recovering;
}

bool Ragdoll::apply(Instance& instance, Workspace& workspace, float seconds, const Ground* ground) noexcept {
    return apply(instance, writable(workspace.model_pose(instance)), seconds, ground);
}

bool Ragdoll::apply(Instance& instance, std::span<Affine> model_pose, float seconds, const Ground* ground) noexcept {
    State& state = *state_;
    const Anatomy& anatomy = *state.anatomy;
    if (instance.character().joint_count() != std::ssize(anatomy.owners) || model_pose.size() < anatomy.owners.size())
        return false;
    seconds = seconds > 0.0f ? seconds : 0.0f;
    state.last_animated = state.animated.parts;
    state.animated.read(anatomy, model_pose, instance.placement(), state.has_pose ? seconds : 0.0f);
    if (!std::exchange(state.has_pose, true)) {
        state.shown = state.animated;
        state.last_animated = state.animated.parts;
    }

    if (const std::optional<Mode> wanted = std::exchange(state.wanted, std::nullopt)) {
        state.take_over();
        if (*wanted == Mode::recovering) {
            state.begin_recovery(instance, model_pose);
        } else {
            state.enter(*wanted);
        }
    }
    if (state.mode == Mode::reacting && seconds > longest_frame) state.enter(Mode::animated);
    seconds = state.mode == Mode::limp ? std::min(seconds, longest_frame) : seconds;
    state.elapsed += seconds;
    switch (state.mode) {
        case Mode::animated:
            state.shown = state.animated;
            std::ranges::fill(state.impulses, glm::vec3(0.0f));
            return true;
        case Mode::reacting: state.react(seconds); break;
        case Mode::limp: state.fall(seconds, ground, instance.placement().position.y); [[fallthrough]];
        case Mode::resting:
            state.follow_hips(instance, ground);
            state.shown = state.physical;
            break;
        case Mode::recovering: state.blend_back(); break;
    }

    state.shown.write(anatomy, model_pose, instance.placement());
    state.loose_parts->rest_on(ground, instance.placement(), model_pose);
    return fill_palette(instance.character().model(), model_pose, writable(instance.palette()));
}

Ragdoll::Mode Ragdoll::mode() const noexcept {
    return state_->wanted.value_or(state_->mode);
}

bool Ragdoll::lies_face_up() const noexcept {
    const std::vector<PartState>& parts = state_->shown.parts;
    return (parts[0].motion.rotation * forward_axis + parts[state_->anatomy->chest].motion.rotation * forward_axis).y >
           0.0f;
}

float Ragdoll::mass() const noexcept {
    return state_->anatomy->mass;
}

float Ragdoll::widest_gap() const noexcept {
    return state_->widest_gap;
}

}  // namespace sinew
