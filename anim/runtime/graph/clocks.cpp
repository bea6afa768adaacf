#include "graph/clocks.h"

#include <algorithm>
#include <cmath>

#include "graph/events.h"
#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr double min_timed_step = 1e-4;  // Seconds; over less, a root step is mostly rounding.

bool plays(const PlanStep& step) {
    return step.op == Op::clip;
}

/// The root motion of one step of the clocks.
struct Motion {
    Placement step;
    float clips_turn = 0.0f;  ///< The part of its heading that the feet are animated for.

    /// Root steps are blended as they are seen from the character, wherever each clip has got to.
    void add(const ClipPlayer& player, double from, double to, const Share& share,
             const PlayerState& own = {}) noexcept {
        glm::vec3 travel(0.0f);
        if (player.steady_velocity) {
            travel = *player.steady_velocity * (static_cast<float>(to - from) * share.motion);
        } else if (share.motion != 0.0f) {
            const Placement root = player.clip->root_motion(from, to);
            travel = root.position * (share.motion * (1.0f + own.extra_travel));
            step.heading += root.heading * share.motion * (1.0f + own.extra_turn);
            clips_turn += root.heading * share.motion;
        }
        if (share.warp != Warp{}) {
            const glm::vec2 warped = share.warp.stride * FloorTurn(share.warp.direction)({travel.x, travel.z});
            travel = {warped.x, travel.y, warped.y};
        }
        step.position += travel;
    }

    void add(const Nudge& nudge, float seconds) noexcept {
        step.position += seconds * glm::vec3(nudge.velocity.x, 0.0f, nudge.velocity.y);
        step.heading += seconds * nudge.turn_rate;
    }
};

/// Returns false if none of the group's players is in the plan.
bool blend_period(const Graph& graph, State state, int group, SyncState& sync) {
    float weight = 0.0f;
    float period = 0.0f;
    float rate = 0.0f;
    for (const PlanStep& step : graph.steps(state)) {
        if (!plays(step)) continue;
        const ClipPlayer& player = graph.players[step.index];
        if (player.drive != ClipPlayer::Drive::synced || player.group != group) continue;
        weight += step.share.presence;
        period += step.share.presence * player.period;
        rate += step.share.presence * step.share.rate * (player.rate.is_constant ? 1.0f : player.rate.get(state));
    }
    if (!(period > 0.0f)) return false;
    sync.strides_per_second = rate / period;
    sync.period = period / (std::abs(rate) > 1e-3f * weight ? std::abs(rate) : weight);
    return true;
}

/// Returns how many of the plan's steps are the group's.
int run_group(const Graph& graph, State state, int group, const Interval& interval, Motion& motion) {
    SyncState& sync = state[graph.groups[group].state];
    // Settled weights give the period that they gave in the last step, which also left each clock at this phase.
    const bool is_settled = state[header_slot].outlook == Outlook::settled;
    if (!is_settled) sync.is_playing = blend_period(graph, state, group, sync);
    if (!sync.is_playing) return 0;
    const double from = sync.phase;
    const double to = from + interval.seconds * sync.strides_per_second;
    sync.phase = to;
    int count = 0;
    for (PlanStep& step : graph.steps(state)) {
        if (!plays(step)) continue;
        const ClipPlayer& player = graph.players[step.index];
        if (player.drive != ClipPlayer::Drive::synced || player.group != group) continue;
        const StrideMap::Time now = player.time_at_phase(to);
        double& clock = state[player.state].clock;
        motion.add(player, is_settled ? clock : player.time_at_phase(from).running, now.running, step.share);
        clock = now.running;
        step.time = now.in_clip;
        ++count;
    }
    fire_group_events(graph, state, group, from, to, interval);
    return count;
}

void run_voice(const Graph& graph, State state, PlanStep& step, const Interval& interval, Motion& motion) {
    const ClipPlayer& player = graph.players[step.index];
    Voice& voice = state.at(graph.voices)[step.voice - 1];
    const double from = voice.clock;
    const double unclamped = from + interval.seconds * voice.rate;
    const double to = voice.clock = player.clamped(unclamped);
    step.time = player.time_in_clip(to);
    if (from == to) return;
    motion.add(player, from, to, step.share);
    if (!voice.is_stopped)
        fire_player_events(graph, state, step, from, to,
                           {interval.offset, interval.seconds * (to - from) / (unclamped - from)});
}

