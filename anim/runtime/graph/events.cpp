#include "graph/events.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

bool is_full(const Graph& graph, State state) {
    return state[header_slot].event_count == graph.max_events;
}

/// An event of `player`'s, with its id and time yet to be filled in.
Event event_of(const ClipPlayer& player, LayerId layer, float weight) {
    return {.weight = weight, .clip = ClipId{player.clip_index}, .layer = layer};
}

void fire(const Graph& graph, State state, const TimedEvent& timed, double offset, Event event) {
    if (is_full(graph, state)) return;
    Event* first = state.at(graph.events);
    Event* place = first + state[header_slot].event_count++;
    event.id = timed.id;
    event.duration = timed.duration;
    event.value = timed.value;
    event.offset = static_cast<float>(std::abs(offset));
    for (; place != first && place[-1].offset > event.offset; --place) place[0] = place[-1];
    *place = event;
}

void fire_list(const Graph& graph, State state, const ClipPlayer& player, std::span<const TimedEvent> events,
               double from, double to, const Interval& interval, const Event& source) {
    if (events.empty() || from == to || player.clip->duration <= 0.0f) return;
    const double duration = player.clip->duration;
    const bool is_forward = to > from;
    const bool has_stopped = player.loops > 0 && to == (is_forward ? player.end() : 0.0);
    // One loop more on the low side, for an event on a loop's last instant.
    std::int64_t first = floor_to_int(std::min(from, to) / duration) - 1;
    std::int64_t last = floor_to_int(std::max(from, to) / duration);
    if (player.loops > 0) {
        first = std::max<std::int64_t>(first, 0);
        last = std::min<std::int64_t>(last, player.loops - 1);
    }
    for (std::int64_t count = 0; count <= last - first && !is_full(graph, state); ++count) {
        const double start = duration * static_cast<double>(is_forward ? first + count : last - count);
        // A take has hundreds of footsteps, so only those near the step are looked at.
        const auto time_of = [start](const TimedEvent& event) { return start + event.time; };
        for (const TimedEvent& event :
             std::span(std::ranges::lower_bound(events, std::min(from, to), {}, time_of), events.end())) {
            const double time = time_of(event);
            if (time > std::max(from, to)) break;
            const bool is_inside = is_forward ? time >= from && time < to : time <= from && time > to;
            if (is_inside || (has_stopped && time == to)) {
                fire(graph, state, event, interval.offset + interval.seconds * (time - from) / (to - from), source);
            }
        }
    }
}

struct Members {
    int heaviest = -1;
    float weight = 0.0f;
    bool have_feet = false;
};

Members members_of(const Graph& graph, State state, int group) {
    Members members;
    float most = 0.0f;
    for (const PlanStep& step : graph.steps(state)) {
        if (step.op != Op::clip) continue;
        const ClipPlayer& player = graph.players[step.index];
        if (player.drive != ClipPlayer::Drive::synced || player.group != group) continue;
        members.weight += step.share.presence;
        members.have_feet |= player.has_feet;
        if (step.share.presence > most) {
            most = step.share.presence;
            members.heaviest = step.index;
        }
    }
    members.weight = std::min(members.weight, 1.0f);
    return members;
}

}  // namespace

void fire_player_events(const Graph& graph, State state, const PlanStep& step, double from, double to,
                        const Interval& interval) noexcept {
    const ClipPlayer& player = graph.players[step.index];
    const LayerId layer = graph.layer_of(step);
    fire_list(graph, state, player, player.events, from, to, interval, event_of(player, layer, step.share.presence));
    // Of gaits on separate clocks, only one can have more than half of the motion.
    if (step.share.motion > 0.5f)
        fire_list(graph, state, player, player.footsteps, from, to, interval,
                  event_of(player, layer, step.share.motion));
}

void fire_group_events(const Graph& graph, State state, int group, double from, double to,
                       const Interval& interval) noexcept {
    SyncState& sync = state[graph.groups[group].state];
    const std::int64_t step = floor_to_int(2.0 * from);
    const bool stays_in_step = step == floor_to_int(2.0 * to) && 2.0 * from != static_cast<double>(step);
    if (from == to || (stays_in_step && sync.leader > 0 && graph.players[sync.leader - 1].events.empty())) return;

    const Members members = members_of(graph, state, group);
    const double seconds_per_stride = interval.seconds / (to - from);
    for (double phase = from; phase != to && !is_full(graph, state);) {
        const double offset = interval.offset + (phase - from) * seconds_per_stride;
        const bool is_on_step = 2.0 * phase == std::floor(2.0 * phase);
        if (is_on_step || sync.leader == 0) sync.leader = members.heaviest + 1;
        if (is_on_step && members.have_feet && members.heaviest >= 0) {
            const ClipPlayer& heaviest = graph.players[members.heaviest];
            fire(graph, state, {0.0f, phase == std::floor(phase) ? left_foot_down : right_foot_down}, offset,
                 event_of(heaviest, LayerId{heaviest.layer}, members.weight));
        }
        const double next = to > from ? std::min(0.5 * (std::floor(2.0 * phase) + 1.0), to)
                                      : std::max(0.5 * (std::ceil(2.0 * phase) - 1.0), to);
        if (sync.leader == 0 || next == phase) return;
        const ClipPlayer& leader = graph.players[sync.leader - 1];
        const Interval part{offset, (next - phase) * seconds_per_stride};
        const double start = leader.time_at_phase(phase).running;
        const double end = leader.time_at_phase(next).running;
        const Event source = event_of(leader, LayerId{leader.layer}, members.weight);
        fire_list(graph, state, leader, leader.events, start, end, part, source);
        if (!members.have_feet) fire_list(graph, state, leader, leader.footsteps, start, end, part, source);
        // With no events to fire, a long update need not walk through every step.
        phase = leader.events.empty() && leader.footsteps.empty() && !members.have_feet ? to : next;
    }
}

}  // namespace sinew
