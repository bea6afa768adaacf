#include "app/scene/recording/frame_log.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/scene/actor.h"
#include "sinew/inspect.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float planted_contact = 0.95f;
constexpr float lifted_contact = 0.3f;

float ground_distance(const glm::vec3& from, const glm::vec3& to) noexcept {
    return std::hypot(to.x - from.x, to.z - from.z);
}

void measure_feet(FrameLog& frame, const FrameLog& last, float seconds) {
    float support = 0.0f;
    float slowest = std::numeric_limits<float>::max();
    for (std::size_t leg = 0; leg < frame.feet.size(); ++leg) {
        FootLog& foot = frame.feet[leg];
        const FootLog& before = last.feet[leg];
        if (before.is_down && foot.contact > lifted_contact) foot.is_down = true;
        foot.has_landed = foot.is_down && !before.is_down;
        if (std::min(foot.contact, before.contact) >= planted_contact) {
            frame.slide = std::max(frame.slide.value_or(0.0f), slid(before, foot) / seconds);
        }
        support += std::min(foot.contact, before.contact);
        slowest = std::min(slowest, slid(before, foot) / seconds);
    }
    // Clips blended out of step disagree about which foot is down, though each says that one is.
    if (!frame.slide && support >= planted_contact) frame.slide = slowest;
}

void measure_jolt(FrameLog& frame, const FrameLog& last, const FrameLog& before_last, const Skeleton& skeleton) {
    const auto late = static_cast<float>(frame.time - last.time);
    const auto early = static_cast<float>(last.time - before_last.time);
    float most = 0.0f;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const glm::vec3 change = (frame.joints[joint] - last.joints[joint]) / late -
                                 (last.joints[joint] - before_last.joints[joint]) / early;
        if (const float squared = glm::dot(change, change); squared > most && !skeleton.hidden[joint]) {
            most = squared;
            frame.jolt_joint = joint;
        }
    }
    frame.jolt = 2.0f * std::sqrt(most) / (late + early);
}

std::vector<LayerLog> upper_layers(const Instance& instance) {
    const Character& character = instance.character();
    std::vector<LayerLog> layers;
    for (int layer = 1; layer < std::ssize(character.layer_names()); ++layer) {
        const std::optional<StateId> state = instance.status(LayerId{layer}).state;
        layers.push_back({character.layer_names()[layer],
                          state ? character.state_names(LayerId{layer})[static_cast<int>(*state)] : ""});
    }
    if (layers.empty()) return layers;
    for (const PlayingClip& playing : playing_clips(instance)) {
        if (playing.layer != LayerId{})
            layers[static_cast<int>(playing.layer) - 1].weights.push_back(
                {std::string(character.name(playing.clip)), playing.weight});
    }
    return layers;
}

bool same_rig(const FrameLog& frame, const FrameLog* other) {
    return other && other->joints.size() == frame.joints.size() && other->feet.size() == frame.feet.size();
}

}  // namespace

std::vector<ClipWeight> base_weights(const Actor& actor) {
    std::vector<ClipWeight> weights;
    for (const PlayingClip& playing : playing_clips(actor.instance)) {
        if (playing.layer == LayerId{})
            weights.push_back({std::string(actor.instance.character().name(playing.clip)), playing.weight});
    }
    return weights;
}

std::vector<FootLog> feet_of(const Actor& actor) {
    std::vector<FootLog> feet;
    for (const Leg& leg : actor.description().body.legs) {
        FootLog& foot = feet.emplace_back();
        if (leg.ankle == no_joint) continue;
        const Affine world_from_ankle = actor.world_from_joint(leg.ankle);
        foot.contact = actor.contact(leg);
        foot.heel = transform_point(world_from_ankle, leg.heel);
        foot.tip = transform_point(world_from_ankle, leg.tip);
        foot.ball = actor.joint_position(leg.toes.empty() ? leg.ankle : leg.toes.front());
        foot.is_down = foot.contact >= planted_contact;
    }
    return feet;
}

float slid(const FootLog& before, const FootLog& after) noexcept {
    return std::min({ground_distance(before.heel, after.heel), ground_distance(before.tip, after.tip),
                     ground_distance(before.ball, after.ball)});
}

FrameLog log_frame(const Actor& actor, double time, const FrameLog* last, const FrameLog* before_last) {
    FrameLog frame{.time = time,
                   .state = std::string(actor.instance.state()),
                   .weights = base_weights(actor),
                   .layers = upper_layers(actor.instance),
                   .feet = feet_of(actor),
                   .placement = actor.placement()};
    for (const Event& event : actor.instance.events())
        frame.events.emplace_back(actor.instance.character().name(event.id));

    const Affine world_from_model = to_affine(actor.placement());
    frame.joints.reserve(actor.model_pose.size());
    for (const Affine& joint : actor.model_pose) {
        frame.joints.push_back(transform_point(world_from_model, joint.translation()));
    }

    if (!same_rig(frame, last)) return frame;
    const auto seconds = static_cast<float>(time - last->time);
    frame.speed = ground_distance(last->placement.position, frame.placement.position) / seconds;
    measure_feet(frame, *last, seconds);
    if (same_rig(frame, before_last)) measure_jolt(frame, *last, *before_last, actor.description().skeleton);
    return frame;
}

}  // namespace sinew
