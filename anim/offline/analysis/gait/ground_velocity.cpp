#include "analysis/gait/ground_velocity.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

/// The way that an in-place gait goes. A foot draws a loop, forward through the air and back along the floor.
glm::vec3 stepping_direction(const Trajectory& trajectory) {
    float xx = 0.0f;
    float xz = 0.0f;
    float zz = 0.0f;
    glm::vec3 area(0.0f);
    float distance = 0.0f;
    float rise = 0.0f;
    for (const std::vector<FootSample>& foot : trajectory.feet) {
        for (int i = 0; i + 1 < trajectory.size(); ++i) {
            const glm::vec3 move = foot[i + 1].middle() - foot[i].middle();
            xx += move.x * move.x;
            xz += move.x * move.z;
            zz += move.z * move.z;
            area += on_ground(move) * (foot[i].middle().y + 0.5f * move.y - foot[0].middle().y);
            distance += glm::length(on_ground(move));
            rise = std::max(rise, std::abs(foot[i].middle().y - foot[0].middle().y));
        }
    }
    const glm::vec3 axis = turn_by(0.5f * std::atan2(2.0f * xz, zz - xx)) * forward_axis;
    // A cartoon's foot may go and return by one path. It is then taken to go forward.
    const float benefit_of_doubt = 0.03f * distance * rise * axis.z * axis.z;
    return glm::dot(area, axis) + benefit_of_doubt < 0.0f ? -axis : axis;
}

/// For each interval, the velocities of ankles and toes.
using Candidates = std::vector<std::vector<glm::vec3>>;

void add_low_points(const Trajectory& trajectory, const std::vector<FootSample>& foot, glm::vec3 FootSample::*point,
                    const glm::vec3& direction, Candidates& candidates) {
    const float body_step = glm::dot(trajectory.travel(), direction) / static_cast<float>(trajectory.size() - 1);
    const auto falls_behind = [&](int i) {
        return glm::dot(foot[i + 1].*point - foot[i].*point, direction) < body_step;
    };
    float low = std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::lowest();
    for (int i = 0; i + 1 < trajectory.size(); ++i) {
        if (falls_behind(i)) low = std::min(low, (foot[i].*point).y);
        high = std::max(high, (foot[i].*point).y);
    }
    const float limit = glm::mix(low, high, 0.1f) + 1e-5f;
    for (int i = 0; i + 1 < trajectory.size(); ++i) {
        if (!falls_behind(i) || std::max((foot[i].*point).y, (foot[i + 1].*point).y) > limit) continue;
        candidates[i].push_back(on_ground(foot[i + 1].*point - foot[i].*point) / trajectory.step);
    }
}

/// A foot that hangs low at the turn of its swing is slow, but not yet planted.
void drop_dawdlers(const glm::vec3& body_velocity, Candidates& candidates) {
    std::vector<float> speeds;
    for (const auto& choices : candidates) {
        for (const glm::vec3& velocity : choices) speeds.push_back(glm::distance(velocity, body_velocity));
    }
    const float least = 0.5f * quantile(speeds, 0.75f);
    for (auto& choices : candidates) {
        std::erase_if(choices,
                      [&](const glm::vec3& velocity) { return glm::distance(velocity, body_velocity) < least; });
    }
}

glm::vec3 median(const std::vector<glm::vec3>& velocities) {
    std::vector<float> xs;
    std::vector<float> zs;
    for (const glm::vec3& velocity : velocities) {
        xs.push_back(velocity.x);
        zs.push_back(velocity.z);
    }
    return {quantile(xs, 0.5f), 0.0f, quantile(zs, 0.5f)};
}

}  // namespace

GroundVelocity find_ground_velocity(const Trajectory& trajectory, bool is_in_place) {
    const glm::vec3 direction = is_in_place ? stepping_direction(trajectory) : unit(trajectory.travel());
    Candidates candidates(trajectory.size() - 1);
    // A quadruped's hind feet drive it.
    const std::size_t driving = trajectory.feet.size() > 4 ? trajectory.feet.size() : 2;
    for (const std::vector<FootSample>& foot : std::span(trajectory.feet).first(driving)) {
        Candidates own(candidates.size());
        for (const auto point : {&FootSample::ankle, &FootSample::toe})
            add_low_points(trajectory, foot, point, direction, own);
        drop_dawdlers(trajectory.travel() / trajectory.duration(), own);
        for (std::size_t i = 0; i < own.size(); ++i)
            candidates[i].insert(candidates[i].end(), own[i].begin(), own[i].end());
    }
    std::erase_if(candidates, [](const auto& choices) { return choices.empty(); });

    std::vector<glm::vec3> picks;
    for (const auto& choices : candidates) picks.insert(picks.end(), choices.begin(), choices.end());
    GroundVelocity ground_velocity{median(picks)};
    // An ankle moves as the foot rolls on its toes, so each interval is then left to the point that agrees best.
    std::vector<float> errors;
    for (int pass = 0; pass < 3; ++pass) {
        picks.clear();
        errors.clear();
        for (const auto& choices : candidates) {
            picks.push_back(*std::min_element(choices.begin(), choices.end(), [&](const auto& a, const auto& b) {
                return glm::distance(a, ground_velocity.velocity) < glm::distance(b, ground_velocity.velocity);
            }));
            errors.push_back(glm::distance(picks.back(), ground_velocity.velocity));
        }
        ground_velocity.velocity = median(picks);
    }
    ground_velocity.disagreement = quantile(errors, 0.5f);
    return ground_velocity;
}

}  // namespace sinew
