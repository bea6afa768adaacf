#include <algorithm>
#include <cmath>

#include "core/failure.h"
#include "graph/clocks.h"
#include "graph/curve.h"
#include "graph/nodes/nodes.h"

namespace sinew {
namespace {

constexpr float fastest_rate = 1000.0f;

void require_right_kind(const Clip& clip, const Place& place) {
    if (clip.is_additive() == place.is_additive) return;
    raise_error(SpecError(
        *place.origin, "clip \"" + clip.name + "\" is " +
                           (clip.is_additive() ? "a difference clip, so it needs an additive node or layer"
                                               : "an absolute pose, but this place is additive; give it a reference")));
}

StrideMap stride_map(const Clip& clip, const Place& place) {
    Result<StrideMap> map =
        attempt<Error>([&] { return Result<StrideMap>{StrideMap(clip.foot_downs, clip.duration)}; });
    if (!map.value) raise_error(SpecError(*place.origin, "clip \"" + clip.name + "\": " + map.error));
    return std::move(*map.value);
}

ClipPlayer player_for(int index, const Compiler& compiler) {
    const Clip& clip = compiler.description.clips[index];
    ClipPlayer player{
        .clip = &clip, .slot = clip.samples.get(), .is_additive = clip.is_additive(), .clip_index = index};
    if (clip.root_track.size() <= 2 && clip.root_at(clip.duration).heading == 0.0f)
        player.steady_velocity = clip.root_motion(0.0, 1.0).position;
    return player;
}

void add_events(ClipPlayer& player, Compiler& compiler) {
    const Clip& clip = *player.clip;
    for (const ClipEvent& event : clip.events) {
        const float time = std::clamp(event.time, 0.0f, clip.duration);
        // In an endless loop the last instant is the next loop's first.
        player.events.push_back({player.loops == 0 && time == clip.duration ? 0.0f : time, compiler.event(event.name),
                                 event.duration, event.value});
    }
    for (std::size_t step = 0; step < clip.foot_downs.size(); ++step) {
        player.footsteps.push_back({clip.foot_downs[step], step % 2 == 0 ? left_foot_down : right_foot_down});
    }
    for (const Footstep& step : clip.footsteps)
        player.footsteps.push_back({step.time, step.is_left ? left_foot_down : right_foot_down});
    for (std::vector<TimedEvent>* list : {&player.events, &player.footsteps}) {
        std::stable_sort(list->begin(), list->end(), [](const auto& a, const auto& b) { return a.time < b.time; });
    }
}

void join_sync_group(ClipPlayer& player, const ClipNodeSpec& spec, Compiler& compiler, const Place& place) {
    const bool has_steps = !player.clip->foot_downs.empty();
    if (has_steps && player.loops == 0) player.strides = stride_map(*player.clip, place);

    const bool is_asked = !spec.sync.empty() && spec.sync != "none";
    const bool can_sync = player.drive == ClipPlayer::Drive::local && player.loops == 0 &&
                          player.clip->duration > 0.0f && !(player.rate.is_constant && player.rate.constant == 0.0f);
    if (is_asked && !can_sync) {
        raise_error(
            SpecError(*place.origin, "clip \"" + spec.clip + "\" cannot sync: it must loop for ever on a local clock"));
    }
    if (!can_sync || !(is_asked || (spec.sync.empty() && has_steps))) return;

    const std::string name = is_asked ? spec.sync : gait_group;
    const SyncGroupSpec settings = compiler.sync_settings(name);
    player.group = compiler.sync_group(name);
    if (!settings.blend_period) return;
    player.has_feet = has_steps && settings.match_steps;
    if (!player.has_feet) player.strides = StrideMap(player.clip->duration);
    player.drive = ClipPlayer::Drive::synced;
    player.period = player.strides.period() / (player.rate.is_constant ? std::abs(player.rate.constant) : 1.0f);
}

class ClipNode final : public Node {
public:
    ClipNode(const ClipNodeSpec& spec, Compiler& compiler, const Place& place)
        : graph_(compiler.graph), index_(static_cast<int>(graph_.players.size())) {
        const Origin& origin = *place.origin;
        require_within(spec.phase, 0.0f, 1.0f, "phase", origin);
        require_within(spec.rate.value, -fastest_rate, fastest_rate, "rate", origin);
        require_within(static_cast<float>(spec.loops.value_or(0)), 0.0f, largest_number, "loops", origin);
        require_within(std::abs(spec.time_range.y - spec.time_range.x), 1e-6f, largest_number, "time_range's length",
                       origin);

        ClipPlayer player = player_for(compiler.clip(spec.clip, origin), compiler);
        const Clip& clip = *player.clip;
        require_right_kind(clip, place);
        player.layer = place.layer;
        player.loops = spec.loops.value_or(clip.loops ? 0 : 1);
        player.rate = compile_input(spec.rate, "rate", compiler, place);
        player.is_reversed = player.rate.is_constant && player.rate.constant < 0.0f;
        player.offset = static_cast<double>(spec.phase) * clip.duration;
        if (player.is_reversed && player.loops > 0 && spec.phase == 0.0f) player.offset = player.end();
        if (spec.time) {
            player.drive = ClipPlayer::Drive::driven;
            player.time = compile_input(*spec.time, "time", compiler, place);
            player.time_range = spec.time_range;
        } else if (spec.clock == ClockKind::global) {
            player.drive = ClipPlayer::Drive::global;
            player.start = compile_input(spec.start, "start", compiler, place);
        }
        join_sync_group(player, spec, compiler, place);
        add_events(player, compiler);
        player.state = compiler.layout.add_kept<PlayerState>(place.id + "#clock=" + spec.clip);

        // A loop that is still on screen just plays on, but a one-shot must start again, and so needs a ghost.
        has_ghost_ = player.drive == ClipPlayer::Drive::local && player.loops > 0;
        advances_ |= has_ghost_;
        compiler.graph.max_steps += has_ghost_ ? 2 : 1;
        compiler.graph.players.push_back(std::move(player));
    }