void run_player(const Graph& graph, State state, PlanStep& step, const Interval& interval, Motion& motion) {
    if (step.voice != 0) return run_voice(graph, state, step, interval, motion);
    const ClipPlayer& player = graph.players[step.index];
    if (player.drive == ClipPlayer::Drive::driven) {
        step.time = player.driven_time(state);
        return;
    }
    const double from = clock_of(graph, player, state);
    const double unclamped = player.drive == ClipPlayer::Drive::global
                                 ? player.clock_at_global_time(state, state[header_slot].global_time + interval.seconds)
                                 : from + interval.seconds * player.rate.get(state) * step.share.rate;
    const double to = player.clamped(unclamped);
    state[player.state].clock = to;
    step.time = player.time_in_clip(to);
    if (player.nudge) motion.add(state[*player.nudge], static_cast<float>(interval.seconds) * step.share.motion);
    if (from == to) return;
    motion.add(player, from, to, step.share, state[player.state]);
    if ((player.events.empty() && player.footsteps.empty()) || state[player.state].is_interrupted) return;
    // A clock that stops at its end got there before the step was over.
    const Interval played{interval.offset, interval.seconds * (to - from) / (unclamped - from)};
    fire_player_events(graph, state, step, from, to, played);
}

}  // namespace

double clock_of(const Graph& graph, const ClipPlayer& player, State state) noexcept {
    switch (player.drive) {
        case ClipPlayer::Drive::synced:
            return player.time_at_phase(state[graph.groups[player.group].state].phase).running;
        case ClipPlayer::Drive::global: return player.clock_at_global_time(state, state[header_slot].global_time);
        case ClipPlayer::Drive::driven: return player.driven_time(state);
        case ClipPlayer::Drive::local:
        case ClipPlayer::Drive::voice: break;
    }
    return player.clamped(state[player.state].clock);
}

[[gnu::flatten]] void run_clocks(const Graph& graph, State state, double seconds, double offset) noexcept {
    const Interval interval{offset, seconds};
    Motion motion;
    // The last step is a blend, and most often all the others are synced.
    int others = state[header_slot].step_count - 1;
    for (int group = 0; group < std::ssize(graph.groups); ++group)
        others -= run_group(graph, state, group, interval, motion);
    for (PlanStep& step : others > 0 ? graph.steps(state) : std::span<PlanStep>()) {
        if (plays(step) && graph.players[step.index].drive != ClipPlayer::Drive::synced) {
            run_player(graph, state, step, interval, motion);
        }
    }
    Header& header = state[header_slot];
    header.root_motion = offset == 0.0 ? motion.step : header.root_motion * motion.step;
    header.clips_turn += motion.clips_turn;
    if (seconds > min_timed_step) {
        header.velocity = glm::vec2(motion.step.position.x, motion.step.position.z) / static_cast<float>(seconds);
        header.turn_rate = motion.step.heading / static_cast<float>(seconds);
    }
    header.global_time += seconds;
    header.age += std::abs(seconds);
}

[[gnu::flatten]] void stamp_times(const Graph& graph, State state) noexcept {
    for (PlanStep& step : graph.steps(state)) {
        if (!plays(step)) continue;
        const ClipPlayer& player = graph.players[step.index];
        if (step.voice != 0) {
            step.time = player.time_in_clip(state.at(graph.voices)[step.voice - 1].clock);
        } else if (player.drive == ClipPlayer::Drive::synced) {
            step.time = player.time_at_phase(state[graph.groups[player.group].state].phase).in_clip;
        } else {
            step.time = player.drive == ClipPlayer::Drive::driven ? player.driven_time(state)
                                                                  : player.time_in_clip(clock_of(graph, player, state));
        }
    }
}

}  // namespace sinew
