#include "check/motion_probe.h"

#include <cmath>
#include <limits>

#include "sinew/description.h"
#include "sinew/inspect.h"
#include "sinew/maths.h"

namespace sinew {

void MotionFaults::keep_worst(const MotionFaults& other, const std::string& circumstance, float steady_acceleration) {
    for (Peak MotionFaults::*fault : {&MotionFaults::slide, &MotionFaults::penetration, &MotionFaults::pop}) {
        const float value = (other.*fault).value / (fault == &MotionFaults::pop ? steady_acceleration : 1.0f);
        if (!(value > (this->*fault).value)) continue;
        this->*fault = {value, (other.*fault).joint, (other.*fault).clip, (other.*fault).time, circumstance};
    }
}

MotionProbe::MotionProbe(const Character& character, Workspace& workspace)
    : instance(character),
      workspace_(&workspace),
      grounded_(character.find_parameter("grounded")),
      positions_(character.joint_count()),
      velocities_(character.joint_count()) {
    workspace.fit(character);
    const Description& description = character.description();
    const std::vector<Affine> rest = to_model_space(description.skeleton, description.skeleton.rest);
    for (int index = 0; index < static_cast<int>(description.body.legs.size()); ++index) {
        const Leg& leg = description.body.legs[index];
        if (leg.ankle == no_joint) continue;
        const int toe = leg.toes.empty() ? leg.ankle : leg.toes.front();
        feet_.push_back({index, toe, transform_point(inverse(rest[toe]) * rest[leg.ankle], leg.tip)});
    }
}

void MotionProbe::play(float seconds) {
    for (long left = std::max(std::lround(seconds / step_seconds), 1L); left > 0; --left, ++steps_) {
        instance.update(step_seconds);
        instance.evaluate(*workspace_);
        const Affine world_from_model = to_affine(instance.placement());
        for (Foot& foot : feet_) watch_foot(foot, world_from_model);
        watch_joints(world_from_model);
    }
}

void MotionProbe::start_measuring() {
    faults = {};
    for (Foot& foot : feet_) foot.slid = 0.0f;
}

void MotionProbe::watch_foot(Foot& foot, const Affine& world_from_model) {
    constexpr float planted_contact = 0.95f;
    const BodyMap& body = instance.character().description().body;
    const Leg& leg = body.legs[foot.leg];
    const Affine ankle = world_from_model * workspace_->model_from_joint(JointId{leg.ankle});
    const Affine toe = world_from_model * workspace_->model_from_joint(JointId{foot.toe});
    const std::array points{transform_point(ankle, leg.heel), transform_point(toe, foot.tip_on_toe), toe.translation()};
    const float clearance = std::min(points[0].y, points[1].y);
    // While the host says that the character is in the air, the floor is not where its placement is.
    const bool has_floor = !grounded_ || instance.get(*grounded_) > 0.5f;
    if (has_floor) note(faults.penetration, -clearance, leg.ankle);

    // A foot that rolls moves, but keeps one of these points still.
    float least = std::numeric_limits<float>::max();
    for (std::size_t point = 0; point < points.size(); ++point) {
        const glm::vec3 moved = points[point] - foot.points[point];
        least = std::min(least, std::hypot(moved.x, moved.z));
    }
    // Foot locking lifts a foot to step it back under the body, though the clip has it planted.
    const bool is_planted = has_floor && clearance < 0.004f * body.height && leg.contact_channel >= 0 &&
                            instance.channels()[leg.contact_channel] >= planted_contact;
    foot.slid = is_planted && foot.is_planted ? foot.slid + least : 0.0f;
    foot.is_planted = is_planted;
    foot.points = points;
    note(faults.slide, foot.slid, leg.ankle);
}

void MotionProbe::watch_joints(const Affine& world_from_model) {
    const Skeleton& skeleton = instance.character().description().skeleton;
    float most = 0.0f;
    int worst = -1;
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const glm::vec3 position =
            transform_point(world_from_model, workspace_->model_from_joint(JointId{joint}).translation());
        const glm::vec3 velocity = (position - positions_[joint]) / step_seconds;
        const float acceleration = glm::distance(velocity, velocities_[joint]) / step_seconds;
        if (acceleration > most && !skeleton.hidden[joint]) {
            most = acceleration;
            worst = joint;
        }
        positions_[joint] = position;
        velocities_[joint] = velocity;
    }
    if (steps_ >= 2) note(faults.pop, most, worst);
}

void MotionProbe::note(Peak& peak, float value, int joint) const {
    if (!(value > peak.value)) return;
    peak = {value, joint};
    float heaviest = 0.0f;
    for (const PlayingClip& playing : playing_clips(instance)) {
        if (playing.layer != LayerId{} || playing.weight <= heaviest) continue;
        heaviest = playing.weight;
        peak.clip = static_cast<int>(playing.clip);
        peak.time = playing.time;
    }
}

}  // namespace sinew
