#include "sinew/registration.h"

#include <algorithm>
#include <utility>

#include "core/failure.h"
#include "sinew/description.h"
#include "sinew/maths.h"
#include "sinew/names.h"

namespace sinew {
namespace {

constexpr float min_travel = 0.1f;      ///< In body heights.
constexpr float turning_radius = 0.1f;  ///< Likewise; it makes a turn on the spot count as travel.

/// An eased fade still carries the character about this share of its present speed times the time left.
constexpr float fade_carry = 0.4f;

template <class Items>
const auto& named(const Items& items, const char* kind, std::string_view name) {
    const std::vector<std::string> names = names_of(items);
    const int index = index_of(names, name);
    if (index < 0) raise_error(Error("registration: " + unknown_name(kind, name, names)));
    return items[index];
}

}  // namespace

Registration::Registration(Character character, std::string_view clip, std::string_view locator,
                           std::optional<float> arrival)
    : character_(std::move(character)), clip_(&named(character_.description().clips, "clip", clip)) {
    if (arrival && !(*arrival >= 0.0f)) raise_error(Error("registration: the arrival time must not be negative"));
    arrival_ = std::min(arrival.value_or(clip_->duration), clip_->duration);
    const Transform pose = locator_at(named(clip_->locators, "locator", locator), arrival_);
    const glm::vec3 facing = pose.rotation * forward_axis;
    clip_from_locator_ = {{pose.translation.x, 0.0f, pose.translation.z}, heading_of(facing)};
    const float travel = travel_until(arrival_);
    travel_ = travel > min_travel * character_.description().body.height ? travel : 0.0f;
}

float Registration::travel_until(float time) const noexcept {
    const std::vector<Placement>& track = clip_->root_track;
    if (track.size() < 2 || !(clip_->duration > 0.0f)) return 0.0f;
    const float radius = turning_radius * character_.description().body.height;
    const float keys = time / clip_->duration * static_cast<float>(track.size() - 1);
    float travel = 0.0f;
    for (std::size_t key = 0; key + 1 < track.size() && static_cast<float>(key) < keys; ++key) {
        const float step = glm::distance(track[key].position, track[key + 1].position) +
                           radius * std::abs(track[key + 1].heading - track[key].heading);
        travel += step * std::min(keys - static_cast<float>(key), 1.0f);
    }
    return travel;
}

float Registration::progress_at(float time) const noexcept {
    if (time >= arrival_) return 1.0f;
    return smooth_step(0.0f, 1.0f, travel_ > 0.0f ? travel_until(time) / travel_ : time / arrival_);
}

Placement Registration::ideal_start(const Placement& target) const noexcept {
    return target * inverse(clip_from_locator_);
}

void Registration::begin(const Placement& target, float transition_seconds) noexcept {
    goal_ = ideal_start(target) * clip_->root_at(arrival_);
    transition_seconds_ = transition_seconds;
    time_ = 0.0f;
    is_active_ = std::isfinite(glm::length(goal_.position) + goal_.heading);
}

void Registration::warp(Instance& instance, float seconds) noexcept {
    if (!is_active_ || !(seconds > 0.0f)) return;
    const float before = std::exchange(time_, time_ + seconds);
    is_active_ = time_ < arrival_;
    const float left = 1.0f - progress_at(before);
    const float share = is_active_ && left > 1e-6f ? 1.0f - (1.0f - progress_at(time_)) / left : 1.0f;

    // What is still to come, measured afresh each frame so that no error outlives the warp. It runs backwards
    // on the frame that passes the arrival.
    Placement rest = inverse(clip_->root_at(time_)) * clip_->root_at(arrival_);
    if (is_active_ && time_ < transition_seconds_) {
        const glm::vec3 extra = instance.root_motion().position - clip_->root_motion(before, time_).position;
        rest.position += extra * (fade_carry * (transition_seconds_ - time_) / seconds);
    }

    // The turn still to be made will bend that travel into an arc, whose chord lies half way round.
    Placement now = instance.placement();
    const float turn = wrap_angle(goal_.heading - now.heading - rest.heading);
    now.heading += share * turn;
    const float half_turn = 0.5f * (1.0f - share) * turn;
    if (std::abs(half_turn) > 1e-4f) rest.position *= std::sin(half_turn) / half_turn;
    const glm::vec3 miss = goal_.position - (Placement{now.position, now.heading + half_turn} * rest).position;
    now.position += share * glm::vec3(miss.x, 0.0f, miss.z);
    instance.set_placement(now);
}

}  // namespace sinew