    void enter(State state, float fade) const noexcept override {
        Node::enter(state, fade);
        PlayerState& now = state[player().state];
        now.is_interrupted = false;
        if (fade == 0.0f) {
            now = {player().offset};
        } else if (has_ghost_ && now.ghost_left <= 0.0f) {
            now = {player().offset, player().time_in_clip(now.clock), fade, fade};
        }
    }

    void interrupt(State state) const noexcept override { state[player().state].is_interrupted = player().loops > 0; }

    bool advance(State state, float seconds, bool is_current) const noexcept override {
        float& ghost_left = state[player().state].ghost_left;
        ghost_left = std::max(ghost_left - seconds, 0.0f);
        return Node::advance(state, seconds, is_current) || ghost_left > 0.0f;
    }

    void weigh(State state, const Share& share, PlanWriter& plan) const noexcept override {
        float ghost = 0.0f;
        if (has_ghost_) {
            const PlayerState& now = state[player().state];
            if (now.ghost_left > 0.0f) ghost = ease(Curve::ease_in_out, now.ghost_left / now.ghost_span);
            if (ghost > 0.0f) plan.push(Op::ghost, index_, share.times(ghost), now.ghost_time);
        }
        plan.push(Op::clip, index_, share.times(1.0f - ghost));
    }

    [[nodiscard]] Playhead progress(State state) const noexcept override {
        const ClipPlayer& own = player();
        const double duration = own.clip->duration;
        if (own.drive == ClipPlayer::Drive::synced) {
            const SyncState& sync = state[graph_.groups[own.group].state];
            return {sync.phase, sync.strides_per_second, true, index_};
        }
        if (duration <= 0.0) return {std::numeric_limits<float>::max(), 0.0, false, index_};
        if (own.drive == ClipPlayer::Drive::driven) return {own.driven_time(state) / duration, 0.0, false, index_};

        // A counted loop is one run from 0 to 1, whichever way it plays.
        const double length = own.loops > 0 ? own.end() : duration;
        const double played = clock_of(graph_, own, state) / length;
        const double per_second = own.rate.get(state) / length;
        if (!own.is_reversed) return {played, per_second, own.loops == 0, index_};
        return {(own.loops > 0 ? 1.0 : 0.0) - played, -per_second, own.loops == 0, index_};
    }

    [[nodiscard]] Travel travel() const noexcept override {
        const ClipPlayer& own = player();
        return {own.clip->velocity() * (own.rate.is_constant ? own.rate.constant : 1.0f), own.period};
    }

private:
    [[nodiscard]] const ClipPlayer& player() const noexcept { return graph_.players[index_]; }

    const Graph& graph_;
    int index_;
    bool has_ghost_ = false;
};

}  // namespace

std::unique_ptr<Node> make_clip_node(const NodeSpec& spec, Compiler& compiler, const Place& place) {
    return std::make_unique<ClipNode>(std::get<ClipNodeSpec>(spec.settings), compiler, place);
}

int add_take_player(int clip, Slot<PlayerState> clock, Compiler& compiler, const Place& place) {
    ClipPlayer player = player_for(clip, compiler);
    require_right_kind(*player.clip, place);
    player.layer = place.layer;
    player.loops = 1;
    player.rate.constant = 1.0f;
    player.state = clock;
    add_events(player, compiler);
    compiler.graph.players.push_back(std::move(player));
    return static_cast<int>(compiler.graph.players.size()) - 1;
}

void add_voice_players(Compiler& compiler) {
    compiler.graph.first_voice_player = static_cast<int>(compiler.graph.players.size());
    for (int clip = 0; clip < std::ssize(compiler.description.clips); ++clip) {
        for (const int loops : {0, 1}) {
            ClipPlayer& player = compiler.graph.players.emplace_back(player_for(clip, compiler));
            player.drive = ClipPlayer::Drive::voice;
            player.layer = -1;
            player.loops = loops;
            add_events(player, compiler);
        }
    }
}

}  // namespace sinew
