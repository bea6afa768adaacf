#include "analysis/gait/probes.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {

Probes probe(const AnalysedRig& rig, const RawClip& clip, int frame) {
    std::vector<Affine> pose;
    rig.stage(clip.pose(frame), pose);
    Probes probes;
    const auto add = [&probes](const glm::vec3& point, int joint) {
        probes.points.push_back(point);
        probes.joints.push_back(joint);
    };
    if (rig.has_body()) {
        probes.place = on_ground(rig.pelvis_in(pose));
        for (int joint = 0; joint < clip.joint_count; ++joint) {
            if (rig.is_bone[joint] && !rig.skeleton.is_under(rig.body.legs[0].hip, joint)) {
                add(pose[joint].translation() - probes.place, joint);
            }
        }
        for (const Leg& leg : rig.body.legs) add(transform_point(pose[leg.ankle], leg.tip) - probes.place, leg.ankle);
        return probes;
    }
    const float reach = 0.5f * rig.body.height;
    for (int joint = 0; joint < clip.joint_count; ++joint) {
        const Affine from_rest = pose[joint] * inverse(rig.standing[joint]);
        for (const glm::vec3& axis : {left_axis, up_axis, forward_axis}) {
            const glm::vec3 point = transform_point(from_rest, rig.standing[joint].translation() + reach * axis);
            add(std::isfinite(glm::length(point)) ? point : pose[joint].translation(), joint);
        }
    }
    for (const float value : clip.channels(frame)) add(reach * value * up_axis, no_joint);
    return probes;
}

float distance(const Probes& a, const Probes& b) {
    float sum = 0.0f;
    for (std::size_t i = 0; i < a.points.size(); ++i)
        sum += glm::dot(a.points[i] - b.points[i], a.points[i] - b.points[i]);
    return std::sqrt(sum / static_cast<float>(std::max<std::size_t>(a.points.size(), 1)));
}

}  // namespace sinew
