#include "analysis/gait/cycle.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

/// How far the left foot leads, along whichever of the body's axes the feet swing on.
std::vector<float> left_lead(const Trajectory& trajectory) {
    std::vector<glm::vec3> leads;
    glm::vec3 mean(0.0f);
    for (int i = 0; i < trajectory.size(); ++i) {
        const BodySample& sample = trajectory.samples[i];
        const glm::vec3 other = trajectory.feet.size() == 2 ? trajectory.feet[1][i].middle() : sample.pelvis;
        leads.push_back(turn_by(-sample.heading) * (trajectory.feet[0][i].middle() - other));
        mean += leads.back() / static_cast<float>(trajectory.size());
    }
    glm::vec3 spread(0.0f);
    for (const glm::vec3& lead : leads) spread += glm::abs(lead - mean);
    const int axis = spread.x > spread.z ? 0 : 2;
    std::vector<float> values;
    values.reserve(leads.size());
    for (const glm::vec3& lead : leads) values.push_back(lead[axis] - mean[axis]);
    return values;
}

/// The samples at which the feet pass each other, on their way to at least `margin` apart.
std::vector<int> passings(const std::vector<float>& lead, float margin) {
    std::vector<int> samples;
    float side = lead[0] < 0.0f ? -1.0f : 1.0f;
    int crossed = 0;
    for (int i = 1; i < static_cast<int>(lead.size()); ++i) {
        if (lead[i - 1] * side >= 0.0f) crossed = i;
        if (lead[i] * side > -margin) continue;
        samples.push_back(crossed);
        side = -side;
    }
    return samples;
}

/// The summed distance between the hands, feet and head at two samples, each seen from the hips.
float pose_difference(const Trajectory& trajectory, int a, int b) {
    const BodySample& first = trajectory.samples[a];
    const BodySample& second = trajectory.samples[b];
    const glm::quat turn = turn_by(first.heading - second.heading);
    const auto apart = [&](const glm::vec3& p, const glm::vec3& q) {
        return glm::distance(p - on_ground(first.pelvis), turn * (q - on_ground(second.pelvis)));
    };
    float sum = apart(first.head, second.head) + apart(first.pelvis, second.pelvis);
    for (std::size_t i = 0; i < 2; ++i) sum += 0.5f * glm::distance(first.hands[i], turn * second.hands[i]);
    for (const auto& foot : trajectory.feet)
        sum += apart(foot[a].ankle, foot[b].ankle) + apart(foot[a].toe, foot[b].toe);
    return sum;
}

/// The cleanest seam for a stride of about `length` samples that starts near `near`.
StrideCut best_seam(const AnalysedRig& rig, const Trajectory& trajectory, int near, int length) {
    const int slack = std::max(length / 16, 1);
    StrideCut best{0.0f, 0.0f, 1e9f};
    for (int start = near - 4 * slack; start <= near + 4 * slack; start += slack) {
        for (int end = start + length - slack; end <= start + length + slack; end += 1 + slack / 16) {
            if (start < 0 || end + slack >= trajectory.size()) continue;
            const float seam =
                pose_difference(trajectory, start, end) + pose_difference(trajectory, start + slack, end + slack);
            const float turn = std::abs(trajectory.samples[end].heading - trajectory.samples[start].heading);
            const float cost = seam / rig.leg_length + 2.0f * turn;
            if (cost < best.cost)
                best = {trajectory.step * static_cast<float>(start), trajectory.step * static_cast<float>(end), cost};
        }
    }
    return best;
}

}  // namespace

std::vector<StrideCut> find_cycles(const AnalysedRig& rig, const Trajectory& trajectory) {
    constexpr float max_cost = 2.5f;
    const std::vector<float> lead = left_lead(trajectory);
    const std::vector<int> passes = passings(lead, 0.12f * rig.leg_length);
    std::vector<StrideCut> cycles;
    std::vector<float> reaches;
    for (std::size_t i = 0; i + 1 < passes.size(); ++i) {
        const bool has_whole_stride = i + 2 < passes.size();
        if (!has_whole_stride && i > 0) break;
        const int length = has_whole_stride ? passes[i + 2] - passes[i] : 2 * (passes[i + 1] - passes[i]);
        const int start = std::clamp(passes[i], 0, std::max(trajectory.size() - 1 - length, 0));
        const StrideCut cycle = best_seam(rig, trajectory, start, length);
        if (cycle.cost > max_cost) continue;
        const auto [low, high] =
            std::minmax_element(lead.begin() + start, lead.begin() + std::min(start + length, trajectory.size()));
        cycles.push_back(cycle);
        reaches.push_back(*high - *low);
    }
    // The short steps of starting and stopping have small seams, but are not what the take is of.
    const float usual = quantile(reaches, 0.75f);
    for (std::size_t i = 0; i < cycles.size(); ++i) cycles[i].cost += 4.0f * std::abs(std::log(reaches[i] / usual));
    std::stable_sort(cycles.begin(), cycles.end(),
                     [](const StrideCut& a, const StrideCut& b) { return a.cost < b.cost; });
    return cycles;
}

}  // namespace sinew
