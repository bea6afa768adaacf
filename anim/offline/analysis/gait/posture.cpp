#include "analysis/gait/posture.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

struct Scatter {
    glm::vec3 mean{0.0f};
    float spread = 0.0f;  ///< Root mean square.
};

template <class Point>
Scatter scatter(const Trajectory& trajectory, Point point) {
    const auto count = static_cast<float>(trajectory.size());
    Scatter result;
    for (int i = 0; i < trajectory.size(); ++i) result.mean += point(i) / count;
    for (int i = 0; i < trajectory.size(); ++i)
        result.spread += glm::dot(point(i) - result.mean, point(i) - result.mean) / count;
    result.spread = std::sqrt(result.spread);
    return result;
}

void measure_hands(const AnalysedRig& rig, const Trajectory& trajectory, const glm::quat& unturn, Posture& posture) {
    if (rig.body.arms.size() != 2) return;
    const Arm& arm = rig.body.arms[0];
    const auto at = [&rig](int joint) { return rig.standing[joint].translation(); };
    const int elbow = arm.elbow == no_joint ? arm.shoulder : arm.elbow;
    const float length = glm::distance(at(arm.shoulder), at(elbow)) + glm::distance(at(elbow), at(arm.wrist));
    if (!(length > 0.0f)) return;
    const Scatter left = scatter(trajectory, [&](int i) { return unturn * trajectory.samples[i].hands[0]; });
    const Scatter right = scatter(trajectory, [&](int i) { return unturn * trajectory.samples[i].hands[1]; });
    posture.hands_down = -std::max(left.mean.y, right.mean.y) / length;
    for (std::size_t side = 0; side < 2; ++side) {
        const auto [low, high] = std::ranges::minmax(trajectory.samples, {},
                                                     [side](const BodySample& sample) { return sample.hands[side].y; });
        posture.gesture = std::max(posture.gesture, (high.hands[side].y - low.hands[side].y) / length);
    }
    posture.hands_out = std::min(left.mean.x, -right.mean.x) / length;
    posture.hands_odd = glm::distance(left.mean, glm::vec3(-1.0f, 1.0f, 1.0f) * right.mean) / length;
    posture.restlessness += std::max(left.spread, right.spread) / rig.leg_length;
}

}  // namespace

Posture measure_posture(const AnalysedRig& rig, const Trajectory& trajectory, const Contacts& contacts, float floor,
                        float heading) {
    const glm::quat unturn = turn_by(-heading);
    Posture posture{.duty = duty_factor(contacts), .flight = flight_share(contacts)};
    posture.stature =
        (scatter(trajectory, [&](int i) { return trajectory.samples[i].pelvis; }).mean.y - floor) / rig.body.hip_height;
    for (const BodySample& sample : trajectory.samples)
        posture.lean += sample.lean / static_cast<float>(trajectory.size());
    posture.restlessness =
        scatter(trajectory, [&](int i) { return trajectory.samples[i].head - on_ground(trajectory.samples[i].pelvis); })
            .spread /
        rig.leg_length;
    measure_hands(rig, trajectory, unturn, posture);

    const Scatter left = scatter(trajectory, [&](int i) { return unturn * trajectory.feet[0][i].middle(); });
    const Scatter right = scatter(trajectory, [&](int i) { return unturn * trajectory.feet[1][i].middle(); });
    posture.footwork = std::max(left.spread, right.spread) / rig.leg_length;
    posture.stance = std::abs(left.mean.z - right.mean.z) / rig.leg_length;
    const std::vector<float> clearances = trajectory.clearances();
    posture.leap =
        (quantile(clearances, 1.0f) - std::max({floor, clearances.front(), clearances.back()})) / rig.leg_length;
    return posture;
}

}  // namespace sinew
