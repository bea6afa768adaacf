#include "analysis/gait/root_motion.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"
#include "analysis/body/skin_influence.h"

namespace sinew {
namespace {

constexpr float upright_lean = 0.8f;  // Radians.

Affine staged_matrix(const AnalysedRig& rig, std::span<const Transform> pose, int joint) {
    Affine matrix;
    for (; joint != no_joint; joint = rig.skeleton.parents[joint]) matrix = to_affine(pose[joint]) * matrix;
    return to_affine(rig.staging) * matrix;
}

/// How far a joint gets from where it starts, along the axes that are 1 in `axes`.
float excursion(const AnalysedRig& rig, const RawClip& clip, int joint, const glm::vec3& axes) {
    const glm::vec3 start = staged_matrix(rig, clip.pose(0), joint).translation();
    float furthest = 0.0f;
    for (int frame = clip.frame_count - 1; frame > 0; frame -= 1 + clip.frame_count / 32) {
        furthest =
            std::max(furthest, glm::length(axes * (staged_matrix(rig, clip.pose(frame), joint).translation() - start)));
    }
    return furthest;
}

/// A joint on the floor above the hips, which an author may move or turn to say where the character is.
int root_joint(const AnalysedRig& rig) {
    int root = rig.skeleton.parents[rig.body.hips];
    while (root != no_joint && rig.standing[root].translation().y > 0.2f * rig.body.hip_height) {
        root = rig.skeleton.parents[root];
    }
    return root;
}

std::vector<Placement> root_joint_path(const AnalysedRig& rig, const RawClip& clip) {
    const int root = root_joint(rig);
    if (root == no_joint) return {};
    const glm::vec3 origin = rig.standing[root].translation();
    const Affine from_standing = inverse(rig.standing[root]);
    std::vector<Placement> path;
    bool moves = false;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        const Affine change = staged_matrix(rig, clip.pose(frame), root) * from_standing;
        if (angle_between(transform_vector(change, up_axis), up_axis) > 0.1f) return {};
        const float before = path.empty() ? 0.0f : path.back().heading;
        const float heading = before + wrap_angle(heading_of(transform_vector(change, forward_axis)) - before);
        path.push_back({on_ground(transform_point(change, origin.y * up_axis)), heading});
        moves = moves || glm::distance(path.back().position, path[0].position) > 0.05f * rig.leg_length ||
                std::abs(heading - path[0].heading) > 0.1f;
    }
    return moves ? path : std::vector<Placement>{};
}

/// A moving average that narrows towards the ends, so that they stay where they are.
std::vector<Placement> smoothed(const std::vector<Placement>& path, int radius) {
    std::vector<glm::dvec4> sums(1, glm::dvec4(0.0));
    for (const Placement& place : path) sums.push_back(sums.back() + glm::dvec4(place.position, place.heading));
    const int count = static_cast<int>(path.size());
    std::vector<Placement> result(path.size());
    for (int i = 0; i < count; ++i) {
        const int reach = std::min({radius, i, count - 1 - i});
        const glm::vec4 mean = (sums[i + reach + 1] - sums[i - reach]) / (2.0 * reach + 1.0);
        result[i] = {glm::vec3(mean), mean.w};
    }
    return result;
}

/// A fighter's hips point aside while the head looks ahead; only when all point aside was the clip made that way.
float stance_heading(const BodySample& sample) {
    const float body = wrap_angle(sample.heading);
    const float gaze = body + sample.gaze - sample.heading;
    const bool is_aside = body * gaze > 0.0f && std::min({std::abs(body), std::abs(gaze),
                                                          std::abs(wrap_angle(sample.footing))}) > glm::radians(30.0f);
    return is_aside && sample.lean < upright_lean ? snapped(0.5f * (body + gaze), pi / 2.0f, glm::radians(20.0f))
                                                  : 0.0f;
}

glm::vec3 place_under(const AnalysedRig& rig, const glm::vec3& pelvis, float heading) {
    return on_ground(pelvis - turn_by(heading) * rig.pelvis);
}

/// One that goes nowhere is left where its author put it, unless that is well off the origin.
Placement fixed_place(const AnalysedRig& rig, const Trajectory& trajectory, float heading) {
    const BodySample& start = trajectory.samples.front();
    const glm::vec3 place = place_under(rig, start.pelvis, heading);
    const bool stands =
        start.lean < upright_lean && start.pelvis.y - trajectory.feet[0][0].height() > 0.85f * rig.pelvis.y;
    const bool is_off = glm::length(place) > (stands ? 0.25f : 1.5f) * rig.leg_length;
    return {is_off ? place : glm::vec3(0.0f), heading};
}

}  // namespace

