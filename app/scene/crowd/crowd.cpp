#include "app/scene/crowd/crowd.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/scene/crowd/in_parallel.h"
#include "sinew/description.h"
#include "sinew/error.h"
#include "sinew/inspect.h"
#include "sinew/limits.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

// Lengths are in multiples of `Assets::room`.
constexpr float area_each = 2.0f;
constexpr float clearing = 1.2f;  // Left empty in the middle at the start.
constexpr float own_radius = 0.2f;
constexpr float bystander_radius = 0.5f;
constexpr float abreast = 0.42f;

constexpr double thought_seconds = 0.2;
constexpr std::size_t parties_in_a_task = 128;

int party_size(Rng& rng) {
    const float luck = rng.uniform();
    return luck < 0.8f ? 1 : 2 + static_cast<int>(luck > 0.94f);
}

/// Whether the two would look the same as sprites.
bool moves_alike(const Description& a, const Description& b) {
    const auto samples = [](const Clip& clip) { return clip.samples.get(); };
    const auto states = [](const Description& description) {
        return description.graph.layers.empty() ? std::vector<NodeSpec>() : description.graph.layers[0].root.children;
    };
    return a.model == b.model && std::ranges::equal(a.clips, b.clips, {}, samples, samples) && states(a) == states(b);
}

}  // namespace

Crowd::Crowd(const Character& character, const GaitSpeeds& speeds, int size) {
    if (size < 0 || static_cast<std::size_t>(size) > limits::crowd) {
        throw Error(fmt::format("a crowd of {} is past the limit of {} members", size, limits::crowd));
    }
    rebind(character, speeds);
    members_.reserve(size);
    square_radius_ = std::max(std::sqrt(clearing * clearing + size * area_each / pi), 3.0f);

    // A sunflower's spiral spaces the parties evenly, with no rows to catch the eye.
    constexpr float golden_angle = 2.39996323f;
    for (Rng rng; std::ssize(members_) < size;) {
        const int placed = static_cast<int>(members_.size());
        const float distance = std::sqrt(clearing * clearing + placed * area_each / pi);
        const auto angle = static_cast<float>(std::fmod(double{golden_angle} * parties_.size(), 2.0 * pi));
        const int count = std::min(party_size(rng), size - placed);
        add_party(character, count, distance * glm::vec2(std::sin(angle), std::cos(angle)), {rng.state * rng.state});
    }
    take_census({});
    census_time_ = -1.0;
}

void Crowd::add_party(const Character& character, int size, glm::vec2 place, Rng rng) {
    Party& party = parties_.emplace_back(Party{.first = static_cast<int>(members_.size()), .size = size});
    party.placement = {assets_->room * glm::vec3(place.x, 0.0f, place.y), rng.uniform(-pi, pi)};
    party.stagger = rng.uniform();
    party.next_thought = thought_seconds * party.stagger;
    party.tempo = rng.uniform(0.88f, 1.12f);

    // It is caught in the middle of whatever it is doing.
    Instance instance(character);
    const double head_start = rng.uniform(1.5f, 5.5f);
    const double phase = rng.uniform();
    party.mind = {.rng = rng, .course = party.placement.heading};
    party.mind.choose(0.0);
    party.mind.next_choice *= party.mind.rng.uniform();
    if (speed_parameter_) instance.set(*speed_parameter_, speed_of(party));
    for (int step = 0; step < 2; ++step) instance.update(0.5 * head_start);
    seek_gait(instance, phase);
    instance.update(0.0);
    for (int rank = 0; rank < size; ++rank) members_.emplace_back(instance).set_placement(placement_of(party, rank));
}

void Crowd::rebind(const Character& character, const GaitSpeeds& speeds) {
    if (members_.empty() || !moves_alike(members_[0].character().description(), character.description())) {
        assets_ = std::make_shared<Assets>(character, speeds);
    }
    speeds_ = speeds;
    speed_parameter_ = character.find_parameter("speed");
    for (Instance& member : members_) member.rebind(character);
    rig_.reset();
    planning_ = Planning();
    for (Party& party : parties_) party.posed_at = -1.0;
}

float Crowd::speed_of(const Party& party) const noexcept {
    const float pace = party.mind.pace;
    return pace <= 1.0f ? pace * speeds_.walk : glm::mix(speeds_.walk, speeds_.run, pace - 1.0f);
}

float Crowd::half_width_of(const Party& party) const noexcept {
    return 0.5f * abreast * assets_->room * (party.size - 1);
}

