#include "graph/nodes/machine.h"

#include <algorithm>
#include <cmath>

#include "sinew/inspect.h"
#include "sinew/names.h"

namespace sinew {
namespace {

/// Transitions that are ready follow each other at once, so that the frame rate does not pace them.
constexpr int max_hops = 4;

bool has_empty(const NodeSpec& spec) {
    return spec.kind() == NodeKind::empty || std::any_of(spec.children.begin(), spec.children.end(), has_empty);
}

bool needs_history(const NodeSpec& spec, const Place& place) {
    // A pose that lets lower layers through cannot be stored, so such a machine fades smoothly.
    if (place.is_see_through && has_empty(spec)) return false;
    return std::any_of(spec.transitions().begin(), spec.transitions().end(), [](const TransitionSpec& each) {
        return each.kind == TransitionKind::frozen || each.kind == TransitionKind::inertial;
    });
}

/// State that is kept by index is carried over only while the states are the same.
std::string id_with_states(const NodeSpec& spec, const Place& place) {
    std::string id = place.id + (needs_history(spec, place) ? "+" : "");
    for (const NodeSpec& state : spec.children) id += "|" + state.name;
    return id;
}

}  // namespace

MachineNode::MachineNode(const NodeSpec& spec, Compiler& compiler, const Place& place)
    : graph_(compiler.graph),
      names_(names_of(spec.children)),
      exits_(names_.size()),
      now_(compiler.layout.add_kept<Now>(id_with_states(spec, place))),
      fades_(compiler.layout, id_with_states(spec, place), static_cast<int>(names_.size()) + 1) {
    require_unique(names_, "state", *place.origin);
    compiler.graph.machines.emplace_back(place.id, this);
    compile_children(spec, compiler, place);
    advances_ = decides_ = true;

    for (const TransitionSpec& each : spec.transitions()) {
        transitions_.emplace_back(each, names_, compiler);
        has_exit_times_ |= each.exit_time || !each.via.empty();
    }
    for (int state = 0; state < child_count(); ++state) {
        for (const Transition& each : transitions_) {
            const bool by_wildcard = each.from == no_state && each.to != state && each.via != state;
            if (each.from == state || by_wildcard) exits_[state].push_back(&each);
        }
        std::stable_sort(exits_[state].begin(), exits_[state].end(), [](const Transition* a, const Transition* b) {
            return std::pair(a->spec->priority, a->from) > std::pair(b->spec->priority, b->from);
        });
    }
    find_onward_exits();
    if (needs_history(spec, place)) {
        history_ = static_cast<int>(compiler.graph.histories.size());
        compiler.graph.histories.emplace_back(compiler.layout, id_with_states(spec, place), compiler.description);
        compiler.graph.max_steps += 3;
    }
}

void MachineNode::find_onward_exits() {
    const auto leads_to = [this](int from, int goal) {
        std::vector<bool> is_seen(names_.size());
        for (std::vector<int> open{from}; !open.empty() && !is_seen[goal];) {
            const int state = open.back();
            open.pop_back();
            if (is_seen[state]) continue;
            is_seen[state] = true;
            for (const Transition* each : exits_[state]) {
                if (each->spec->exit_time) open.push_back(each->to);
            }
        }
        return static_cast<bool>(is_seen[goal]);
    };
    onward_exits_.resize(names_.size());
    for (int state = 0; state < child_count(); ++state) {
        for (const Transition* each : exits_[state]) {
            // States that follow each other in a ring have played through when the ring goes back.
            if (each->spec->exit_time && (each->to > state || !leads_to(each->to, state)))
                onward_exits_[state].push_back(each);
        }
    }
}

void MachineNode::note_entry(State state, int target) const noexcept {
    Now& now = state[now_];
    now.current = target;
    now.bound_for = no_state;
    now.since_transition = 0.0f;
    now.cycles_before = now.cycles_at_entry = child(target).progress(state).cycles;
}

void MachineNode::start_in(State state, int target) const noexcept {
    if (history_ >= 0) graph_.journal->cancel(graph_, state, history_);
    go_to(state, target, TransitionKind::cut, 0.0f, Curve::linear);
    state[now_].transition = -1;
}

void MachineNode::enter(State state, float fade) const noexcept {
    if (fade == 0.0f) return start_in(state, 0);
    go_to(state, 0, TransitionKind::smooth, fade, Curve::ease_in_out);
    state[now_].transition = -1;
}

void MachineNode::force(State state, int target, float fade) const noexcept {
    child(state[now_].current).interrupt(state);
    if (fade == 0.0f) return start_in(state, target);
    go_to(state, target, TransitionKind::smooth, fade, Curve::ease_in_out);
    state[now_].transition = -1;
}

void MachineNode::resume(State state, std::string_view name) const noexcept {
    if (const int target = index_of(names_, name); target >= 0) start_in(state, target);
}

void MachineNode::check_indices(State state) const noexcept {
    Now& now = state[now_];
    if (now.transition >= static_cast<std::int32_t>(transitions_.size())) now.transition = -1;
    now.frozen_player = child(now.frozen_state).progress(state).player;
}

[[gnu::noinline]] void MachineNode::go_to(State state, int target, TransitionKind kind, float duration,
                                          Curve curve) const noexcept {
    Now& now = state[now_];
    const bool is_cut = kind == TransitionKind::cut || duration <= 0.0f;
    const bool uses_history = history_ >= 0 && !is_cut && kind != TransitionKind::smooth &&
                              graph_.journal->start(graph_, state, history_, kind, duration, curve);
    now.previous = now.current;
    now.transition_seconds = duration;
    if (is_cut || (uses_history && kind == TransitionKind::inertial)) {
        child(target).enter(state, 0.0f);
        fades_.jump_to(state, target);
        return note_entry(state, target);
    }
    if (uses_history) {
        now.frozen_state = now.current;
        now.frozen_player = state_playhead(state).player;
        fades_.jump_to(state, frozen());
    }
    child(target).enter(state, fades_.weight(state, target) > 0.0f ? duration : 0.0f);
    fades_.fade_to(state, target, duration, curve);
    note_entry(state, target);
}

double MachineNode::wait_for(State state, const Transition& transition) const noexcept {
    if (!transition.spec->exit_time) return 0.0;
    const Now& now = state[now_];
    return seconds_to_exit(state_playhead(state), now.cycles_before, now.cycles_at_entry, *transition.spec->exit_time);
}

const Transition* MachineNode::choose(State state, int source, bool may_use_triggers,
                                      Decisions& decisions) const noexcept {
    const Now& now = state[now_];
    for (const Transition* each : exits_[source]) {
        // On the way through a transitional state, nothing sets out for where it leads or back into it.
        if (now.bound_for != no_state && (each->to == now.bound_for || each->to == now.current)) continue;
        if (source != now.current && each->spec->exit_time) continue;
        if ((each->has_trigger && !may_use_triggers) || !each->conditions_hold(state)) continue;
        const double wait = wait_for(state, *each);
        if (wait == 0.0) return each;
        each->mark_triggers(state, TriggerUse::wanted);
        decisions.horizon = std::min(decisions.horizon, wait);
        decisions.is_waiting = true;
    }
    return nullptr;
}

bool MachineNode::leave_transitional_state(State state, Decisions& decisions) const noexcept {
    const Now& now = state[now_];
    static const TransitionSpec usual;
    const TransitionSpec& spec = now.transition < 0 ? usual : *transitions_[now.transition].spec;
    // The way out ends as the transitional clip does.
    const Playhead played = state_playhead(state);
    const double fade = spec.kind == TransitionKind::smooth ? spec.duration * played.per_second : 0.0;
    const double wait =
        seconds_to_exit(played, now.cycles_before, now.cycles_at_entry, 1.0 - std::clamp(fade, 0.0, 0.5));
    if (wait == 0.0) {
        go_to(state, now.bound_for, spec.kind, spec.duration, spec.curve);
        return true;
    }
    decisions.horizon = std::min(decisions.horizon, wait);
    decisions.is_waiting = true;
    return false;
}

bool MachineNode::take_next(State state, bool& may_use_triggers, Decisions& decisions) const noexcept {
    Now& now = state[now_];
    const Transition* chosen = choose(state, now.current, may_use_triggers, decisions);
    if (!chosen && now.bound_for != no_state) chosen = choose(state, now.bound_for, may_use_triggers, decisions);
    if (!chosen) return now.bound_for != no_state && leave_transitional_state(state, decisions);

    chosen->mark_triggers(state, TriggerUse::taken);
    may_use_triggers = may_use_triggers && !chosen->has_trigger;
    const TransitionSpec& spec = *chosen->spec;
    if (!spec.exit_time || !spec.when.empty()) child(now.current).interrupt(state);
    go_to(state, chosen->via == no_state ? chosen->to : chosen->via, spec.kind, spec.duration, spec.curve);
    now.transition = static_cast<std::int32_t>(chosen - transitions_.data());
    if (chosen->via != no_state) now.bound_for = chosen->to;
    return true;
}

[[gnu::flatten]] void MachineNode::decide(State state, Decisions& decisions) const noexcept {
    Now& now = state[now_];
    // While it was settled nobody watched the cycles go by, and an exit time that passed then is gone.
    if (has_exit_times_ && !state[header_slot].was_watched) now.cycles_before = state_playhead(state).cycles;

    bool may_use_triggers = true;
    int hops = 0;
    while (hops < max_hops && take_next(state, may_use_triggers, decisions)) ++hops;
    decisions.is_waiting |= hops == max_hops || !may_use_triggers;  // Either may have held a transition back.
    if (!has_exit_times_) return child(now.current).decide(state, decisions);

    const int player = state_playhead(state).player;
    child(now.current).decide(state, decisions);
    const Playhead played = state_playhead(state);
    now.cycles_before = played.cycles;
    if (played.player == player) return;
    // An inner machine has moved on, so exit times now count in its new state.
    now.cycles_at_entry = played.cycles;
    decisions.horizon = 0.0;
    decisions.is_waiting = true;
}

[[gnu::flatten]] bool MachineNode::advance(State state, float seconds, bool is_current) const noexcept {
    Now& now = state[now_];
    now.since_transition += seconds;
    bool is_changing = child(now.current).advance(state, seconds, is_current);
    is_changing |= is_inertializing(state);
    if (!fades_.is_running(state)) return is_changing;
    fades_.for_each_involved(state, [&](int index) {
        if (index == frozen()) {
            graph_.journal->hold(state);
        } else if (index != now.current) {
            child(index).advance(state, seconds, false);
        }
    });
    return fades_.advance(state, seconds) || is_changing;
}

void MachineNode::weigh_states(State state, const Share& share, PlanWriter& plan) const noexcept {
    if (!fades_.is_running(state)) return child(state[now_].current).weigh(state, share, plan);
    fades_.for_each_involved(state, [&](int index) {
        const float weight = fades_.weight(state, index);
        if (!(weight > 0.0f)) return;
        if (index != frozen()) return child(index).weigh(state, share.times(weight), plan);
        plan.push(Op::frozen, history_, share.times(weight), static_cast<float>(state[now_].frozen_player));
    });
}

[[gnu::flatten]] void MachineNode::weigh(State state, const Share& share, PlanWriter& plan) const noexcept {
    if (history_ < 0) return weigh_states(state, share, plan);
    const PlanWriter::Blend outer = plan.open();
    weigh_states(state, share.inner(), plan);
    plan.close(outer);
    plan.push(Op::record, history_, share);
}

Playhead MachineNode::state_playhead(State state) const noexcept {
    return child(state[now_].current).progress(state);
}

Playhead MachineNode::progress(State state) const noexcept {
    const Now& now = state[now_];
    Playhead played = state_playhead(state);
    played.goes_on |= now.bound_for != no_state ||
                      std::ranges::any_of(onward_exits_[now.current],
                                          [state](const Transition* each) { return each->conditions_hold(state); });
    return played;
}

float MachineNode::child_weight(State state, int index) const noexcept {
    return fades_.weight(state, index) + (index == state[now_].frozen_state ? fades_.weight(state, frozen()) : 0.0f);
}

LayerStatus MachineNode::status(State state) const noexcept {
    const Now& now = state[now_];
    const Playhead played = state_playhead(state);
    LayerStatus result{StateId{now.current},
                       static_cast<float>(played.repeats ? played.cycles - std::floor(now.cycles_at_entry)
                                                         : std::min(played.cycles, 1.0))};
    if (fades_.is_running(state) || is_inertializing(state)) {
        result.from = StateId{now.previous};
        result.transition = std::min(now.since_transition / std::max(now.transition_seconds, 1e-6f), 1.0f);
    }
    return result;
}

MachineView MachineNode::view(State state) const {
    const Now& now = state[now_];
    MachineView result{.current = now.current};
    for (int index = 0; index < child_count(); ++index) result.weights.push_back(child_weight(state, index));
    const Playhead played = state_playhead(state);
    const LayerStatus brief = status(state);
    result.state_progress = brief.progress;
    if (brief.from && now.transition >= 0) {
        result.transition = now.transition;
        result.progress = brief.transition;
    }

    const auto& exits = exits_[now.current];
    for (const Transition& each : transitions_) {
        TransitionView& shown = result.transitions.emplace_back();
        shown.starts_here = std::find(exits.begin(), exits.end(), &each) != exits.end();
        for (const Condition& condition : each.conditions) shown.conditions.push_back(condition.holds(state));
        shown.waits_for_exit = shown.starts_here && each.spec->exit_time &&
                               seconds_to_exit(played, played.cycles, now.cycles_at_entry, *each.spec->exit_time) > 0.0;
    }
    return result;
}

}  // namespace sinew
