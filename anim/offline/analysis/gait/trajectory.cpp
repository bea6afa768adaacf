#include "analysis/gait/trajectory.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

/// The joints that a trajectory reads, with their ancestors, parents first.
std::vector<int> traced_joints(const AnalysedRig& rig) {
    std::vector<bool> needed(rig.skeleton.joint_count());
    const auto need = [&](int joint) {
        for (; joint != no_joint && !needed[joint]; joint = rig.skeleton.parents[joint]) needed[joint] = true;
    };
    need(rig.body.hips);
    need(rig.body.head);
    for (const Arm& arm : rig.body.arms) {
        for (const int joint : {arm.shoulder, arm.wrist}) need(joint);
    }
    for (const Leg& leg : rig.body.legs) {
        for (const int joint : {leg.hip, leg.ankle}) need(joint);
    }
    for (const Sole& sole : rig.soles) need(sole.tip_joint);
    std::vector<int> joints;
    for (int joint = 0; joint < rig.skeleton.joint_count(); ++joint) {
        if (needed[joint]) joints.push_back(joint);
    }
    return joints;
}

/// As the runtime interpolates, which is quicker than `blend`.
Transform between(const Transform& a, const Transform& b, float amount) {
    const glm::quat near = glm::dot(a.rotation, b.rotation) < 0.0f ? -b.rotation : b.rotation;
    return {glm::mix(a.translation, b.translation, amount), glm::normalize(a.rotation + (near - a.rotation) * amount),
            glm::mix(a.scale, b.scale, amount)};
}

class Observer {
public:
    explicit Observer(const AnalysedRig& rig)
        : rig_(rig),
          top_(rig.body.head == no_joint ? rig.body.hips : rig.body.head),
          standing_trunk_(rig.standing[top_].translation() - rig.pelvis),
          head_left_(transform_vector(inverse(rig.standing[top_]), left_axis)) {}

    void add(std::span<const Affine> pose, Trajectory& trajectory) const {
        const auto at = [pose](int joint) { return pose[joint].translation(); };
        const BodyMap& body = rig_.body;
        BodySample sample{rig_.pelvis_in(pose), at(top_)};
        glm::vec3 left = unit(at(body.legs[0].hip) - at(body.legs[1].hip));
        if (body.arms.size() == 2) {
            left += unit(at(body.arms[0].shoulder) - at(body.arms[1].shoulder));
            for (std::size_t i = 0; i < 2; ++i) sample.hands[i] = at(body.arms[i].wrist) - at(body.arms[i].shoulder);
        }
        const float before = trajectory.samples.empty() ? 0.0f : trajectory.samples.back().heading;
        sample.heading = before + wrap_angle(heading_of(glm::cross(left, up_axis)) - before);
        const float gaze = heading_of(glm::cross(transform_vector(pose[top_], head_left_), up_axis));
        sample.gaze = sample.heading + wrap_angle(gaze - sample.heading);
        if (body.head != no_joint) {
            sample.lean = angle_between(turn_by(sample.heading) * standing_trunk_, sample.head - sample.pelvis);
        }

        glm::vec3 feet(0.0f);
        for (std::size_t i = 0; i < body.legs.size(); ++i) {
            const Leg& leg = body.legs[i];
            const Sole& sole = rig_.soles[i];
            FootSample& foot = trajectory.feet[i].emplace_back();
            foot.sole = {transform_point(pose[leg.ankle], leg.heel), transform_point(pose[leg.ankle], sole.ball),
                         transform_point(pose[sole.tip_joint], sole.tip)};
            foot.ankle = leg.knee == no_joint ? foot.sole[0] : at(leg.ankle);
            foot.hip = at(leg.hip);
            foot.toe = leg.toes.empty() ? foot.sole[2] : at(sole.tip_joint);
            feet += foot.sole[1] - foot.sole[0];
        }
        sample.footing = sample.heading + wrap_angle(heading_of(feet) - sample.heading);
        trajectory.samples.push_back(sample);
    }

private:
    const AnalysedRig& rig_;
    int top_;
    glm::vec3 standing_trunk_;
    glm::vec3 head_left_;
};

