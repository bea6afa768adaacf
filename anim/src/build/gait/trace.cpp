#include "build/gait/trace.h"

#include <algorithm>
#include <cmath>

#include "build/body/geometry.h"

namespace sinew {
namespace {

/// The joints that a trace reads, with their ancestors, parents first.
std::vector<int> traced_joints(const StudiedRig& rig) {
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
    explicit Observer(const StudiedRig& rig)
        : rig_(rig),
          top_(rig.body.head == no_joint ? rig.body.hips : rig.body.head),
          standing_trunk_(rig.standing[top_].translation() - rig.pelvis),
          head_left_(transform_vector(inverse(rig.standing[top_]), left_axis)) {}

    void add(std::span<const Affine> pose, Trace& trace) const {
        const auto at = [pose](int joint) { return pose[joint].translation(); };
        const BodyMap& body = rig_.body;
        Moment moment{rig_.pelvis_in(pose), at(top_)};
        glm::vec3 left = unit(at(body.legs[0].hip) - at(body.legs[1].hip));
        if (body.arms.size() == 2) {
            left += unit(at(body.arms[0].shoulder) - at(body.arms[1].shoulder));
            for (std::size_t i = 0; i < 2; ++i) moment.hands[i] = at(body.arms[i].wrist) - at(body.arms[i].shoulder);
        }
        const float before = trace.moments.empty() ? 0.0f : trace.moments.back().heading;
        moment.heading = before + wrap_angle(heading_of(glm::cross(left, up_axis)) - before);
        const float gaze = heading_of(glm::cross(transform_vector(pose[top_], head_left_), up_axis));
        moment.gaze = moment.heading + wrap_angle(gaze - moment.heading);
        if (body.head != no_joint) {
            moment.lean = angle_between(turn_by(moment.heading) * standing_trunk_, moment.head - moment.pelvis);
        }

        glm::vec3 feet(0.0f);
        for (std::size_t i = 0; i < body.legs.size(); ++i) {
            const Leg& leg = body.legs[i];
            const Sole& sole = rig_.soles[i];
            FootMoment& foot = trace.feet[i].emplace_back();
            foot.sole = {transform_point(pose[leg.ankle], leg.heel), transform_point(pose[leg.ankle], sole.ball),
                         transform_point(pose[sole.tip_joint], sole.tip)};
            foot.ankle = leg.knee == no_joint ? foot.sole[0] : at(leg.ankle);
            foot.toe = leg.toes.empty() ? foot.sole[2] : at(sole.tip_joint);
            feet += foot.sole[1] - foot.sole[0];
        }
        moment.footing = moment.heading + wrap_angle(heading_of(feet) - moment.heading);
        trace.moments.push_back(moment);
    }

private:
    const StudiedRig& rig_;
    int top_;
    glm::vec3 standing_trunk_;
    glm::vec3 head_left_;
};

/// Whether every sole lies flat at one height for most of the clip, as only standing on a floor brings about.
bool stands_flat(const Trace& trace, float tolerance) {
    const std::vector<float> clearances = trace.clearances();
    const float level = quantile(clearances, 0.5f);
    int flat = 0;
    for (int i = 0; i < trace.size(); ++i) {
        flat += std::all_of(trace.feet.begin(), trace.feet.end(), [&](const std::vector<FootMoment>& foot) {
            return std::max(std::abs(foot[i].sole[0].y - level), std::abs(foot[i].sole[1].y - level)) < tolerance;
        });
    }
    return 2 * flat > trace.size();
}

}  // namespace

float FootMoment::height() const noexcept {
    return std::min(sole[0].y, sole[1].y);
}

glm::vec3 Trace::travel() const noexcept {
    return on_ground(moments.back().pelvis - moments.front().pelvis);
}

std::vector<float> Trace::clearances() const {
    std::vector<float> heights(moments.size());
    for (int i = 0; i < size(); ++i) {
        heights[i] = feet[0][i].height();
        for (const std::vector<FootMoment>& foot : feet) heights[i] = std::min(heights[i], foot[i].height());
    }
    return heights;
}

Trace trace_clip(const StudiedRig& rig, const RawClip& clip) {
    constexpr float least_rate = 59.0f;
    constexpr float least_moments = 90.0f;
    Trace trace;
    const int intervals = clip.frame_count - 1;
    if (intervals > 0 && clip.duration > 0.0f) {
        const float wanted = std::max(least_rate * clip.duration, least_moments);
        trace.per_frame = static_cast<int>(std::ceil(wanted / static_cast<float>(intervals)));
        trace.step = clip.duration / static_cast<float>(intervals * trace.per_frame);
    }
    trace.feet.resize(rig.body.legs.size());

    const std::vector<int> joints = traced_joints(rig);
    const Affine staging = to_affine(rig.staging);
    const Observer observer(rig);
    std::vector<Affine> pose(clip.joint_count);
    for (int i = 0; i <= intervals * trace.per_frame; ++i) {
        const int frame = i / trace.per_frame;
        const float amount = static_cast<float>(i % trace.per_frame) / static_cast<float>(trace.per_frame);
        for (const int joint : joints) {
            const Transform& key = clip.pose(frame)[joint];
            const int parent = rig.skeleton.parents[joint];
            pose[joint] = (parent == no_joint ? staging : pose[parent]) *
                          to_affine(amount > 0.0f ? between(key, clip.pose(frame + 1)[joint], amount) : key);
        }
        observer.add(pose, trace);
    }
    return trace;
}

float grounding_lift(const StudiedRig& rig, const Trace& trace, std::optional<float> planted_height) {
    const float low = planted_height ? *planted_height : quantile(trace.clearances(), 0.1f);
    const float tolerance = 0.025f * rig.leg_length;
    if (planted_height || stands_flat(trace, 2.0f * tolerance)) {
        return std::abs(low) > (rig.knows_floor ? 2.0f : 0.5f) * tolerance ? -low : 0.0f;
    }

    // It may be swimming or in the air, so it keeps its height above a floor: the rest pose's, or the file's own.
    const float file_floor = rig.staging.translation.y;
    if (std::abs(file_floor) < tolerance) return 0.0f;
    if (!rig.knows_floor) return -low;
    return std::abs(low - file_floor) < std::abs(low) ? -file_floor : 0.0f;
}

}  // namespace sinew
