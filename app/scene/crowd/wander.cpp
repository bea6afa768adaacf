#include "app/scene/crowd/wander.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr float cell_size = 2.2f;
constexpr float foresight = 2.0f;  // Seconds.
constexpr float fastest_turn = 2.0f;
constexpr float alarm = 0.7f;               // Seconds before a bump at which a party steps aside.
constexpr float quickest_sidestep = 0.25f;  // Seconds.
constexpr float fastest_sidestep = 0.7f;

/// From -1 to 1, to the left: how hard to turn so as to miss `other`.
float swerve(const Footing& self, glm::vec2 left, const Footing& other, float staleness) {
    const glm::vec2 gap = other.place + staleness * other.velocity - self.place;
    const glm::vec2 closing = self.velocity - other.velocity;
    const float room = 1.25f * (self.radius + other.radius);
    const float seconds = std::clamp(glm::dot(gap, closing) / (glm::dot(closing, closing) + 1e-6f), 0.0f, foresight);
    const glm::vec2 miss = gap - seconds * closing;
    if (glm::dot(miss, miss) >= room * room) return 0.0f;
    const float urgency = (1.0f - glm::length(miss) / room) * (1.0f - 0.8f * seconds / foresight);
    return glm::dot(miss, left) > 0.0f ? -urgency : urgency;
}

glm::vec2 sidestep(const Footing& self, glm::vec2 left, const Footing& other, float staleness) {
    const glm::vec2 gap = other.place + staleness * other.velocity - self.place;
    const glm::vec2 closing = self.velocity - other.velocity;
    const float seconds = std::clamp(glm::dot(gap, closing) / (glm::dot(closing, closing) + 1e-6f), 0.0f, alarm);
    const glm::vec2 miss = gap - seconds * closing;
    const float distance = glm::length(miss);
    const float overlap = self.radius + other.radius - distance;
    if (overlap <= 0.0f) return glm::vec2(0.0f);
    return (distance > 1e-4f ? -miss / distance : -left) * (overlap / std::max(seconds, quickest_sidestep));
}

}  // namespace

glm::ivec2 Neighbourhood::cell_of(glm::vec2 place) const noexcept {
    // The outermost cells stay empty, so that every cell in use has neighbours.
    const auto side = static_cast<float>(side_);
    const auto index = [&](float at) {
        return static_cast<int>(std::max(1.0f, std::min(at / cell_size + 0.5f * side, side - 2.0f)));
    };
    return {index(place.x), index(place.y)};
}

void Neighbourhood::rebuild(std::span<const Footing> everyone, float half_side) {
    side_ = static_cast<int>(2.0f * half_side / cell_size) + 5;
    const auto slot = [&](const Footing& each) -> int& {
        const glm::ivec2 cell = cell_of(each.place);
        return cell_starts_[cell.y * side_ + cell.x];
    };
    cell_starts_.assign(side_ * side_ + 1, 0);
    for (const Footing& each : everyone) ++slot(each);
    std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
    sorted_.resize(everyone.size());
    for (const Footing& each : everyone) sorted_[--slot(each)] = each;
}

std::span<const Footing> Neighbourhood::row_near(glm::vec2 place, int row_offset) const noexcept {
    const glm::ivec2 cell = cell_of(place);
    const int first = (cell.y + row_offset) * side_ + cell.x - 1;
    return std::span(sorted_).subspan(cell_starts_[first], cell_starts_[first + 3] - cell_starts_[first]);
}

std::vector<int> Neighbourhood::parties_near(glm::vec2 place, float reach) const {
    const glm::ivec2 low = cell_of(place - reach);
    const glm::ivec2 high = cell_of(place + reach);
    std::vector<int> parties;
    for (int row = low.y; row <= high.y; ++row) {
        for (int i = cell_starts_[row * side_ + low.x]; i < cell_starts_[row * side_ + high.x + 1]; ++i) {
            if (sorted_[i].party >= 0) parties.push_back(sorted_[i].party);
        }
    }
    return parties;
}

std::size_t Neighbourhood::size_in_bytes() const noexcept {
    return sorted_.size() * sizeof(Footing) + cell_starts_.size() * sizeof(int);
}

void Wanderer::choose(double time) noexcept {
    if (time < next_choice) return;
    const float mood = rng.uniform();
    if (mood < 0.24f) {
        pace = 0.0f;
    } else {
        pace = mood < 0.9f ? rng.uniform(0.75f, 1.05f) : rng.uniform(1.6f, 2.0f);
    }
    course = wrap_angle(course + rng.uniform(-1.0f, 1.0f));
    next_choice = time + rng.uniform(3.0f, 11.0f);
}

Dodge Wanderer::steer(const Footing& self, float heading, const Neighbourhood& others, float staleness,
                      float square_radius) noexcept {
    const glm::vec2 left(std::cos(heading), -std::sin(heading));
    const bool is_outside = glm::dot(self.place, self.place) > square_radius * square_radius;
    if (is_outside && glm::dot(self.place, glm::vec2(std::sin(course), std::cos(course))) > 0.0f) {
        course = std::atan2(-self.place.x, -self.place.y) + rng.uniform(-1.1f, 1.1f);
    }

    Dodge dodge;
    float avoidance = 0.0f;
    const glm::vec2 ahead = self.place + 0.5f * self.velocity;
    for (int row = -1; row <= 1; ++row) {
        for (const Footing& other : others.row_near(ahead, row)) {
            if (other.party == self.party) continue;
            avoidance += swerve(self, left, other, staleness);
            // Whoever stands is walked round, unless it is by the bystander, who gives way to no one.
            if (pace > 0.0f || other.party < 0) dodge.sidestep += sidestep(self, left, other, staleness);
        }
    }
    dodge.sidestep *= fastest_sidestep / std::max(glm::length(dodge.sidestep), fastest_sidestep);
    if (pace == 0.0f) return dodge;
    const float homing = std::clamp(wrap_angle(course - heading), -0.6f, 0.6f);
    dodge.turn_rate = std::clamp(homing * std::max(1.0f - 4.0f * std::abs(avoidance), 0.0f) + 4.0f * avoidance,
                                 -fastest_turn, fastest_turn);
    return dodge;
}

}  // namespace sinew
