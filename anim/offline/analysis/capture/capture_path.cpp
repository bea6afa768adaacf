#include "analysis/capture/capture_path.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"

namespace sinew {
namespace {

// Seconds to each side, on legs a metre long. The hips sway and swivel once in a stride.
constexpr float place_window = 0.3f;
constexpr float heading_window = 0.45f;
constexpr float floor_window = 0.7f;  // Longer than half of any jump.

/// Fits a line to the values round each one. Unlike a mean, that keeps its slope at the ends of a short take.
std::vector<float> fitted(const std::vector<float>& values, int radius) {
    const int count = static_cast<int>(values.size());
    std::vector<float> weights;
    for (int away = 0; away <= radius; ++away)
        weights.push_back(1.0f + std::cos(pi * static_cast<float>(away) / static_cast<float>(radius + 1)));
    std::vector<float> result(values.size());
    for (int centre = 0; centre < count; ++centre) {
        float total = 0.0f;
        float x = 0.0f;
        float xx = 0.0f;
        float y = 0.0f;
        float xy = 0.0f;
        for (int away = std::max(-radius, -centre); away <= std::min(radius, count - 1 - centre); ++away) {
            const float weight = weights[std::abs(away)];
            const auto offset = static_cast<float>(away);
            const float rise = values[centre + away] - values[centre];
            total += weight;
            x += weight * offset;
            xx += weight * offset * offset;
            y += weight * rise;
            xy += weight * offset * rise;
        }
        const float spread = total * xx - x * x;
        result[centre] = values[centre] + (spread > 0.0f ? (y * xx - x * xy) / spread : 0.0f);
    }
    return result;
}

std::vector<float> floor_heights(const Trajectory& trajectory, int radius) {
    const std::vector<float> clearances = trajectory.clearances();
    std::vector<float> floor(clearances.size());
    const int block = std::max(radius / 2, 1);
    for (int start = 0; start < trajectory.size(); start += block) {
        // The heel and the ball dip as the foot rolls, so the floor is not quite the lowest that they go.
        const float level = quantile({clearances.begin() + std::max(start - radius, 0),
                                      clearances.begin() + std::min(start + block + radius, trajectory.size())},
                                     0.2f);
        std::fill(floor.begin() + start, floor.begin() + std::min(start + block, trajectory.size()), level);
    }
    return fitted(floor, radius);
}

}  // namespace

std::vector<Placement> capture_path(const AnalysedRig& rig, const Trajectory& trajectory) {
    const auto radius = [&](float seconds) {
        return trajectory.step > 0.0f ? static_cast<int>(std::min(seconds * std::sqrt(rig.leg_length) / trajectory.step,
                                                                  static_cast<float>(trajectory.size())))
                                      : 0;
    };
    std::array<std::vector<float>, 3> raw;
    for (const BodySample& sample : trajectory.samples) {
        raw[0].push_back(sample.pelvis.x);
        raw[1].push_back(sample.pelvis.z);
        raw[2].push_back(sample.heading);
    }
    const std::vector<float> x = fitted(raw[0], radius(place_window));
    const std::vector<float> z = fitted(raw[1], radius(place_window));
    const std::vector<float> heading = fitted(raw[2], radius(heading_window));
    const std::vector<float> floor = floor_heights(trajectory, radius(floor_window));
    std::vector<Placement> path(x.size());
    for (std::size_t i = 0; i < path.size(); ++i)
        path[i] = {glm::vec3(x[i], floor[i], z[i]) - turn_by(heading[i]) * on_ground(rig.pelvis), heading[i]};
    return path;
}

glm::vec3 velocity_along(std::span<const Placement> path, int sample, float step) noexcept {
    const int before = std::max(sample - 1, 0);
    const int after = std::min(sample + 1, static_cast<int>(path.size()) - 1);
    if (after == before || !(step > 0.0f)) return glm::vec3(0.0f);
    return on_ground(path[after].position - path[before].position) / (step * static_cast<float>(after - before));
}

Contacts capture_contacts(const AnalysedRig& rig, const Trajectory& trajectory, std::span<const Placement> path) {
    constexpr float shortest_spell = 0.04f;  // Seconds; less on the floor, or off it, is noise.
    Contacts contacts(trajectory.feet.size(), std::vector<bool>(trajectory.size()));
    for (int leg = 0; leg < std::ssize(contacts); ++leg) {
        std::vector<bool>& down = contacts[leg];
        int since = 0;
        for (int i = 0; i < trajectory.size(); ++i) {
            const float speed = glm::length(velocity_along(path, i, trajectory.step));
            down[i] = is_planted(trajectory, leg, i, path[i].position.y + 0.05f * rig.leg_length, glm::vec3(0.0f),
                                 0.3f * std::sqrt(rig.leg_length) + 0.2f * speed);
            if (i == 0 || down[i] == down[i - 1]) continue;
            const bool is_blip = since > 0 && static_cast<float>(i - since) * trajectory.step < shortest_spell;
            if (is_blip) std::fill(down.begin() + since, down.begin() + i, static_cast<bool>(down[i]));
            since = is_blip ? 0 : i;
        }
    }
    return contacts;
}

}  // namespace sinew