std::vector<int> find_carriers(const AnalysedRig& rig, const RawClip& clip, const glm::vec3& axes) {
    const Skeleton& skeleton = rig.skeleton;
    const int thigh = rig.has_body() ? rig.body.legs[0].hip : no_joint;
    const float body_excursion = rig.has_body() ? excursion(rig, clip, thigh, axes) : glm::length(drift_of(rig, clip));
    const bool travels = body_excursion > 0.3f * rig.leg_length;
    std::vector<int> carriers;
    std::vector<bool> is_carried(skeleton.joint_count());
    for (int joint = 0; joint < skeleton.joint_count(); ++joint) {
        const int parent = skeleton.parents[joint];
        is_carried[joint] = parent != no_joint && is_carried[parent];
        if (is_carried[joint]) continue;
        if (!rig.has_body() || skeleton.is_under(thigh, joint)) {
            is_carried[joint] = travels || !rig.has_body() ? excursion(rig, clip, joint, axes) > 0.5f * body_excursion
                                                           : joint == rig.body.hips;
        } else {
            const auto is_ankle = [joint](const Leg& leg) { return leg.ankle == joint; };
            is_carried[joint] =
                is_animated(clip, joint) || std::any_of(rig.body.legs.begin(), rig.body.legs.end(), is_ankle);
        }
        if (is_carried[joint]) carriers.push_back(joint);
    }
    return carriers;
}

glm::vec3 drift_of(const AnalysedRig& rig, const RawClip& clip) {
    std::vector<Affine> first;
    std::vector<Affine> last;
    rig.stage(clip.pose(0), first);
    rig.stage(clip.pose(clip.frame_count - 1), last);
    glm::vec4 sum(0.0f);
    for (std::size_t joint = 0; joint < first.size(); ++joint) {
        if (rig.has_skin[joint]) sum += glm::vec4(last[joint].translation() - first[joint].translation(), 1.0f);
    }
    return on_ground(glm::vec3(sum)) / std::max(sum.w, 1.0f);
}

void move_body(const AnalysedRig& rig, std::span<const int> carriers, const Placement& change,
               std::span<Transform> pose) {
    for (const int joint : carriers) {
        const Affine parent = staged_matrix(rig, pose, rig.skeleton.parents[joint]);
        const Transform moved = local_like(pose[joint], parent, to_affine(change) * parent * to_affine(pose[joint]));
        pose[joint].translation = moved.translation;
        if (change.heading != 0.0f) pose[joint].rotation = moved.rotation;
    }
}

std::vector<float> take_out_rise(const AnalysedRig& rig, RawClip& clip, bool is_steady) {
    constexpr float min_root_rise = 0.05f;  // Of leg length; less is noise on a root that was meant to stay down.
    constexpr float step_seconds = 0.2f;    // Smoothing over this turns stairs into a ramp.
    if (!(clip.duration > 0.0f)) return {};
    std::vector<Placement> path(clip.frame_count);
    if (const int root = root_joint(rig);
        root != no_joint && excursion(rig, clip, root, up_axis) > min_root_rise * rig.leg_length) {
        for (int frame = 0; frame < clip.frame_count; ++frame)
            path[frame].position.y = staged_matrix(rig, clip.pose(frame), root).translation().y;
    } else {
        const Trajectory trajectory = sample_trajectory(rig, clip);
        const std::vector<float> clearances = trajectory.clearances();
        for (int frame = 0; frame < clip.frame_count; ++frame)
            path[frame].position.y = clearances[frame * trajectory.per_frame];
        path = smoothed(path, static_cast<int>(step_seconds / clip.time_of(1)));
    }

    const std::vector<int> carriers = find_carriers(rig, clip, up_axis);
    std::vector<float> rise(clip.frame_count);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        rise[frame] = (is_steady ? path.back() : path[frame]).position.y - path[0].position.y;
        if (is_steady) rise[frame] *= clip.time_of(frame) / clip.duration;
        move_body(rig, carriers, {-rise[frame] * up_axis}, clip.pose(frame));
    }
    return rise;
}