/// Whether every sole lies flat at one height for most of the clip, as only standing on a floor brings about.
bool stands_flat(const Trajectory& trajectory, float tolerance) {
    const std::vector<float> clearances = trajectory.clearances();
    const float level = quantile(clearances, 0.5f);
    int flat = 0;
    for (int i = 0; i < trajectory.size(); ++i) {
        flat += std::all_of(trajectory.feet.begin(), trajectory.feet.end(), [&](const std::vector<FootSample>& foot) {
            return std::max(std::abs(foot[i].sole[0].y - level), std::abs(foot[i].sole[1].y - level)) < tolerance;
        });
    }
    return 2 * flat > trajectory.size();
}

}  // namespace

float FootSample::height() const noexcept {
    return std::min(sole[0].y, sole[1].y);
}

glm::vec3 Trajectory::travel() const noexcept {
    return on_ground(samples.back().pelvis - samples.front().pelvis);
}

std::vector<float> Trajectory::clearances() const {
    std::vector<float> heights(samples.size());
    for (int i = 0; i < size(); ++i) {
        heights[i] = feet[0][i].height();
        for (const std::vector<FootSample>& foot : feet) heights[i] = std::min(heights[i], foot[i].height());
    }
    return heights;
}

Trajectory sample_trajectory(const AnalysedRig& rig, const RawClip& clip) {
    constexpr float min_rate = 59.0f;
    constexpr float min_samples = 90.0f;
    Trajectory trajectory;
    const int intervals = clip.frame_count - 1;
    if (intervals > 0 && clip.duration > 0.0f) {
        const float wanted = std::max(min_rate * clip.duration, min_samples);
        trajectory.per_frame = static_cast<int>(std::ceil(wanted / static_cast<float>(intervals)));
        trajectory.step = clip.duration / static_cast<float>(intervals * trajectory.per_frame);
    }
    trajectory.feet.resize(rig.body.legs.size());

    const std::vector<int> joints = traced_joints(rig);
    const Affine staging = to_affine(rig.staging);
    const Observer observer(rig);
    std::vector<Affine> pose(clip.joint_count);
    for (int i = 0; i <= intervals * trajectory.per_frame; ++i) {
        const int frame = i / trajectory.per_frame;
        const float amount = static_cast<float>(i % trajectory.per_frame) / static_cast<float>(trajectory.per_frame);
        for (const int joint : joints) {
            const Transform& key = clip.pose(frame)[joint];
            const int parent = rig.skeleton.parents[joint];
            pose[joint] = (parent == no_joint ? staging : pose[parent]) *
                          to_affine(amount > 0.0f ? between(key, clip.pose(frame + 1)[joint], amount) : key);
        }
        observer.add(pose, trajectory);
    }
    return trajectory;
}

float grounding_lift(const AnalysedRig& rig, const Trajectory& trajectory, std::optional<float> planted_height) {
    const float low = planted_height ? *planted_height : quantile(trajectory.clearances(), 0.1f);
    const float tolerance = 0.025f * rig.leg_length;
    if (planted_height || stands_flat(trajectory, 2.0f * tolerance)) {
        return std::abs(low) > (rig.knows_floor ? 2.0f : 0.5f) * tolerance ? -low : 0.0f;
    }

    // It may be swimming or in the air, so it keeps its height above a floor: the rest pose's, or the file's own.
    const float file_floor = rig.staging.translation.y;
    if (std::abs(file_floor) < tolerance) return 0.0f;
    if (!rig.knows_floor) return -low;
    return std::abs(low - file_floor) < std::abs(low) ? -file_floor : 0.0f;
}

}  // namespace sinew