Footing Crowd::footing_of(const Party& party) const noexcept {
    const Placement& at = party.placement;
    return {.place = glm::vec2(at.position.x, at.position.z) / assets_->room,
            .velocity =
                glm::vec2(std::sin(at.heading), std::cos(at.heading)) * (party.tempo * speed_of(party) / assets_->room),
            .radius = own_radius + half_width_of(party) / assets_->room,
            .party = static_cast<int>(&party - parties_.data())};
}

Placement Crowd::placement_of(const Party& party, int rank) const noexcept {
    if (party.size == 1) return party.placement;
    return party.placement * Placement{left_axis * (assets_->room * abreast * rank - half_width_of(party))};
}

void Crowd::take_census(const std::optional<glm::vec3>& bystander) {
    footings_.clear();
    for (const Party& party : parties_) footings_.push_back(footing_of(party));
    if (bystander) {
        footings_.push_back(
            {.place = glm::vec2(bystander->x, bystander->z) / assets_->room, .radius = bystander_radius});
    }
    neighbourhood_.rebuild(footings_, square_radius_);
    census_time_ = time_;
}

void Crowd::think(Party& party) noexcept {
    party.next_thought = std::max(party.next_thought + thought_seconds, time_);
    party.mind.choose(time_);
    party.dodge = party.mind.steer(footing_of(party), party.placement.heading, neighbourhood_,
                                   static_cast<float>(time_ - census_time_), square_radius_);
    if (!speed_parameter_) return;
    for (Instance& member : std::span(members_).subspan(party.first, party.size))
        member.set(*speed_parameter_, speed_of(party));
}

void Crowd::advance(Party& party, double seconds, const std::optional<glm::vec3>& bystander) noexcept {
    if (time_ >= party.next_thought) think(party);
    const std::span<Instance> members = std::span(members_).subspan(party.first, party.size);
    for (Instance& member : members) member.update(party.tempo * seconds);

    party.placement = party.size == 1 ? members[0].placement() : party.placement * members[0].root_motion();
    if (speeds_.walk > 0.0f) {
        party.placement.heading += party.dodge.turn_rate * static_cast<float>(seconds);
        party.placement.position += glm::vec3(party.dodge.sidestep.x, 0.0f, party.dodge.sidestep.y) *
                                    static_cast<float>(assets_->room * seconds);
    }
    if (bystander) {
        // The bystander may turn on a party faster than it can dodge, and then shoulders it aside.
        const glm::vec3 gap = across(party.placement.position - *bystander, up_axis);
        const float least = 1.5f * own_radius * assets_->room + half_width_of(party);
        if (const float distance = glm::length(gap); distance < least && distance > 0.0f)
            party.placement.position += gap * (least / distance - 1.0f);
    }
    if (std::abs(party.placement.heading) > pi) party.placement.heading = wrap_angle(party.placement.heading);
    for (int rank = 0; rank < party.size; ++rank) members[rank].set_placement(placement_of(party, rank));
}

void Crowd::write_plans(const Party& party, std::span<GpuPlan> plans) const noexcept {
    for (int member = party.first; member < party.first + party.size; ++member) {
        // These members are far away, where a plan that is only near the pose will do.
        GpuPlan plan{.user = planning_.looks[member]};
        rig_->write_plan(members_[member], plan);
        plans[member] = plan;  // Whole, since a driver's memory is slow to read.
    }
}

void Crowd::update(double seconds, const std::optional<glm::vec3>& bystander) {
    if (!(seconds > 0.0)) return;
    if (time_ - census_time_ >= thought_seconds) take_census(bystander);
    const std::span<GpuPlan> plans = planning_.upload ? planning_.upload->rewrite() : std::span<GpuPlan>();
    in_parallel(parties_.size(), parties_in_a_task, [&](std::size_t party) {
        advance(parties_[party], seconds, bystander);
        if (!plans.empty()) write_plans(parties_[party], plans);
    });
    time_ += seconds;
}

std::size_t Crowd::size_in_bytes() const noexcept {
    const std::size_t each = members_.empty() ? 0 : members_[0].size_in_bytes();
    return members_.size() * each + planning_.looks.size() * (sizeof(GpuPlan) + sizeof(GpuPlan::user)) +
           parties_.size() * (sizeof(Party) + sizeof(Footing)) + neighbourhood_.size_in_bytes();
}

}  // namespace sinew