std::vector<Placement> steady_path(const AnalysedRig& rig, const Trajectory& trajectory, float heading) {
    const glm::vec3 travel = trajectory.travel();
    const int frames = (trajectory.size() - 1) / trajectory.per_frame + 1;
    glm::vec3 mean(0.0f);
    for (const BodySample& sample : trajectory.samples) mean += sample.pelvis / static_cast<float>(trajectory.size());
    glm::vec3 start = place_under(rig, mean, heading) - 0.5f * travel;
    if (glm::length(start) < 0.25f * rig.leg_length && glm::length(travel) < 0.1f * rig.leg_length)
        start = glm::vec3(0.0f);

    std::vector<Placement> path(frames, {start, heading});
    for (int i = 1; i < frames; ++i)
        path[i].position += travel * static_cast<float>(i) / static_cast<float>(frames - 1);
    return path;
}

std::vector<Placement> full_path(const AnalysedRig& rig, const RawClip& clip, const Trajectory& trajectory, bool always,
                                 float sway_seconds) {
    std::vector<Placement> path = root_joint_path(rig, clip);
    if (!path.empty()) return path;

    const BodySample& first = trajectory.samples.front();
    const BodySample& last = trajectory.samples.back();
    const float start_heading = stance_heading(first);
    const float turned = std::min({std::abs(last.heading - first.heading), std::abs(last.gaze - first.gaze),
                                   std::abs(last.footing - first.footing)});
    const bool turns = std::max(first.lean, last.lean) < upright_lean && turned > glm::radians(always ? 5.0f : 40.0f);
    const bool strays =
        std::any_of(trajectory.samples.begin(), trajectory.samples.end(), [&](const BodySample& sample) {
            return glm::length(on_ground(sample.pelvis - first.pelvis)) > 1.5f * rig.leg_length;
        });
    if (!always && !turns && !strays && glm::length(trajectory.travel()) < 0.4f * rig.leg_length) {
        return std::vector(clip.frame_count, fixed_place(rig, trajectory, start_heading));
    }
    for (int i = 0; i < trajectory.size(); i += trajectory.per_frame) {
        const BodySample& sample = trajectory.samples[i];
        const float heading = start_heading + (turns ? sample.heading - first.heading : 0.0f);
        path.push_back({place_under(rig, sample.pelvis, heading), heading});
    }
    const int radius = clip.duration > 0.0f ? static_cast<int>(0.5f * sway_seconds / clip.time_of(1)) : 0;
    return smoothed(smoothed(path, radius), radius);
}

void straighten(std::vector<Placement>& path) noexcept {
    const Placement first = path.front();
    const glm::vec3 chord = path.back().position - first.position;
    const float heading = first.heading + wrap_angle(heading_of(chord) - first.heading);
    const glm::vec3 way = turn_by(heading) * forward_axis;
    const auto keeps_to_it = [&](const Placement& place) {
        const glm::vec3 aside = glm::cross(place.position - first.position, way);
        return std::abs(place.heading - heading) < glm::radians(15.0f) &&
               glm::length(aside) < 0.1f * glm::length(chord);
    };
    if (!std::ranges::all_of(path, keeps_to_it)) return;
    for (Placement& place : path)
        place = {first.position + way * glm::dot(place.position - first.position, way), heading};
}

float gait_heading(const Trajectory& trajectory, float travel_heading, bool is_in_place, bool is_cut,
                   const glm::vec3& role_velocity) noexcept {
    float body = 0.0f;
    for (const BodySample& sample : trajectory.samples)
        body += 0.5f * (sample.heading + sample.gaze) / static_cast<float>(trajectory.size());
    body = wrap_angle(body);
    const float eighth = pi / 4.0f;
    const bool is_on_an_axis = std::abs(std::remainder(travel_heading, eighth)) < glm::radians(3.0f);
    if (!is_cut && std::abs(body) < glm::radians(is_in_place ? 70.0f : 55.0f) && (is_in_place || is_on_an_axis))
        return 0.0f;
    const float by_role = travel_heading - heading_of(role_velocity);
    if (is_cut && role_velocity != glm::vec3(0.0f) && std::abs(wrap_angle(by_role - body)) < glm::radians(65.0f))
        return by_role;
    const float step = is_cut ? 2.0f * eighth : eighth;
    return travel_heading - step * std::round(wrap_angle(travel_heading - body) / step);
}

}  // namespace sinew
