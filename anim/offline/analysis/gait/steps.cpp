#include "analysis/gait/steps.h"

#include <algorithm>
#include <cmath>

#include "analysis/body/geometry.h"
#include "analysis/gait/ground_velocity.h"
#include "analysis/gait/planting.h"

namespace sinew {
namespace {

/// The samples at which a foot is furthest ahead, and then furthest behind. They may run past the end of a loop.
struct Swing {
    int furthest = 0;
    int hindmost = 0;
};

struct Swings {
    std::vector<Swing> swings;
    float reach = 0.0f;  ///< From hindmost to furthest.
};

Swings find_swings(const Trajectory& trajectory, int leg, const glm::vec3& direction) {
    const int count = trajectory.size() - 1;
    std::vector<float> ahead(count);
    for (int i = 0; i < count; ++i)
        ahead[i] = glm::dot(trajectory.feet[leg][i].middle() - trajectory.samples[i].pelvis, direction);
    const auto [low, high] = std::minmax_element(ahead.begin(), ahead.end());
    Swings result{{}, *high - *low};
    const int start = static_cast<int>(low - ahead.begin());
    bool is_ahead = false;
    for (int i = start; i <= start + count; ++i) {
        const float share = (ahead[i % count] - *low) / result.reach;
        if (!is_ahead && share > 0.62f) {
            result.swings.push_back({i, i});
            is_ahead = true;
        }
        if (result.swings.empty()) continue;
        Swing& swing = result.swings.back();
        if (is_ahead && ahead[i % count] > ahead[swing.furthest % count]) swing.furthest = i;
        if (is_ahead && share < 0.38f) {
            swing.hindmost = i;
            is_ahead = false;
        }
        if (!is_ahead && ahead[i % count] < ahead[swing.hindmost % count]) swing.hindmost = i;
    }
    return result;
}

/// The height of the floor under a foot, from the part of each swing in which it goes back.
float stance_height(const Trajectory& trajectory, int leg, const Swings& swings) {
    std::vector<float> heights;
    for (const Swing& swing : swings.swings) {
        for (int i = swing.furthest; i <= swing.hindmost; ++i)
            heights.push_back(trajectory.feet[leg][i % (trajectory.size() - 1)].height());
    }
    return quantile(heights, 0.15f);
}

/// Marks one stance for each swing, and gives the times at which they start.
std::vector<float> mark_stances(const AnalysedRig& rig, const Trajectory& trajectory, int leg, const Swings& swings,
                                const GroundVelocity& ground_velocity, Gait& gait) {
    const int count = trajectory.size() - 1;
    const float floor = stance_height(trajectory, leg, swings);
    gait.floor = leg == 0 ? floor : std::min(gait.floor, floor);

    // The more loosely a clip was animated, the more its planted feet are allowed to stray. So may a sprinter's,
    // which land and leave between two frames.
    const float speed = glm::length(gait.velocity);
    const float haste = glm::smoothstep(4.5f, 7.0f, speed / std::sqrt(rig.leg_length));
    const float looseness = std::clamp(5.0f * ground_velocity.disagreement / speed, haste, 1.0f);
    const float ceiling = floor + glm::mix(0.025f, 0.06f, looseness) * rig.leg_length;
    const float max_speed = glm::mix(0.4f, 0.8f, looseness) * speed;
    const auto planted = [&](int sample) {
        return is_planted(trajectory, leg, sample % count, ceiling, ground_velocity.velocity, max_speed);
    };

    std::vector<float> downs;
    for (const Swing& swing : swings.swings) {
        int down = swing.furthest;
        while (down <= swing.hindmost && !planted(down)) ++down;
        int up = swing.hindmost;
        if (down > swing.hindmost) {
            down = swing.furthest;
        } else {
            while (!planted(up)) --up;
            while (up < down + count - 1 && planted(up + 1)) ++up;
        }
        for (int i = down; i <= up; ++i) gait.contacts[leg][i % count] = true;
        downs.push_back(trajectory.step * static_cast<float>(down % count));
    }
    gait.contacts[leg][count] = gait.contacts[leg][0];
    std::sort(downs.begin(), downs.end());
    return downs;
}

/// Left, right, left... with times that run on past the end. Empty unless the feet take turns.
std::vector<float> interleave(const std::vector<float>& left, std::vector<float> right, float duration) {
    for (float& time : right) time += time <= left[0] ? duration : 0.0f;
    std::sort(right.begin(), right.end());
    std::vector<float> downs;
    for (std::size_t i = 0; i < left.size(); ++i) downs.insert(downs.end(), {left[i], right[i]});
    return std::is_sorted(downs.begin(), downs.end()) ? downs : std::vector<float>{};
}

/// Spaces the steps evenly if they nearly are, or if `always`: uneven markers make a synced clip speed up and slow
/// down. Gives how far off the worst one was, as a share of a step.
float even_out(std::vector<float>& downs, float duration, bool always) {
    const float step = duration / static_cast<float>(downs.size());
    float start = 0.0f;
    for (std::size_t i = 0; i < downs.size(); ++i) start += (downs[i] - step * i) / static_cast<float>(downs.size());
    if (always) start = downs[0];
    float worst = 0.0f;
    for (std::size_t i = 0; i < downs.size(); ++i)
        worst = std::max(worst, std::abs(downs[i] - start - step * i) / step);
    for (std::size_t i = 0; i < downs.size(); ++i) {
        const float time = std::fmod((always || worst < 0.1f ? start + step * i : downs[i]) + duration, duration);
        downs[i] = std::min(time, duration - time) < 0.02f * step ? 0.0f : time;
    }
    return worst;
}

/// Legs that swing like pendulums brush the floor both ways, so the speed must come from the length of the step.
std::optional<glm::vec3> pendulum_velocity(const AnalysedRig& rig, const Trajectory& trajectory) {
    const Swings swings = find_swings(trajectory, 0, forward_axis);
    const Swings sideways = find_swings(trajectory, 0, left_axis);
    if (swings.reach < 0.5f * rig.leg_length || swings.reach < 2.0f * sideways.reach) return std::nullopt;
    return forward_axis * 2.0f * swings.reach * static_cast<float>(swings.swings.size()) / trajectory.duration();
}

/// In a lunge or a kick the feet also go to and fro, but for much of the time one just stands there.
bool stands_about(const AnalysedRig& rig, const Trajectory& trajectory, const Gait& gait) {
    const float ceiling = gait.floor + 0.05f * rig.leg_length;
    const glm::vec3 body = trajectory.travel() / trajectory.duration();
    int samples = 0;
    for (int i = 0; i < trajectory.size(); ++i) {
        bool stands = false;
        for (int leg = 0; leg < 2; ++leg) {
            stands = stands || is_planted(trajectory, leg, i, ceiling, body, 0.15f * glm::length(gait.velocity));
        }
        samples += stands;
    }
    return 3 * samples > trajectory.size();
}

/// The mean length of a foot's contacts, in samples.
float mean_contact(const std::vector<bool>& foot) {
    int landings = 0;
    for (std::size_t i = 1; i < foot.size(); ++i) landings += foot[i] && !foot[i - 1];
    return static_cast<float>(std::count(foot.begin(), foot.end(), true)) / static_cast<float>(std::max(landings, 1));
}

bool goes_steadily(const Trajectory& trajectory, float tolerance) {
    for (int i = 0; i < trajectory.size(); ++i) {
        const glm::vec3 expected =
            trajectory.travel() * static_cast<float>(i) / static_cast<float>(trajectory.size() - 1);
        const BodySample& sample = trajectory.samples[i];
        if (glm::length(on_ground(sample.pelvis - trajectory.samples[0].pelvis) - expected) > tolerance) return false;
        if (sample.lean > glm::radians(80.0f)) return false;
    }
    return std::abs(trajectory.samples.back().heading - trajectory.samples[0].heading) < pi / 4.0f;
}

}  // namespace

bool is_planted(const Trajectory& trajectory, int leg, int sample, float ceiling, const glm::vec3& ground_velocity,
                float max_speed) noexcept {
    const int before = std::max(sample - 1, 0);
    const int after = std::min(sample + 1, trajectory.size() - 1);
    const std::vector<FootSample>& foot = trajectory.feet[leg];
    for (std::size_t point = 0; point < 3; ++point) {
        const glm::vec3 moved = foot[after].sole[point] - foot[before].sole[point];
        const float seconds = trajectory.step * static_cast<float>(after - before);
        const bool keeps_pace = glm::length(on_ground(moved) - ground_velocity * seconds) <= max_speed * seconds;
        if (foot[sample].sole[point].y < ceiling && keeps_pace) return true;
    }
    return false;
}

std::optional<Gait> find_gait(const AnalysedRig& rig, const Trajectory& trajectory, bool is_expected) {
    if (trajectory.size() < 8 || !(trajectory.step > 0.0f)) return std::nullopt;
    const float duration = trajectory.duration();
    const glm::vec3 authored = trajectory.travel() / duration;
    const bool is_in_place = glm::length(trajectory.travel()) < 0.2f * rig.leg_length;
    GroundVelocity ground_velocity = find_ground_velocity(trajectory, is_in_place);
    Gait gait{authored - ground_velocity.velocity, is_in_place};
    if (gait.is_in_place && rig.body.legs[0].knee == no_joint) {
        gait.velocity = pendulum_velocity(rig, trajectory).value_or(gait.velocity);
        ground_velocity = {-gait.velocity, 0.2f * glm::length(gait.velocity)};
    }
    if (!gait.is_in_place && glm::length(ground_velocity.velocity) < 0.04f * glm::length(authored))
        gait.velocity = authored;
    const float speed = glm::length(gait.velocity);
    if (speed * duration < 0.25f * rig.leg_length || ground_velocity.disagreement > (is_expected ? 0.8f : 0.5f) * speed)
        return std::nullopt;

    std::vector<std::vector<float>> downs;
    std::vector<float> reaches;
    gait.contacts.assign(trajectory.feet.size(), std::vector<bool>(trajectory.size()));
    for (int leg = 0; leg < static_cast<int>(trajectory.feet.size()); ++leg) {
        const Swings swings = find_swings(trajectory, leg, gait.velocity / speed);
        // Past the first pair, a leg may be carried.
        if (leg > 1 && swings.reach < 0.12f * rig.leg_length && (is_expected || trajectory.feet.size() > 4)) continue;
        if (swings.swings.empty()) return std::nullopt;
        const float stride = speed * duration / static_cast<float>(swings.swings.size());
        if (swings.reach < 0.12f * rig.leg_length || stride > 10.0f * swings.reach ||
            stride < (is_expected ? 0.4f : 0.7f) * swings.reach ||
            !goes_steadily(trajectory, 0.2f * stride + 0.1f * rig.leg_length)) {
            return std::nullopt;
        }
        reaches.push_back(swings.reach);
        downs.push_back(mark_stances(rig, trajectory, leg, swings, ground_velocity, gait));
    }
    const bool is_even = downs[0].size() == downs[1].size();
    const bool is_lopsided = !is_even || std::min(reaches[0], reaches[1]) < 0.6f * std::max(reaches[0], reaches[1]);
    if (!is_expected && (is_lopsided || stands_about(rig, trajectory, gait))) return std::nullopt;

    if (is_even && downs.size() == 2) gait.foot_downs = interleave(downs[0], downs[1], duration);
    // A side-step is a long step and a short one.
    const bool is_suspect = gait.is_in_place && std::abs(gait.velocity.x) <= std::abs(gait.velocity.z);
    const float most_uneven = downs[0].size() > 1 || is_expected ? 0.7f : is_suspect ? 0.27f : 0.4f;
    if (gait.foot_downs.empty() || even_out(gait.foot_downs, duration, false) > most_uneven) {
        if (rig.is_humanoid && !is_expected) return std::nullopt;
        // A galloping animal's hind feet land together, as a hopping bird's do, so only the left one marks its stride.
        gait.foot_downs.assign(2 * downs[0].size(), downs[0][0]);
        even_out(gait.foot_downs, duration, true);
    }
    fit_to_planting(rig, trajectory, gait);
    return gait;
}

Contacts resting_contacts(const AnalysedRig& rig, const Trajectory& trajectory, float floor) {
    Contacts contacts(trajectory.feet.size(), std::vector<bool>(trajectory.size()));
    const float max_speed = 0.3f * std::sqrt(rig.leg_length);
    for (int leg = 0; leg < static_cast<int>(contacts.size()); ++leg) {
        for (int i = 0; i < trajectory.size(); ++i) {
            contacts[leg][i] =
                is_planted(trajectory, leg, i, floor + 0.04f * rig.leg_length, glm::vec3(0.0f), max_speed);
        }
    }
    return contacts;
}

void write_contacts(const AnalysedRig& rig, const Trajectory& trajectory, const Contacts& contacts, bool loops,
                    RawClip& clip) {
    constexpr float half_ramp = 0.025f;  // Seconds.
    const int end = trajectory.size() - 1;
    const int radius =
        end > 0 && trajectory.step > 0.0f ? std::clamp(static_cast<int>(half_ramp / trajectory.step), 1, end) : 0;
    for (std::size_t leg = 0; leg < contacts.size(); ++leg) {
        // Ramps would eat up a sprinter's brief stance, so they are moved outside it.
        const float stance = mean_contact(contacts[leg]) * trajectory.step;
        const float gain = loops ? glm::mix(2.5f, 1.0f, glm::smoothstep(0.12f, 0.25f, stance)) : 1.0f;
        for (int frame = 0; frame < clip.frame_count; ++frame) {
            const auto is_down = [&](int i) {
                return contacts[leg][loops && end > 0 ? (i + end) % end : std::clamp(i, 0, end)];
            };
            const int now = frame * trajectory.per_frame;
            int down = 0;
            for (int i = now - radius; i <= now + radius; ++i) down += is_down(i);
            const bool has_lifted = !is_down(now) && !is_down(now + radius);
            clip.channels(frame)[rig.body.legs[leg].contact_channel] =
                std::min(gain * static_cast<float>(down) / (2.0f * radius + 1.0f), has_lifted ? 0.7f : 1.0f);
        }
    }
}

float duty_factor(const Contacts& contacts) noexcept {
    float sum = 0.0f;
    for (const auto& foot : contacts)
        sum += static_cast<float>(std::count(foot.begin(), foot.end(), true)) / foot.size();
    return sum / static_cast<float>(contacts.size());
}

float flight_share(const Contacts& contacts) noexcept {
    float samples = 0.0f;
    for (std::size_t i = 0; i < contacts[0].size(); ++i) {
        if (std::none_of(contacts.begin(), contacts.end(), [i](const auto& foot) { return foot[i]; })) samples += 1.0f;
    }
    return samples / static_cast<float>(contacts[0].size());
}

}  // namespace sinew
