#include "sinew/manoeuvre.h"

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float scan_step = 1.0f / 30.0f;
constexpr float sway_seconds = 0.15f;   // Speeds are means over this, so that a sway is not taken for travel.
constexpr float standing_pace = 0.45f;  // Hip heights a second.
constexpr float min_manoeuvre_turn = glm::radians(50.0f);
constexpr float settling_seconds = 0.7f;  // That a body is given to come to rest, once it has stopped.

float speed_at(const Clip& clip, float time) {
    const float from = std::clamp(time - 0.5f * sway_seconds, 0.0f, clip.duration - sway_seconds);
    return glm::distance(clip.root_at(from).position, clip.root_at(from + sway_seconds).position) / sway_seconds;
}

}  // namespace

Manoeuvre measure_manoeuvre(const Clip& clip, float hip_height) {
    using Kind = Manoeuvre::Kind;
    if (clip.root_track.size() < 3 || clip.duration < 2.0f * sway_seconds) return {};
    Manoeuvre found{.speed_before = speed_at(clip, 0.0f),
                    .speed_after = speed_at(clip, clip.duration),
                    .turn = clip.root_track.back().heading};
    for (std::size_t key = 1; key < clip.root_track.size(); ++key)
        found.distance += glm::distance(clip.root_track[key - 1].position, clip.root_track[key].position);

    const float standing = std::max(standing_pace * hip_height, 0.3f * std::max(found.speed_before, found.speed_after));
    const bool moves_before = found.speed_before > standing;
    const bool moves_after = found.speed_after > standing;
    const bool turns = std::abs(found.turn) > min_manoeuvre_turn;
    if (moves_before == moves_after && !turns) return {};
    found.kind = moves_before ? (moves_after ? Kind::pivot : Kind::stop) : (moves_after ? Kind::start : Kind::turn);
    if (!moves_before) found.speed_before = 0.0f;
    if (!moves_after) found.speed_after = 0.0f;

    const auto speed_done = [&](float time) {
        return (speed_at(clip, time) - found.speed_before) / (found.speed_after - found.speed_before);
    };
    const auto time_when_done = [&](float share) {
        int step = 0;
        for (; scan_step * static_cast<float>(step) < clip.duration; ++step) {
            const float time = scan_step * static_cast<float>(step);
            if ((turns ? clip.root_at(time).heading / found.turn : speed_done(time)) >= share) break;
        }
        return std::min(scan_step * static_cast<float>(step), clip.duration);
    };
    found.last_entry = time_when_done(!turns ? 0.5f : moves_before ? 0.2f : 0.06f);
    found.middle = time_when_done(0.5f);
    found.exit = time_when_done(0.95f);
    while (moves_after && found.exit < clip.duration && speed_at(clip, found.exit) < 0.92f * found.speed_after)
        found.exit += scan_step;
    found.exit = std::min(found.exit + (moves_after ? 0.0f : settling_seconds), clip.duration);
    return found;
}

}  // namespace sinew
