#include "analysis/gait/planting.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

// In leg lengths, and a little short of what foot locking allows.
constexpr float unnoticed_drift = 0.07f;
constexpr float most_drift = 0.25f;
constexpr float most_give = 0.05f;  ///< By which the hips drop and the heel rises.
constexpr float most_height = 0.06f;
constexpr float ball_bias = 0.035f;

/// How far the part of the sole that bears the weight moves after `sample`.
glm::vec3 slip(const AnalysedRig& rig, const Trajectory& trajectory, std::size_t leg, int sample) {
    const FootSample& now = trajectory.feet[leg][sample];
    const FootSample& next = trajectory.feet[leg][sample + 1];
    const bool has_toes = !rig.body.legs[leg].toes.empty();
    const std::array heights{now.sole[0].y, now.sole[has_toes].y - ball_bias * rig.leg_length, now.sole[2].y};
    const auto point = std::ranges::min_element(heights) - heights.begin();
    const bool stands_on_point = !has_toes && now.ankle.y - now.height() > 0.25f * rig.leg_length;
    return on_ground(point != 1 || stands_on_point ? next.sole[point] - now.sole[point]
                     : has_toes                    ? next.toe - now.toe
                                                   : next.ankle - now.ankle);
}

void fit_speed(const AnalysedRig& rig, const Trajectory& trajectory, Gait& gait) {
    glm::vec4 sum(0.0f);
    for (std::size_t leg = 0; leg < gait.contacts.size(); ++leg) {
        for (int i = 0; i + 1 < trajectory.size(); ++i) {
            if (gait.contacts[leg][i] && gait.contacts[leg][i + 1])
                sum += glm::vec4(slip(rig, trajectory, leg, i), trajectory.step);
        }
    }
    if (sum.w == 0.0f) return;
    const float speed = glm::length(gait.velocity);
    const float mean =
        glm::dot(trajectory.travel() / trajectory.duration() - glm::vec3(sum) / sum.w, gait.velocity / speed);
    const float stance = 2.0f * sum.w / static_cast<float>(gait.contacts.size() * gait.foot_downs.size());
    if (std::abs(mean - speed) * stance > unnoticed_drift * rig.leg_length)
        gait.velocity *= std::clamp(mean / speed, 0.6f, 1.3f);
}

/// Cuts each stance down to its longest part through which foot locking can hold the foot.
void keep_stances_in_reach(const AnalysedRig& rig, const Trajectory& trajectory, std::size_t leg, Gait& gait) {
    const std::vector<FootSample>& foot = trajectory.feet[leg];
    std::vector<bool>& is_down = gait.contacts[leg];
    const int count = trajectory.size() - 1;
    const glm::vec3 floor_step = (trajectory.travel() / trajectory.duration() - gait.velocity) * trajectory.step;
    float length = 0.0f;
    for (const FootSample& sample : foot) length = std::max(length, glm::distance(sample.hip, sample.ankle));
    if (rig.body.legs[leg].knee != no_joint) length = std::max(length, rig.leg_length);

    // A heel that digs in as it lands does not make the floor any lower.
    const float floor = rig.knows_floor ? std::max(gait.floor, 0.0f) : gait.floor;
    // The samples from `first` for which the foot can be held.
    const auto held_from = [&](int first) {
        glm::vec3 offset(0.0f);
        bool has_landed = false;
        int end = first;
        for (; is_down[end % count]; ++end) {
            const FootSample& now = foot[end % count];
            const bool is_low = std::min(now.height(), now.sole[2].y) < floor + most_height * length;
            const glm::vec3 held = now.ankle + offset + most_give * length * up_axis;
            if (has_landed &&
                (!is_low || glm::length(offset) > most_drift * length || glm::distance(now.hip, held) > length))
                break;
            has_landed |= is_low;
            if (!has_landed && now.height() >= floor + 2.0f * most_height * length) break;
            offset += floor_step - slip(rig, trajectory, leg, end % count);
        }
        return end - first;
    };
    const auto lifted = static_cast<int>(std::find(is_down.begin(), is_down.end(), false) - is_down.begin());
    for (int i = lifted; i < lifted + count && lifted < count; ++i) {
        const int start = i;
        int first = i;
        int longest = 0;
        for (; is_down[i % count]; ++i) {
            if (const int held = held_from(i); held > longest) std::tie(first, longest) = std::pair(i, held);
        }
        for (int at = start; at < i; ++at) is_down[at % count] = at >= first && at < first + longest;
    }
    is_down[count] = is_down[0];
}

/// Cuts every stance, and gives how many samples are left.
std::ptrdiff_t cut_stances(const AnalysedRig& rig, const Trajectory& trajectory, Gait& gait) {
    std::ptrdiff_t held = 0;
    for (std::size_t leg = 0; leg < gait.contacts.size(); ++leg) {
        keep_stances_in_reach(rig, trajectory, leg, gait);
        held += std::count(gait.contacts[leg].begin(), gait.contacts[leg].end(), true);
    }
    return held;
}

}  // namespace

void fit_to_planting(const AnalysedRig& rig, const Trajectory& trajectory, Gait& gait) {
    Gait fitted = gait;
    if (gait.velocity != trajectory.travel() / trajectory.duration()) fit_speed(rig, trajectory, fitted);
    if (cut_stances(rig, trajectory, fitted) >= cut_stances(rig, trajectory, gait)) gait = std::move(fitted);
}

}  // namespace sinew
