#include "sinew/instance.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "graph/character_data.h"
#include "graph/clocks.h"
#include "graph/compiler.h"
#include "graph/nodes/machine.h"
#include "graph/update.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

/// A longer update would run the clocks past where doubles can tell frames apart.
constexpr double longest_update = 1e6;

}  // namespace

Instance::Instance(Character character) : character_(std::move(character)) {
    const std::vector<Row>& first = character_.data().first_state;
    block_.resize((first.size() * sizeof(Row) + sizeof(Line) - 1) / sizeof(Line));
    std::memcpy(InstanceAccess::block(*this), first.data(), first.size() * sizeof(Row));
}

void Instance::set(ParameterId parameter, float value) noexcept {
    const std::vector<Parameter>& parameters = character_.data().graph.parameters;
    const auto index = static_cast<std::size_t>(parameter);
    if (index >= parameters.size() || !std::isfinite(value)) return;
    const State state = state_of(*this);
    float& stored = state[parameters[index].value];
    if (stored == value) return;
    stored = std::clamp(value, -largest_number, largest_number);
    state[header_slot].outlook = Outlook::open;
}

float Instance::get(ParameterId parameter) const noexcept {
    const std::vector<Parameter>& parameters = character_.data().graph.parameters;
    const auto index = static_cast<std::size_t>(parameter);
    return index < parameters.size() ? state_of(*this)[parameters[index].value] : 0.0f;
}

void Instance::set_global_time(double seconds) noexcept {
    if (!(std::abs(seconds) < 1e12)) return;
    state_of(*this)[header_slot].global_time = seconds;
    stamp_times(character_.data().graph, state_of(*this));
}

void Instance::update(double seconds) noexcept {
    const double step = std::isfinite(seconds) ? std::clamp(seconds, -longest_update, longest_update) : 0.0;
    const State state = state_of(*this);
    update_graph(character_.data().graph, state, step);

    Header& header = state[header_slot];
    header.since_evaluated += static_cast<float>(step);
    const glm::vec3 travel = header.facing.turn(header.root_motion.position) + header.lost_travel;
    const glm::vec3 before = header.placement.position;
    header.placement.position += travel;
    header.lost_travel = travel - (header.placement.position - before);
    if (header.root_motion.heading != 0.0f) {
        set_placement({header.placement.position, wrap_angle(header.placement.heading + header.root_motion.heading)});
    }
}

const Placement& Instance::placement() const noexcept {
    return state_of(*this)[header_slot].placement;
}

void Instance::set_placement(const Placement& placement) noexcept {
    Header& header = state_of(*this)[header_slot];
    if (placement.heading != header.placement.heading) {
        header.facing = {std::sin(placement.heading), 1.0f - std::cos(placement.heading)};
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (placement.position[axis] != header.placement.position[axis]) header.lost_travel[axis] = 0.0f;
    }
    header.placement = placement;
}

const Placement& Instance::root_motion() const noexcept {
    return state_of(*this)[header_slot].root_motion;
}

std::span<const Event> Instance::events() const noexcept {
    const State state = state_of(*this);
    return {state.at(character_.data().graph.events), state[header_slot].event_count};
}

std::string_view Instance::state() const noexcept {
    const MachineNode* machine = character_.data().graph.machine_of({});
    return machine ? machine->state_name(state_of(*this)) : std::string_view();
}

std::optional<Transform> Instance::locator(LocatorId locator) const noexcept {
    const CharacterData& data = character_.data();
    const auto index = static_cast<std::size_t>(locator);
    std::optional<Transform> result;
    float most = -1.0f;
    for (const PlanStep& step : data.graph.steps(state_of(*this))) {
        if (index >= data.locator_names.size() || step.op != Op::clip || step.share.presence <= most) continue;
        const Clip& clip = *data.graph.players[step.index].clip;
        for (const Locator& each : clip.locators) {
            if (each.name != data.locator_names[index]) continue;
            most = step.share.presence;
            result = decompose(to_affine(inverse(clip.root_at(step.time))) * to_affine(locator_at(each, step.time)));
        }
    }
    return result;
}

std::span<const Affine> Instance::palette() const noexcept {
    return {state_of(*this).at(character_.data().palette), character_.model().skin.size()};
}

std::span<const float> Instance::channels() const noexcept {
    const CharacterData& data = character_.data();
    return {reinterpret_cast<const float*>(state_of(*this).at(data.channels)), std::size_t(data.shape.channels)};
}

std::size_t Instance::size_in_bytes() const noexcept {
    return sizeof(Instance) + block_.size() * sizeof(Line);
}

}  // namespace sinew
